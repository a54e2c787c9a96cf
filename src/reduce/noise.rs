//! How much measured times differ between two runs of the same code.
//!
//! The cheapest suite of one run is made of the tests that were quick by luck, so the next run
//! always seems to offer a saving. `benches/noise.py` measures how large.

use crate::matrix::{Cost, CostKind, Matrix};
use crate::policy::Policy;

const SHARE: f64 = 0.25;
const SECONDS_FOR_A_TEST: f64 = 0.001;
/// A pause of the garbage collector or the scheduler, which falls on any one test.
const SECONDS_FOR_A_SUITE: f64 = 0.1;

/// All figures are in the policy's cost units.
#[derive(Clone, Copy)]
pub struct Noise {
    units_in_a_second: f64,
}

impl Noise {
    /// `None` if the costs are exact.
    pub fn of(matrix: &Matrix, policy: &Policy) -> Option<Self> {
        let costs = policy.costs(matrix).filter(|costs| costs.kind == CostKind::Measured)?;
        let second = matrix.time_unit.of_seconds(Cost::ONE).to_f64();
        Some(Self { units_in_a_second: second / costs.unit.to_f64() })
    }

    /// By how much a test of this cost may seem cheaper or dearer than it is.
    pub fn of_test(self, cost: u64) -> u64 {
        (SHARE * cost as f64 + SECONDS_FOR_A_TEST * self.units_in_a_second) as u64
    }

    /// The largest saving on a suite of this cost and size that may be chance.
    pub fn of_suite(self, cost: u64, size: usize) -> u64 {
        let seconds = SECONDS_FOR_A_SUITE + SECONDS_FOR_A_TEST * size as f64;
        (SHARE * cost as f64 + seconds * self.units_in_a_second) as u64
    }
}
