//! The ways in which trials are asked of workers.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::runner::{Code, Limit, Step, Trial, Worker, Workers};
use crate::bits::{Per, TestId};
use crate::error::Result;

/// What each test takes with no mutant.
pub struct Times(pub Per<TestId, f64>);

impl Times {
    pub fn run(
        &self,
        worker: &mut dyn Worker,
        code: Code,
        tests: &[TestId],
        stops_at_failure: bool,
    ) -> Result<Vec<Step>> {
        let tests: Vec<_> = tests.iter().map(|&test| (test, Limit::of(self.0[test]))).collect();
        worker.run(&Trial { code, tests: &tests, stops_at_failure })
    }

    /// The step of the last test. It has not run if an earlier one hung or crashed.
    pub fn last(&self, worker: &mut dyn Worker, code: Code, tests: &[TestId]) -> Result<Step> {
        let steps = self.run(worker, code, tests, false)?;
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
