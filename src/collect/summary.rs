//! A collected matrix in a few lines for a person, and what to warn of.

use super::rehearse::Rehearsed;
use super::session::{Reuse, Unfinished};
use super::{Collected, Deadline, Estimate};
use crate::import::collected::{Companion, Keep, PATH, RunOutcome, State, StoredTest};
use crate::matrix::Kills;
use crate::message::{Warning, counted, examples, grouped};

pub fn estimate(estimate: &Estimate, deadline: Deadline) -> String {
    let Estimate { mutants, reused, workers, seconds } = *estimate;
    let time = |seconds: f64| match seconds {
        ..100.0 => format!("{} s", seconds.ceil()),
        _ => format!("{} min", grouped((seconds / 60.0).round())),
    };
    let reused =
        if reused == 0 { String::new() } else { format!(", besides {} reused", grouped(reused)) };
    let left = deadline.seconds_left();
    let cut = if left < seconds {
        format!(" The time limit leaves {} of that.", time(left))
    } else {
        String::new()
    };
    let (mutants, workers) = (counted(mutants, "mutant"), counted(workers, "worker"));
    format!("Estimate: {mutants} to run{reused}, in about {} with {workers}.{cut}", time(seconds))
}

pub fn unchanged(companion: &Companion) -> String {
    let reused = counted(
        companion.mutants.iter().filter(|it| it.state != State::Unconfirmed).count(),
        "verdict",
    );
    format!(
        "Nothing has changed, so no test was run, and the matrix stands with its {reused}; --fresh runs it all again.\n{}",
        on_mutants(companion)
    )
}

pub fn collected(collected: &Collected) -> String {
    let companion = &collected.table.companion;
    let (tests, mutants) = (counted(companion.tests.len(), "test"), companion.mutants.len());
    let paths = companion.columns.iter().filter(|column| column.kind == PATH).count();
    let branches = match companion.requirements - mutants - paths {
        1 => "1 branch".to_owned(),
        count => format!("{} branches", grouped(count)),
    };
    let paths = if paths == 0 { String::new() } else { format!(", in {}", counted(paths, "path")) };
    let lines = [
        Some(match companion.node {
            Some(_) => format!(
                "Collected {tests} and {branches}{paths}. For real kills, reduce it with a Stryker report."
            ),
            None => format!(
                "Collected {tests}, {} and {branches}{paths}.\n{}",
                counted(mutants, "mutant"),
                on_mutants(companion)
            ),
        }),
        on_reuse(&collected.reuse),
        named(companion, |test| test.checks_nothing).map(|(count, names)| {
            format!("{count} made no check, and can replace none that does: {names}.")
        }),
        named(companion, |test| test.keep == Some(Keep::DocTest)).map(|(count, _)| {
            format!("Doc tests are not run, so they always stay and kill nothing: {count}.")
        }),
        named(companion, |test| !test.needs.is_empty())
            .map(|(count, names)| format!("{count} can be kept only with earlier ones: {names}.")),
        match collected.rehearsed {
            Some(Rehearsed::Green(Some(size))) => Some(format!(
                "The reduced suite of {} was run, and no test fails that passed before.",
                counted(size, "test")
            )),
            _ => None,
        },
    ];
    Vec::from_iter(lines.into_iter().flatten()).join("\n")
}

fn on_reuse(reuse: &Reuse) -> Option<String> {
    let verdicts = counted(reuse.verdicts, "verdict");
    match reuse {
        Reuse { refusal: Some(why), .. } => Some(format!("No verdict was reused, since {why}.")),
        Reuse { verdicts: 0, .. } => None,
        Reuse { was_interrupted: true, .. } => {
            Some(format!("Resumed {verdicts} from the interrupted run."))
        }
        _ => Some(format!("Reused {verdicts} that no change has touched.")),
    }
}

