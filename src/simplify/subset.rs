//! A test can go if enough others each hit all that it hits and cost no more.
//!
//! Enough is the largest demand among its requirements. A suite with the test then either has all
//! those others and does not need it, or lacks one that can take its place.

use super::supersets::Supersets;
use crate::bits::{RequirementId, TestId};
use crate::problem::Problem;

pub fn is_replaceable(
    problem: &Problem<'_>,
    test: TestId,
    supersets: &mut Supersets<TestId, RequirementId>,
) -> bool {
    let (gain, cost) = (problem.gain(test), &problem.model.cost);
    if gain == 0 {
        return true;
    }
    let others = supersets.find(
        problem.requirements_of(test),
        |requirement| problem.choices(requirement),
        &problem.model.columns,
        problem.open_tests(),
        |other| other != test && problem.gain(other) >= gain && cost[other] <= cost[test],
    );
    !others.is_empty()
        && problem.requirements_of(test).all(|at| problem.demand(at) as usize <= others.len())
}
