//! What a run of some tests takes on the clock.

use super::{Cost, Matrix};
use crate::bits::{Mask, TestId};
use crate::error::Result;

#[derive(Clone, Debug)]
pub struct Clock {
    /// For starting and collecting.
    pub fixed_seconds: f64,
    /// How many run tests at once. Never zero.
    pub processes: usize,
    /// Each set-up's seconds, which are spent once if any of its tests runs.
    pub shared: Vec<(f64, Vec<TestId>)>,
}

impl Matrix {
    /// `None` if there is no clock, or if a test has no time, as one of another input may.
    pub(crate) fn seconds_on_clock(&self, suite: &Mask<TestId>) -> Option<f64> {
        let Clock { fixed_seconds, processes, shared } = self.details.clock.as_ref()?;
        let of_tests = suite.iter().map(|test| Some(self.details.test(test)?.seconds?.to_f64()));
        let used = shared.iter().filter(|(_, tests)| tests.iter().any(|&it| suite.contains(it)));
        let spread: Option<f64> = of_tests.chain(used.map(|&(seconds, _)| Some(seconds))).sum();
        Some(fixed_seconds + spread? / *processes as f64)
    }

    /// Makes the clock's set-ups part of the costs, which must be times that leave them out.
    pub(crate) fn count_shared_costs(&mut self) -> Result<()> {
        let costs = self.costs.as_mut().filter(|costs| costs.kind.is_time());
        let Some((costs, clock)) = costs.zip(self.details.clock.as_ref()) else { return Ok(()) };
        let cost = |(seconds, tests): &(f64, Vec<TestId>)| {
            let seconds: Cost = format!("{seconds:.6}").parse()?;
            Ok((self.time_unit.of_seconds(seconds), tests.clone()))
        };
        let shared = clock.shared.iter().map(cost).collect::<Result<_>>();
        shared.and_then(|shared| costs.share(shared)).map_err(|it| it.in_file("clock.shared"))
    }
}
