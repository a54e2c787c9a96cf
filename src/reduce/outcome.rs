//! The result of a reduction.

use serde::{Deserialize, Serialize};

use super::Phases;
use super::certify::Checked;
use crate::bits::{RequirementId, TestId};
use crate::matrix::{Cost, Matrix, Policy};
use crate::message::Warning;
use crate::simplify::Removed;
use crate::verify::Certificate;

/// What the claim that a suite is optimal rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Proof {
    /// Weights on the requirements, which anyone can recheck against the input.
    Certificate,
    /// The rules and an exhaustive search, which only running them again can confirm.
    Search,
    /// The suite is not known to be optimal.
    None,
}

impl Proof {
    pub(crate) fn of(cost: Cost, lower_bound: Cost, certified_bound: Cost) -> Self {
        match (lower_bound == cost, certified_bound == cost) {
            (true, true) => Self::Certificate,
            (true, false) => Self::Search,
            (false, _) => Self::None,
        }
    }
}

/// A suite that covers every coverable requirement, and a bound on how cheap any such suite is.
#[derive(Clone, Debug)]
pub struct Outcome {
    selected: Vec<String>,
    tests: usize,
    requirements: usize,
    cost: Cost,
    lower_bound: Cost,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) kept: Vec<TestId>,
    pub(crate) uncoverable: Vec<RequirementId>,
    /// The cost of all tests, if costs count.
    pub(crate) full_cost: Option<Cost>,
    pub(crate) unit: Cost,
    pub(crate) certificate: Certificate,
    pub(crate) certified_bound: Cost,
    pub(crate) statistics: Statistics,
}

#[derive(Clone, Debug)]
pub struct Statistics {
    pub removed: Removed,
    pub core_parts: usize,
    pub core_tests: usize,
    pub core_requirements: usize,
    pub phases: Phases,
}

impl Outcome {
    pub(super) fn new(
        matrix: &Matrix,
        policy: &Policy,
        checked: Checked,
        statistics: Statistics,
    ) -> Self {
        let Checked { suite, coverage, certificate, certified_bound, lower_bound } = checked;
        let unit = policy.unit(matrix);
        let mut warnings = matrix.warnings.clone();
        if coverage.coverable == 0 {
            let message = "no test hits any requirement, so the suite is empty";
            warnings.push(Warning::new("no-hits", message));
        }
        let uncoverable = coverage.demand.entries().filter(|&(_, &demand)| demand == 0);
        Self {
            selected: suite.iter().map(|test| matrix.tests.get(test).to_owned()).collect(),
            tests: matrix.tests.len(),
            requirements: coverage.coverable,
            cost: unit.times(coverage.cost),
            lower_bound: unit.times(lower_bound),
            warnings,
            kept: suite.iter().collect(),
            uncoverable: uncoverable.map(|(requirement, _)| requirement).collect(),
            full_cost: policy.costs(matrix).map(|costs| unit.times(costs.units.iter().sum())),
            unit,
            certificate,
            certified_bound: unit.times(certified_bound),
            statistics,
        }
    }

    /// The names of the kept tests, in input order.
    pub fn selected(&self) -> &[String] {
        &self.selected
    }

    /// How many tests the input has.
    pub fn tests(&self) -> usize {
        self.tests
    }

    /// How many requirements some test hits.
    pub fn requirements(&self) -> usize {
        self.requirements
    }

    /// What the kept tests cost together; their number if every test costs 1.
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// No suite that obeys the same options costs less.
    pub fn lower_bound(&self) -> Cost {
        self.lower_bound
    }

    /// Whether the suite is proven to be a cheapest one.
    pub fn is_optimal(&self) -> bool {
        self.lower_bound == self.cost
    }

    /// What [`Self::is_optimal`] rests on.
    pub fn proof(&self) -> Proof {
        Proof::of(self.cost, self.lower_bound, self.certified_bound)
    }

    /// The share of the tests that is not kept, from 0 to 1.
    pub fn reduction_rate(&self) -> f64 {
        (self.tests - self.selected.len()) as f64 / self.tests.max(1) as f64
    }

    /// The warnings of the matrix and of the reduction.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}
