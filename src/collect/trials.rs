//! The ways in which trials are asked of workers.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Instant;

use super::records::Records;
use super::runner::{AfterFailure, Instrumentation, Limit, Trial, TrialStep, Worker, Workers};
use crate::bits::{Per, TestId};
use crate::error::Result;

/// About what it takes to start a trial, and to run a test in it besides the test's own time.
pub const SECONDS_OF_A_PROCESS: f64 = 0.012;
const SECONDS_OF_A_STEP: f64 = 0.0005;
/// A test that fails this often alone does so for a reason.
pub const TRIES_ALONE: usize = 3;

/// The default is none.
#[derive(Clone, Copy, Default)]
pub struct Deadline(pub Option<Instant>);

impl Deadline {
    pub fn seconds_left(self) -> f64 {
        self.0.map_or(f64::INFINITY, |end| {
            end.saturating_duration_since(Instant::now()).as_secs_f64()
        })
    }

    pub fn has_room_for(self, seconds: f64) -> bool {
        self.seconds_left() > seconds
    }

    pub fn earlier_by(self, seconds: f64) -> Self {
        let earlier = |end: Instant| end.checked_sub(std::time::Duration::from_secs_f64(seconds));
        Self(self.0.map(|end| earlier(end).unwrap_or_else(Instant::now)))
    }
}

/// What tests are expected to take in a trial.
pub struct ExpectedTimes {
    without_setup: Per<TestId, f64>,
    setup: Per<TestId, f64>,
}

impl ExpectedTimes {
    pub fn of(records: &Records) -> Self {
        let without_setup =
            records.tests.iter().map(|test| test.seconds + SECONDS_OF_A_STEP).collect();
        Self { without_setup, setup: records.setup_seconds() }
    }

    /// Without its shared fixtures.
    pub fn without_setup(&self, test: TestId) -> f64 {
        self.without_setup[test]
    }

    pub fn alone(&self, test: TestId) -> f64 {
        self.without_setup[test] + self.setup[test]
    }

    /// They are taken to share their fixtures.
    pub fn together(&self, tests: &[TestId]) -> f64 {
        let setup = tests.iter().map(|&test| self.setup[test]).fold(0.0, f64::max);
        setup + tests.iter().map(|&test| self.without_setup[test]).sum::<f64>()
    }

    /// How many of the first tests fit in this time, or in that of the first one's fixtures. At least one.
    pub fn fitting(&self, tests: &[TestId], seconds: f64) -> usize {
        let paid = tests.first().map_or(0.0, |&test| self.setup[test]);
        let mut left = seconds.max(paid / 2.0);
        let fits = |&&test: &&TestId| {
            left -= self.without_setup[test];
            left >= (self.setup[test] - paid).max(0.0)
        };
        tests.iter().take_while(fits).count().max(1).min(tests.len())
    }
}

/// A panic in another worker ends the run anyway.
pub fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The most that each test may take with no mutant.
pub struct Times(pub Per<TestId, f64>);

impl Times {
    pub fn run(
        &self,
        worker: &mut dyn Worker,
        code: Instrumentation,
        tests: &[TestId],
        after_failure: AfterFailure,
    ) -> Result<Vec<TrialStep>> {
        let tests: Vec<_> = tests.iter().map(|&test| (test, Limit::of(self.0[test]))).collect();
        worker.run(&Trial { code, tests: &tests, after_failure })
    }

    /// The step of the last test. It has not run if an earlier one hung or crashed.
    pub fn last(
        &self,
        worker: &mut dyn Worker,
        code: Instrumentation,
        tests: &[TestId],
    ) -> Result<TrialStep> {
        let steps = self.run(worker, code, tests, AfterFailure::Continue)?;
        Ok(steps.into_iter().nth(tests.len() - 1).unwrap_or_default())
    }
}

/// The results are in the order of the items. After an error no further item is begun.
pub fn spread<Item: Sync, Output: Send>(
    workers: &mut Workers<'_>,
    items: &[Item],
    work: impl Fn(&mut dyn Worker, &Item) -> Result<Output> + Sync,
) -> Result<Vec<Output>> {
    let next = AtomicUsize::new(0);
    let take_turns = |worker: &mut dyn Worker| {
        let positions = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let outputs =
            positions.map_while(|at| Some(work(worker, items.get(at)?).map(|it| (at, it))));
        outputs
            .collect::<Result<Vec<_>>>()
            .inspect_err(|_| next.store(items.len(), Ordering::Relaxed))
    };
    let shares = thread::scope(|scope| {
        let threads = workers.iter_mut().map(|worker| scope.spawn(|| take_turns(&mut **worker)));
        let ends = Vec::from_iter(threads).into_iter().map(|thread| thread.join());
        let ends = ends.map(|end| end.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        ends.collect::<Result<Vec<_>>>()
    })?;
    let mut outputs: Vec<_> = shares.into_iter().flatten().collect();
    outputs.sort_unstable_by_key(|&(at, _)| at);
    Ok(outputs.into_iter().map(|(_, output)| output).collect())
}
