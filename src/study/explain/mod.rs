//! Why a suite has a test or lacks it, and who covers a requirement.
//!
//! The answers follow from the matrix and the suite alone, not from the steps of a solver. So they
//! hold for any suite, also one that loses something.

mod coverers;
mod directive;
mod facts;
pub mod json;
mod question;
mod replace;
pub mod text;
mod wording;

use rustc_hash::FxHashMap;

use directive::{Directive, directives};
pub use facts::Reason;
pub use question::{Question, unknown};
use replace::KeptColumns;
pub use wording::{Passage, TestOrRequirement};

use crate::bits::{Mask, Per, RequirementId, Set, TestId};
use crate::error::Result;
use crate::matrix::{Cost, Matrix};
use crate::policy::{Constraints, Policy};

/// Built in a few passes over the hits. After that, explaining a test reads only what it hits.
pub struct Explainer<'a> {
    pub matrix: &'a Matrix,
    pub policy: &'a Policy,
    suite: Mask<TestId>,
    kept: KeptColumns,
    /// How many tests hit each requirement, and how many of those are not forbidden.
    hits: Per<RequirementId, (u32, u32)>,
    directives: Per<TestId, Option<Directive>>,
    /// By the first test of a group of several: what falls short of its demand without the group.
    group_needs: FxHashMap<TestId, Vec<RequirementId>>,
}

impl<'a> Explainer<'a> {
    /// `policy` was resolved from `constraints`.
    pub fn new(
        matrix: &'a Matrix,
        policy: &'a Policy,
        constraints: &Constraints,
        suite: Mask<TestId>,
    ) -> Result<Self> {
        let mut explainer = Self {
            matrix,
            policy,
            kept: KeptColumns::of(policy.hits(matrix), &suite),
            suite,
            hits: count_hits(matrix, policy),
            directives: directives(matrix, policy, constraints)?,
            group_needs: FxHashMap::default(),
        };
        let groups = policy.groups.iter().flat_map(|groups| groups.all());
        let needs = groups.filter(|group| group.len() > 1).map(|g| (g[0], explainer.needs_of(g)));
        explainer.group_needs = needs.collect();
        Ok(explainer)
    }

    pub fn cost(&self, test: TestId) -> Cost {
        self.policy.unit(self.matrix).times(self.policy.units(self.matrix, test))
    }

    /// The test's hits that count.
    pub fn row(&self, test: TestId) -> Set<'a, RequirementId> {
        self.policy.hits(self.matrix).get(test)
    }

    pub fn hit_count(&self, test: TestId) -> u32 {
        self.policy.hits(self.matrix).size(test)
    }

    fn demand(&self, requirement: RequirementId) -> u32 {
        let (_, eligible) = self.hits[requirement];
        eligible.min(self.policy.cover)
    }

    fn needs_of(&self, group: &[TestId]) -> Vec<RequirementId> {
        let mut inside = FxHashMap::<RequirementId, u32>::default();
        for &test in group.iter().filter(|&&test| self.suite.contains(test)) {
            self.row(test).iter().for_each(|at| *inside.entry(at).or_default() += 1);
        }
        inside.retain(|&at, inside| self.kept.count(at) - *inside < self.demand(at));
        let mut needs: Vec<_> = inside.into_keys().collect();
        needs.sort_unstable();
        needs
    }
}

fn count_hits(matrix: &Matrix, policy: &Policy) -> Per<RequirementId, (u32, u32)> {
    let mut hits = Per::filled((0, 0), matrix.requirements.len());
    for test in crate::bits::ids(matrix.tests.len()) {
        let eligible = u32::from(!policy.forbidden.contains(test));
        policy.hits(matrix).get(test).iter().for_each(|at| {
            hits[at].0 += 1;
            hits[at].1 += eligible;
        });
    }
    hits
}

#[cfg(test)]
mod tests;
