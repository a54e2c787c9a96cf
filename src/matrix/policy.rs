//! What counts as a suite of a matrix, and what a suite costs. Solvers and checker both obey it.

use super::{Cost, Costs, Matrix};
use crate::bits::{Mask, TestId};

#[derive(Clone, Debug)]
pub struct Policy {
    /// Whether every test costs 1, whatever the matrix states.
    pub unit_cost: bool,
    /// A requirement's demand is the lesser of this and the number of its eligible tests.
    pub cover: u32,
    pub forced: Mask<TestId>,
    /// Shares no test with `forced`.
    pub forbidden: Mask<TestId>,
}

impl Policy {
    /// Every requirement once, by any test.
    pub fn plain(matrix: &Matrix, unit_cost: bool) -> Self {
        let none = Mask::empty(matrix.tests.len());
        Self { unit_cost, cover: 1, forced: none.clone(), forbidden: none }
    }

    pub fn costs<'m>(&self, matrix: &'m Matrix) -> Option<&'m Costs> {
        matrix.costs.as_ref().filter(|_| !self.unit_cost)
    }

    pub fn unit(&self, matrix: &Matrix) -> Cost {
        self.costs(matrix).map_or(Cost::ONE, |costs| costs.unit)
    }

    /// The cost of a test, in [`Self::unit`]s.
    pub fn units(&self, matrix: &Matrix, test: TestId) -> u64 {
        self.costs(matrix).map_or(1, |costs| costs.units[test])
    }

    pub fn eligible(&self, matrix: &Matrix) -> impl Iterator<Item = TestId> {
        crate::bits::ids(matrix.tests.len()).filter(|&test| !self.forbidden.contains(test))
    }
}
