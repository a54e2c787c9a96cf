//! The tests that hit one requirement.

use super::Explainer;
use crate::bits::{RequirementId, TestId, ids};

/// Each in input order. A test is in one of them.
#[derive(Default)]
pub struct Coverers {
    pub kept: Vec<TestId>,
    pub dropped: Vec<TestId>,
    /// Those that are dropped, and may not be kept.
    pub forbidden: Vec<TestId>,
}

impl Explainer<'_> {
    pub(super) fn coverers(&self, requirement: RequirementId) -> Coverers {
        let mut coverers = Coverers::default();
        let rows = self.policy.hits(self.matrix);
        for test in ids(rows.len()).filter(|&test| rows.get(test).contains(requirement)) {
            match (self.suite.contains(test), self.policy.forbidden.contains(test)) {
                (true, _) => coverers.kept.push(test),
                (false, false) => coverers.dropped.push(test),
                (false, true) => coverers.forbidden.push(test),
            }
        }
        coverers
    }
}
