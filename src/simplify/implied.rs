//! If every test of A also hits B, and A's demand is no lower, then meeting A meets B.

use super::supersets::Supersets;
use crate::bits::{RequirementId, TestId};
use crate::problem::Problem;

/// The other open requirements that `requirement` implies.
pub fn find<'s>(
    problem: &Problem<'_>,
    requirement: RequirementId,
    supersets: &'s mut Supersets<RequirementId, TestId>,
) -> &'s [RequirementId] {
    let (choices, demand) = (problem.choices(requirement), problem.demand(requirement));
    supersets.find(
        problem.tests_of(requirement),
        |test| problem.gain(test),
        &problem.model.rows,
        problem.open_requirements(),
        |other| {
            other != requirement
                && problem.choices(other) >= choices
                && problem.demand(other) <= demand
        },
    )
}
