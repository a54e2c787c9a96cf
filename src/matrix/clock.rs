//! What a run of some tests takes on the clock.

use super::Details;
use crate::bits::{Mask, TestId};

#[derive(Clone, Debug)]
pub struct Clock {
    /// For starting and collecting.
    pub fixed_seconds: f64,
    /// How many run tests at once. Never zero.
    pub processes: usize,
    /// Each set-up's seconds, which are spent once if any of its tests runs.
    pub shared: Vec<(f64, Vec<TestId>)>,
}

impl Clock {
    pub fn seconds(&self, details: &Details, suite: &Mask<TestId>) -> f64 {
        let own = suite.iter().filter_map(|test| Some(details.test(test)?.seconds?.to_f64()));
        let used =
            self.shared.iter().filter(|(_, tests)| tests.iter().any(|&it| suite.contains(it)));
        let spread: f64 = own.chain(used.map(|&(seconds, _)| seconds)).sum();
        self.fixed_seconds + spread / self.processes as f64
    }
}
