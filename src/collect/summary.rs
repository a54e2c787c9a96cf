//! A collected matrix in a few lines for a person.

use super::Collected;
use crate::import::collected::{Outcome, State};
use crate::matrix::Kills;
use crate::message::{Warning, counted, examples, grouped};

pub fn summary(collected: &Collected) -> String {
    let companion = &collected.companion;
    let count = |states: &[State]| {
        grouped(companion.mutants.iter().filter(|own| states.contains(&own.state)).count())
    };
    let (tests, mutants) = (counted(companion.tests.len(), "test"), companion.mutants.len());
    let branches = match companion.requirements - mutants {
        1 => "1 branch".to_owned(),
        count => format!("{} branches", grouped(count)),
    };
    let mut lines =
        vec![format!("Collected {tests}, {} and {branches}.", counted(mutants, "mutant"))];
    lines.push(match companion.kills {
        Kills::Weak => format!(
            "Mutants: {} infected, {} unknown (counted as infected) and {} not infected. \
             These are weak kills; --confirm finds the real ones.",
            count(&[State::Infected]),
            count(&[State::Unknown]),
            count(&[State::NotInfected]),
        ),
        _ => format!(
            "Mutants: {} killed, {} of them by a hang or a crash, and {} survived.",
            count(&[State::Killed, State::TimedOut, State::Crashed]),
            count(&[State::TimedOut, State::Crashed]),
            count(&[State::Survived]),
        ),
    });
    if collected.resumed > 0 {
        lines.push(format!(
            "Resumed {} from the interrupted run.",
            counted(collected.resumed, "verdict")
        ));
    }
    lines.join("\n")
}

pub fn failing_tests(collected: &Collected) -> Option<Warning> {
    let tests = collected.companion.tests.iter().filter(|test| test.outcome == Outcome::Failed);
    let names: Vec<&str> = tests.map(|test| test.name.as_str()).collect();
    let message = format!(
        "{} failed with no mutant: {}; mend such tests and collect again",
        counted(names.len(), "test"),
        examples(&names)
    );
    (!names.is_empty()).then(|| Warning::new("failing-tests", message))
}
