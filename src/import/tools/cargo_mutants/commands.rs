//! The commands that ran the tests, for a selection to repeat.

use std::collections::BTreeSet;

use super::log::ScenarioLog;
use super::outcomes::{ScenarioOutcome, TestTool};
use crate::matrix::CargoRun;

#[derive(Default)]
pub struct Commands {
    runs: BTreeSet<CargoRun>,
    /// All that Cargo built, as `NAME@VERSION`.
    packages: BTreeSet<String>,
}

impl Commands {
    pub fn add(&mut self, outcome: &ScenarioOutcome, log: &ScenarioLog) {
        self.packages.extend(log.packages.iter().cloned());
        self.runs.extend(outcome.runner.map(|runner| CargoRun {
            is_nextest: runner == TestTool::Nextest,
            arguments: outcome.arguments.clone(),
            manifest: None,
            has_unnamed_tests: log.has_unnamed_tests,
            has_custom_harness: log.has_custom_harness,
        }));
    }

    pub fn into_runs(self) -> Vec<CargoRun> {
        let mut runs = Vec::from_iter(self.runs);
        for argument in runs.iter_mut().flat_map(|run| &mut run.arguments) {
            // A version would tie a committed selection to one release. Cargo needs it only where
            // a package depends on another of its own name.
            if let Some(spec) = argument.strip_prefix("--package=")
                && let Some((name, _)) = spec.split_once('@')
                && !self.packages.iter().any(|other| is_namesake(other, name) && other != spec)
            {
                *argument = format!("--package={name}");
            }
        }
        runs
    }
}

fn is_namesake(spec: &str, name: &str) -> bool {
    spec.split_once('@').is_some_and(|(package, _)| package == name)
}
