//! The tests that hit one requirement, and what the input says of it besides.

use super::Explainer;
use crate::bits::{RequirementId, TestId, ids};
use crate::matrix::Status;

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
        let rows = &self.matrix.rows;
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

/// As the JSON output has it.
pub fn status_name(status: Status) -> &'static str {
    match status {
        Status::NotRun => "not-run",
        Status::Unviable => "unviable",
        Status::NotCovered => "not-covered",
        Status::Survived => "survived",
        Status::Crashed => "crashed",
        Status::TimedOut => "timed-out",
        Status::Killed => "killed",
    }
}
