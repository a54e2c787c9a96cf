//! A requirement with only as many tests as its demand needs all of them.

use crate::bits::{RequirementId, TestId};
use crate::problem::Problem;

/// The tests that `requirement` cannot do without; none if it has a choice.
pub fn find(problem: &Problem<'_>, requirement: RequirementId) -> Vec<TestId> {
    if problem.choices(requirement) == problem.demand(requirement) {
        problem.tests_of(requirement).collect()
    } else {
        Vec::new()
    }
}
