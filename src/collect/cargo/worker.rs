//! Runs a trial's tests in order: quick ones in batches, and the others each in a process.

use std::collections::BTreeMap;

use super::batch;
use super::trials::{CargoTestRun, TrialRunner};
use crate::collect::runner::{AfterFailure, Trial, TrialStep, Worker};
use crate::error::Result;

/// A test that prints one of these may have failed only since another worker held its port.
const TAKEN_PORT: [&[u8]; 2] = [b"AddrInUse", b"Address already in use"];

impl Worker for TrialRunner<'_> {
    fn run(&mut self, trial: &Trial<'_>) -> Result<Vec<TrialStep>> {
        let suite = self.suite;
        let is_solitary = || trial.tests.iter().any(|&(test, _)| suite.is_solitary(test));
        let run = || {
            let (desk, mut steps) = (self.desk()?, Vec::new());
            let (mut batched, mut batched_up_to) = (BTreeMap::new(), 0);
            for (at, &(test, limit)) in trial.tests.iter().enumerate() {
                if at >= batched_up_to {
                    let batch = batch::at_start(&trial.tests[at..], trial.code, &suite.listing);
                    (batched, batched_up_to) =
                        (batch::run(self, &desk, batch, trial.code)?, at + batch.len());
                }
                let CargoTestRun { step, output, .. } = match batched.remove(&test) {
                    Some(step) => CargoTestRun { step, ..CargoTestRun::default() },
                    None => self.run_test(&desk, test, trial.code, limit)?,
                };
                if TAKEN_PORT.iter().any(|sign| memchr::memmem::find(&output, sign).is_some()) {
                    suite.make_solitary(test);
                }
                let has_failed = step.ending.is_failure();
                steps.push(step);
                if has_failed && trial.after_failure != AfterFailure::Continue {
                    break;
                }
            }
            Ok(steps)
        };
        let was_solitary = is_solitary();
        let steps = suite.copy.lend(was_solitary, run)?;
        if !was_solitary && is_solitary() { suite.copy.lend(true, run) } else { Ok(steps) }
    }
}
