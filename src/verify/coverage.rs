//! Counts what a suite covers, and what it ought to.

use crate::bits::{Mask, Per, RequirementId, TestId};
use crate::matrix::{Matrix, Policy};

pub struct Coverage {
    /// Zero where no eligible test hits the requirement.
    pub demand: Per<RequirementId, u32>,
    pub coverable: usize,
    pub lost: Vec<RequirementId>,
    /// Forced tests that the suite lacks, and forbidden ones that it has.
    pub against_policy: Vec<TestId>,
    /// In the policy's cost unit.
    pub cost: u64,
}

impl Coverage {
    pub fn of(matrix: &Matrix, policy: &Policy, suite: &Mask<TestId>) -> Self {
        let demand = hits_up_to(policy.cover, matrix, policy.eligible(matrix));
        let reached = hits_up_to(policy.cover, matrix, suite.iter());
        let lost = demand.entries().filter(|&(requirement, &demand)| reached[requirement] < demand);
        let missing = policy.forced.iter().filter(|&test| !suite.contains(test));
        let barred = policy.forbidden.iter().filter(|&test| suite.contains(test));
        Self {
            coverable: demand.iter().filter(|&&demand| demand > 0).count(),
            lost: lost.map(|(requirement, _)| requirement).collect(),
            against_policy: missing.chain(barred).collect(),
            cost: suite.iter().map(|test| policy.units(matrix, test)).sum(),
            demand,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.lost.is_empty() && self.against_policy.is_empty()
    }
}

/// How many of `tests` hit each requirement, counted no further than `most`.
fn hits_up_to(
    most: u32,
    matrix: &Matrix,
    tests: impl Iterator<Item = TestId>,
) -> Per<RequirementId, u32> {
    let mut hits = Per::filled(0, matrix.requirements.len());
    // Skipping the requirements that have enough makes a dense row a matter of words.
    let mut wanting = Mask::full(hits.len());
    let mut counted = Vec::new();
    for test in tests {
        matrix.rows.get(test).within(&wanting).for_each(|requirement| counted.push(requirement));
        for requirement in counted.drain(..) {
            hits[requirement] += 1;
            if hits[requirement] == most {
                wanting.remove(requirement);
            }
        }
    }
    hits
}
