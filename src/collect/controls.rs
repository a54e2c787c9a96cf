//! The runs with no mutant that a killer has to pass. A test that ever fails one kills nothing.

use std::sync::Mutex;

use super::records::Records;
use super::runner::{AfterFailure, Instrumentation, Limit, Trial, TrialStep, Worker};
use super::trials::{ExpectedTimes, Times, locked};
use crate::bits::{Per, TestId, ids};
use crate::error::Result;
use crate::import::collected::RunOutcome;

/// Before a quick test is first credited, or with each of a slow one's first kills.
const ROUTINE: u32 = 5;
/// A slow test gets only so many of those as fit in this time, and at least one.
const SECONDS_FOR_ROUTINE: f64 = 0.5;
/// After a failure that did not come again, to see whether the test also fails by itself.
const ON_SUSPICION: u32 = 6;
/// A test that has passed so often is suspected no more.
const MOST: u32 = 24;
const SECONDS_ON_SUSPICION: f64 = 3.0;
/// To run such a test again costs less than a new process.
const QUICK_SECONDS: f64 = 0.02;

#[derive(Clone, Copy, Default)]
struct History {
    passed: u32,
    has_failed: bool,
    /// Whether it fails when it has run before in the same process.
    is_single_use: bool,
    /// The longest that it took alone.
    seconds: f64,
    /// Whether a kill of its own has come after its last control.
    is_due: bool,
}

pub struct Controls<'a> {
    records: &'a Records,
    pub costs: ExpectedTimes,
    generous: Times,
    histories: Mutex<Per<TestId, History>>,
}

impl<'a> Controls<'a> {
    pub fn new(records: &'a Records) -> Self {
        let histories = Per::filled(History::default(), records.tests.len()).into();
        Self {
            records,
            costs: ExpectedTimes::of(records),
            generous: Times(records.generous_seconds()),
            histories,
        }
    }

    fn history(&self, test: TestId) -> History {
        locked(&self.histories)[test]
    }

    pub fn has_failed(&self, test: TestId) -> bool {
        self.history(test).has_failed
    }

    pub fn failed(&self) -> Vec<TestId> {
        locked(&self.histories)
            .entries()
            .filter(|(_, it)| it.has_failed)
            .map(|(test, _)| test)
            .collect()
    }

    /// It is exact only once the test has passed a control.
    pub fn limit(&self, test: TestId) -> Limit {
        Limit::of(self.costs.alone(test).max(self.history(test).seconds))
    }

    /// Whether to run the test several times in one process.
    pub fn can_repeat(&self, test: TestId) -> bool {
        self.costs.without_setup(test) <= QUICK_SECONDS
            && self.records.tests[test].needs.is_empty()
            && !self.history(test).is_single_use
    }

    /// Says whether the test may be credited with a kill.
    pub fn routine(
        &self,
        worker: &mut dyn Worker,
        test: TestId,
        has_own_control: bool,
    ) -> Result<bool> {
        if self.history(test).passed == 0 && self.can_repeat(test) && !self.has_failed(test) {
            let tests = [(test, Limit::of(self.generous.0[test])); ROUTINE as usize];
            let steps = worker.run(&Trial {
                code: Instrumentation::Plain,
                tests: &tests,
                after_failure: AfterFailure::Stop,
            })?;
            self.note(test, &steps[0]);
            if steps.len() == tests.len() && steps.iter().all(TrialStep::has_passed) {
                // These runs have had one and the same set-up of any shared fixture.
                let has_shared = self.costs.alone(test) > self.costs.without_setup(test);
                locked(&self.histories)[test].passed = if has_shared { 1 } else { ROUTINE };
            } else {
                locked(&self.histories)[test].is_single_use = true;
                self.on_suspicion(worker, test)?;
            }
        }
        if has_own_control && self.history(test).passed > 0 {
            return Ok(!self.has_failed(test));
        }
        let enough = (SECONDS_FOR_ROUTINE / self.costs.alone(test)) as u32;
        self.run(worker, test, 1, enough.clamp(1, ROUTINE))
    }

    pub fn on_suspicion(&self, worker: &mut dyn Worker, test: TestId) -> Result<()> {
        self.run(worker, test, ON_SUSPICION, MOST).map(drop)
    }

    /// It has failed with no mutant, though the mutant may have left that process in a bad state.
    pub fn on_doubt(&self, worker: &mut dyn Worker, test: TestId) -> Result<()> {
        let enough = (SECONDS_ON_SUSPICION / self.costs.alone(test)) as u32;
        self.run(worker, test, ON_SUSPICION, enough.min(2 * ON_SUSPICION)).map(drop)
    }

    pub fn make_due(&self, test: TestId) {
        locked(&self.histories)[test].is_due = true;
    }

    /// A mutant may have broken something that no worker restores, such as a database. That shows
    /// in any company, so only a test that fails among the others runs alone.
    pub fn at_end(&self, worker: &mut dyn Worker) -> Result<()> {
        let due =
            Vec::from_iter(ids(self.records.tests.len()).filter(|&test| self.history(test).is_due));
        let tests = self.records.with_needs(due.iter().copied());
        if tests.is_empty() {
            return Ok(());
        }
        let steps =
            self.generous.run(worker, Instrumentation::Plain, &tests, AfterFailure::Continue)?;
        for &test in &due {
            if !steps
                .get(tests.partition_point(|&other| other < test))
                .is_some_and(TrialStep::has_passed)
            {
                self.run(worker, test, 1, u32::MAX)?;
            }
        }
        // What makes one test flaky may lie in a fixture that it shares.
        let is_flaky = |&test: &TestId| {
            self.has_failed(test) || self.records.tests[test].outcome == RunOutcome::Flaky
        };
        for shared in self.records.shared.iter().filter(|shared| shared.tests.iter().any(is_flaky))
        {
            for &test in shared.tests.iter().filter(|test| due.binary_search(test).is_ok()) {
                let enough = (SECONDS_ON_SUSPICION / self.costs.alone(test)) as u32;
                self.run(worker, test, MOST, enough.clamp(ON_SUSPICION, MOST))?;
            }
        }
        Ok(())
    }

    /// Runs the test `count` times, or until it has passed `enough` controls in all.
    fn run(&self, worker: &mut dyn Worker, test: TestId, count: u32, enough: u32) -> Result<bool> {
        for _ in
            (0..count).take_while(|_| !self.has_failed(test) && self.history(test).passed < enough)
        {
            self.note(
                test,
                &self.generous.last(
                    worker,
                    Instrumentation::Plain,
                    &self.records.with_needs([test]),
                )?,
            );
        }
        Ok(!self.has_failed(test))
    }

    fn note(&self, test: TestId, step: &TrialStep) {
        let history = &mut locked(&self.histories)[test];
        history.passed += u32::from(step.has_passed());
        history.has_failed |= !step.has_passed();
        history.seconds = history.seconds.max(step.seconds);
    }
}
