//! What a suite would lack without a test, and the reason that follows from this.

use serde::Serialize;

use super::{Directive, Explainer};
use crate::bits::{RequirementId, TestId};
use crate::matrix::Silence;
use crate::policy::Doubt;

/// Where several hold, the first counts. The names are part of the JSON output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    /// Kept for want of evidence, and it stands in for no other test.
    Unjudged,
    /// Kept, as a flag or the input demands.
    Forced,
    /// Kept, and no other kept test hits one of its requirements.
    Only,
    /// Kept, and a requirement would have fewer tests than `--cover` asks for.
    Cover,
    /// Kept, and another kept test needs it to run first.
    Prerequisite,
    /// Kept, and the suite needs its group.
    Group,
    /// Kept, though the suite would do without it.
    Redundant,
    /// Dropped, as a flag demands.
    Forbidden,
    /// Dropped, though the input does not show what it checks.
    Unmeasured,
    /// Dropped, and the budget gives up one of its requirements.
    Budget,
    /// Dropped, and the suite lacks one of its requirements with no budget to excuse that.
    Loses,
    /// Dropped, and the suite meets the demand of all its requirements.
    Replaced,
}

pub struct Facts {
    pub test: TestId,
    pub is_kept: bool,
    pub reason: Reason,
    pub directive: Option<Directive>,
    /// Its requirements that no other kept test hits.
    pub alone: Vec<RequirementId>,
    /// Those that other kept tests hit, but fewer than the demand.
    pub short: Vec<RequirementId>,
}

impl Explainer<'_> {
    pub fn facts(&self, test: TestId) -> Facts {
        let is_kept = self.suite.contains(test);
        let (mut alone, mut short) = (Vec::new(), Vec::new());
        self.row(test).iter().for_each(|at| match self.kept.count(at) - u32::from(is_kept) {
            0 => alone.push(at),
            others if others < self.demand(at) => short.push(at),
            _ => {}
        });
        let can_stand_in = self.policy.evidence.can_stand_in(test);
        let reason = match is_kept {
            true if !can_stand_in && self.policy.forced.contains(test) => Reason::Unjudged,
            true if self.policy.forced.contains(test) => Reason::Forced,
            true if !alone.is_empty() => Reason::Only,
            true if !short.is_empty() => Reason::Cover,
            true if !self.kept_dependents(test).is_empty() => Reason::Prerequisite,
            true if !self.group_needs(test).is_empty() => Reason::Group,
            true => Reason::Redundant,
            false if self.policy.forbidden.contains(test) => Reason::Forbidden,
            false if !can_stand_in || self.is_silent(test) => Reason::Unmeasured,
            false if alone.is_empty() && short.is_empty() => Reason::Replaced,
            false if self.policy.budget.is_some() => Reason::Budget,
            false => Reason::Loses,
        };
        Facts { test, is_kept, reason, directive: self.directives[test], alone, short }
    }

    /// Why the test cannot be judged. Unlike the policy's doubts, this includes a row of zeros, which
    /// `reduce` drops with a warning.
    pub fn doubt(&self, test: TestId) -> Option<Doubt> {
        let silence = match self.matrix.details.test(test).and_then(|it| it.silence) {
            Some(Silence::ReachedNothing) => Doubt::ReachedNothing,
            _ => Doubt::ReachUnknown,
        };
        self.policy.evidence.doubt(test).or(self.is_silent(test).then_some(silence))
    }

    pub fn checks_nothing(&self, test: TestId) -> bool {
        self.policy.evidence.is_heeded()
            && self.matrix.details.test(test).is_some_and(|it| it.checks_nothing)
    }

    /// Whether the input shows nothing that it hit or reached.
    fn is_silent(&self, test: TestId) -> bool {
        self.matrix.rows.size(test) == 0 && self.matrix.reached_by(test).next().is_none()
    }

    pub(super) fn kept_dependents(&self, test: TestId) -> Vec<TestId> {
        self.policy.dependents_of(test).filter(|&other| self.suite.contains(other)).collect()
    }

    /// Other kept tests that together hit all of its requirements that any of them hits.
    pub fn replacements(&self, test: TestId) -> Vec<TestId> {
        self.kept.cover(self.row(test), test)
    }

    /// What falls short of its demand without the test's group. Empty for a test that is in none.
    pub(super) fn group_needs(&self, test: TestId) -> &[RequirementId] {
        self.group_needs.get(&self.policy.group_of(&test)[0]).map_or(&[], Vec::as_slice)
    }

    /// Whether just one test of the whole input hits the requirement.
    pub fn is_unique(&self, requirement: RequirementId) -> bool {
        self.hits[requirement].0 == 1
    }
}