fn on_mutants(companion: &Companion) -> String {
    let count = |states: &[State]| {
        grouped(companion.mutants.iter().filter(|mutant| states.contains(&mutant.state)).count())
    };
    match companion.kills {
        Kills::Weak => format!(
            "Mutants: {} infected, {} unknown (counted as infected) and {} not infected. \
             These are weak kills; --confirm finds the real ones.",
            count(&[State::Infected]),
            count(&[State::Unknown]),
            count(&[State::NotInfected]),
        ),
        _ => format!(
            "Mutants: {} killed, {} of them by a hang or a crash, and {} survived.{}",
            count(&[State::Killed, State::TimedOut, State::Crashed]),
            count(&[State::TimedOut, State::Crashed]),
            count(&[State::Survived]),
            match &*count(&[State::Unconfirmed]) {
                "0" => String::new(),
                count => format!(" Unconfirmed, with weak hits and in no score: {count}."),
            },
        ),
    }
}

pub fn warnings(
    companion: &Companion,
    rehearsed: Option<&Rehearsed>,
    unfinished: Unfinished,
) -> Vec<Warning> {
    let by_outcome = [
        (RunOutcome::Failed, "failing-tests", "failed with no mutant"),
        (
            RunOutcome::Flaky,
            "flaky-tests",
            "proved flaky, by both passing and failing with no mutant",
        ),
    ];
    let by_outcome = by_outcome.into_iter().filter_map(|(outcome, code, what)| {
        let (count, names) = named(companion, |test| test.outcome == outcome)?;
        let next = "such a test kills nothing and stays, so mend it and collect again";
        let fresh = match companion.kills {
            Kills::First | Kills::All => ", with --fresh if the cause lay outside the project",
            Kills::Weak | Kills::Unstated => "",
        };
        Some(Warning::new(code, format!("{count} {what}: {names}; {next}{fresh}")))
    });
    let kept = [
        (
            Keep::Subprocess,
            "started a subprocess, in which nothing is measured",
            "--forbid drops one",
        ),
        (Keep::Uninstrumented, "may use code that could not be instrumented", "--forbid drops one"),
        (Keep::Cache, "used a cache that an earlier test had filled", "--confirm measures these"),
        (
            Keep::Import,
            "set off an import that later tests may rely on",
            if companion.node.is_some() {
                "--forbid drops one"
            } else {
                "--confirm measures these"
            },
        ),
        (
            Keep::NeedsOthers,
            "failed in a copy of the project with no mutant, and so killed nothing",
            "check --memory-limit, and what they need from outside the project",
        ),
        (
            Keep::Concurrent,
            "ran concurrently, with hits that cannot be told apart",
            "collect with such tests in sequence to judge them",
        ),
        (Keep::NotRun, "never ran", "let the run go to its end"),
    ];
    let kept = kept.into_iter().filter_map(|(keep, what, next)| {
        let (count, names) = named(companion, |test| test.keep == Some(keep))?;
        Some(Warning::new(
            "kept-tests",
            format!("reduce keeps {count} that {what}: {names}; {next}"),
        ))
    });
    let unsettled = (rehearsed == Some(&Rehearsed::Unsettled)).then(|| {
        let message = "each run of the reduced suite showed more tests that depend on others; \
            reduce with --group-by file, and run that suite before you rely on it";
        Warning::new("unsettled-suite", message)
    });
    let unrehearsed = (rehearsed == Some(&Rehearsed::OutOfTime)).then(|| {
        let message =
            "the time limit left no time to run the reduced suite; run it before you rely on it";
        Warning::new("unsettled-suite", message)
    });
    let unfinished = (unfinished.mutants > 0).then(|| {
        let next = match unfinished.seconds_needed {
            Some(seconds) => format!(
                "it is too short to get on, so give --time-limit {}s or more",
                seconds.ceil()
            ),
            None => "with -o, the same command goes on from here".into(),
        };
        Warning::new(
            "unconfirmed-mutants",
            format!(
                "the time limit left {} unconfirmed; {next}",
                counted(unfinished.mutants, "mutant")
            ),
        )
    });
    by_outcome.chain(kept).chain(unsettled).chain(unrehearsed).chain(unfinished).collect()
}

/// How many such tests there are, and their first names.
fn named(companion: &Companion, is_one: impl Fn(&StoredTest) -> bool) -> Option<(String, String)> {
    let names: Vec<&str> =
        companion.tests.iter().filter(|it| is_one(it)).map(|it| &*it.name).collect();
    (!names.is_empty()).then(|| (counted(names.len(), "test"), examples(&names)))
}
