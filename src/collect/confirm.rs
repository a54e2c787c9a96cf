//! Turns weak kills into real ones, by running the tests that may infect each mutant.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde_json::json;

use super::events::{Event, mask_of};
use super::job::{JobMutant, JobTest, Mode, Work};
use super::launch::Launcher;
use super::measurement::Measurement;
use super::table::{self, Verdicts};
use super::{Stage, journal};
use crate::bits::{Id, Mask, Per, RequirementId, TestId, transpose};
use crate::error::{Error, Result};
use crate::import::collected::{Keep, Outcome};
use crate::message::counted;
use crate::policy::Policy;
use crate::reduce::{Options, Watch, reduce_under};

/// The kept tests only decide the order of trying, so a proof is not worth waiting for.
const EFFORT: u64 = 200;

/// `recorded` are the events of the user's own run. Also returns how many verdicts were resumed.
pub fn confirm(
    launcher: &Launcher<'_>,
    measured: &mut Measurement,
    recorded: &[Event],
) -> Result<(Verdicts, usize)> {
    let alone = isolate(launcher, measured)?;
    let measured = &*measured;
    let (tests, kept): (Vec<TestId>, _) =
        (alone.iter().map(|&(test, _)| test).collect(), reduced(measured)?);
    let test = |&(test, seconds)| JobTest {
        name: measured.names.get(test),
        seconds,
        is_kept: kept.contains(test),
    };
    let job_tests: Vec<JobTest<'_>> = alone.iter().map(test).collect();
    let infecting = transpose(&measured.rows, &tests);
    let mutant = |at: RequirementId| {
        let own = &measured.requirements[at];
        let mask = match measured.at_import.contains(at) {
            true => mask_of(0..tests.len(), tests.len()),
            false => mask_of(infecting.get(at).iter().map(Id::index), tests.len()),
        };
        JobMutant {
            label: &own.label,
            file: &own.file,
            path: &measured.files[&own.file].path,
            tests: mask,
        }
    };

    let events = launcher.plan.journal.clone().unwrap_or_else(|| launcher.scratch("verdicts"));
    let mut verdicts =
        by_mutant(measured, journal::open(&events, &key(launcher, recorded, &job_tests))?);
    let resumed = verdicts.iter().flatten().count();
    let open = |verdicts: &Verdicts| -> Vec<RequirementId> {
        let may_die =
            |&at: &RequirementId| measured.at_import.contains(at) || infecting.size(at) > 0;
        measured.mutants().filter(may_die).filter(|&at| verdicts[at].is_none()).collect()
    };
    let mut on_done = (launcher.observer.on_stage)(Stage::Mutants, open(&verdicts).len());
    // A warm worker leaves to the cold ones whatever it cannot switch on.
    for mode in [Mode::Warm, Mode::Cold] {
        let fits = |&at: &RequirementId| mode == Mode::Cold || !measured.at_import.contains(at);
        let mutants: Vec<_> = open(&verdicts).into_iter().filter(fits).map(mutant).collect();
        if !mutants.is_empty() {
            let work = Work { mode, events: &events, tests: &job_tests, mutants: &mutants };
            verdicts = by_mutant(measured, launcher.run(&work, &mut on_done)?);
        }
    }
    match open(&verdicts).len() {
        0 => Ok((verdicts, resumed)),
        left => {
            Err(launcher.failure(format!("pytest ended with {} untried", counted(left, "mutant"))))
        }
    }
}

/// The tests that also pass alone, with their times. Alone, each fills its own caches and makes its
/// own imports, so what it may infect is known exactly.
fn isolate(launcher: &Launcher<'_>, measured: &mut Measurement) -> Result<Vec<(TestId, f64)>> {
    // Alone, a test also pays for the fixtures and caches that others paid for.
    let whole_run: f64 = measured.tests.iter().map(|test| test.seconds).sum();
    let passing = measured.tests.entries().filter(|(_, own)| own.outcome == Outcome::Passed);
    let test = |(test, _)| JobTest {
        name: measured.names.get(test),
        seconds: whole_run + 1.0,
        is_kept: false,
    };
    let tests: Vec<_> = passing.map(test).collect();
    let work = Work {
        mode: Mode::Isolate,
        events: &launcher.scratch("alone"),
        tests: &tests,
        mutants: &[],
    };
    let events =
        launcher.run(&work, &mut (launcher.observer.on_stage)(Stage::Alone, tests.len()))?;
    let mut passes = Per::filled(None, measured.tests.len());
    for event in &events {
        if let Event::Alone { name, passed } = event {
            measured.names.find(name).into_iter().for_each(|test| passes[test] = Some(*passed));
        }
    }
    if passes.iter().flatten().count() < tests.len() {
        return Err(launcher.failure("pytest ended before each test had run alone".into()));
    }
    measured.add_hits(&events);
    let mut alone = Vec::new();
    for (test, run) in measured.runs(&events) {
        if passes[test] == Some(true) && run.outcome == Outcome::Passed {
            measured.tests[test].keep = run.has_subprocess.then_some(Keep::Subprocess);
            alone.push((test, run.seconds));
            passes[test] = None;
        }
    }
    let others = passes.entries().filter(|(_, passed)| passed.is_some());
    others.for_each(|(test, _)| measured.tests[test].keep = Some(Keep::NeedsOthers));
    if alone.is_empty() {
        return Err(Error::new("no test passes alone with no mutant, so none can kill one")
            .fix("mend the failing tests, or raise --memory-limit"));
    }
    alone.sort_by_key(|&(test, _)| test);
    Ok(alone)
}

fn reduced(measured: &Measurement) -> Result<Mask<TestId>> {
    let (matrix, options) =
        (table::weak(measured)?, Options { effort: Some(EFFORT), ..Options::default() });
    let mut policy = Policy::plain(&matrix, false);
    let others = measured
        .tests
        .entries()
        .filter(|(_, own)| own.outcome != Outcome::Passed || own.keep == Some(Keep::NeedsOthers));
    others.for_each(|(test, _)| policy.forbidden.insert(test));
    Ok(reduce_under(&matrix, &policy, &options, &Watch::NONE)?.suite())
}

/// Equal for two runs only if the verdicts of one hold for the other.
fn key(launcher: &Launcher<'_>, recorded: &[Event], tests: &[JobTest<'_>]) -> serde_json::Value {
    let plan = launcher.plan;
    let fingerprints = recorded.iter().filter_map(|event| match event {
        Event::End { fingerprint, .. } => Some(fingerprint),
        _ => None,
    });
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "command": plan.command.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>(),
        "kills": plan.kills,
        "memory": plan.memory_bytes,
        "files": fingerprints.collect::<BTreeSet<_>>(),
        "tests": tests.iter().map(|test| test.name).collect::<BTreeSet<_>>(),
    })
}

fn by_mutant(measured: &Measurement, events: Vec<Event>) -> Verdicts {
    let mut by_label = FxHashMap::default();
    for event in events {
        if let Event::Verdict(verdict) = event {
            by_label.insert(verdict.label.clone(), verdict);
        }
    }
    measured.requirements.iter().map(|own| by_label.remove(&own.label)).collect()
}
