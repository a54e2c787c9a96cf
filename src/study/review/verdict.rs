//! The verdict on one test, from the facts that `explain` gives of it.

use serde::{Serialize, Serializer};

use crate::bits::{RequirementId, TestId};
use crate::study::explain::{Explainer, Reason};

/// In the order of the summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Advice {
    Essential,
    Needed,
    Duplicate,
    Redundant,
    ChecksNothing,
    Unjudged,
}

impl Advice {
    pub fn is_to_delete(self) -> bool {
        matches!(self, Self::Duplicate | Self::Redundant)
    }

    /// It is part of the JSON output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Essential => "essential",
            Self::Needed => "needed",
            Self::Duplicate => "duplicate",
            Self::Redundant => "redundant",
            Self::ChecksNothing => "checks-nothing",
            Self::Unjudged => "unjudged",
        }
    }
}

impl Serialize for Advice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

pub struct Judgement {
    pub test: TestId,
    pub advice: Advice,
    /// It follows "it".
    pub reason: &'static str,
    pub is_kept: bool,
    /// True of each test to delete, and of one that checks nothing if it can go too.
    pub adds_nothing: bool,
    pub replaced_by: Vec<TestId>,
    /// One that only it hits, or else that no other test of the suite does.
    pub requirement: Option<RequirementId>,
}

impl Judgement {
    pub(super) fn of(explainer: &Explainer<'_>, test: TestId) -> Self {
        let Explainer { matrix, policy, .. } = *explainer;
        let facts = explainer.facts(test);
        let (doubt, checks_nothing) = (explainer.doubt(test), explainer.checks_nothing(test));
        let is_covered = !facts.is_kept && facts.alone.is_empty() && facts.short.is_empty();
        let mut replaced_by = if is_covered { explainer.replacements(test) } else { Vec::new() };
        // Once a test is forbidden, its requirements may be credited to one that failed.
        let is_trusted = |&other: &TestId| {
            policy.evidence.can_stand_in(other)
                && (checks_nothing || !explainer.checks_nothing(other))
        };
        let adds_nothing = doubt.is_none() && is_covered && replaced_by.iter().all(is_trusted);
        let hits = explainer.hit_count(test);
        let has_twin = matches!(replaced_by[..], [other] if explainer.hit_count(other) == hits);
        let unique = facts.alone.iter().copied().find(|&at| explainer.is_unique(at));
        let may_have_more_killers = |at| matrix.is_truncated && matrix.details.status(at).is_some();

        let (advice, reason) = match doubt {
            Some(doubt) => (Advice::Unjudged, doubt.in_words()),
            _ if checks_nothing => (Advice::ChecksNothing, "made no check"),
            _ if unique.is_some_and(may_have_more_killers) => {
                (Advice::Essential, "is the only named killer of a mutant")
            }
            _ if unique.is_some() => (Advice::Essential, "is the only test for a requirement"),
            _ if is_covered && !adds_nothing => {
                (Advice::Needed, "is covered only by tests that cannot replace it")
            }
            _ if !adds_nothing => (Advice::Needed, why_needed(facts.reason)),
            _ if has_twin => (Advice::Duplicate, "hits exactly what a test that stays hits"),
            _ if hits > 0 => (Advice::Redundant, "hits only what tests that stay hit"),
            _ if matrix.is_truncated => (Advice::Redundant, "is no mutant's first killer"),
            _ => (Advice::Redundant, "kills none of the mutants that it reaches"),
        };
        replaced_by.retain(|_| advice.is_to_delete());
        let requirement = unique.or(facts.alone.first().copied());
        Self {
            test,
            advice,
            reason,
            is_kept: facts.is_kept,
            adds_nothing,
            replaced_by,
            requirement,
        }
    }

    /// For a test that is in the group of one that stays, or is its prerequisite.
    pub(super) fn keep_as_company(&mut self) {
        if self.advice.is_to_delete() {
            (self.advice, self.reason) = (Advice::Needed, HAS_COMPANY);
        }
        (self.adds_nothing, self.replaced_by) = (false, Vec::new());
    }
}

const HAS_COMPANY: &str = "has to run with a test that stays";

fn why_needed(reason: Reason) -> &'static str {
    match reason {
        Reason::Only => "is the only test of the chosen suite for a requirement",
        Reason::Cover => "is needed for --cover",
        Reason::Prerequisite | Reason::Group => HAS_COMPANY,
        Reason::Forced | Reason::Unjudged => "is kept by the policy",
        Reason::Redundant => "was chosen by the algorithm, though the suite would do without it",
        _ => "covers what the policy makes the suite give up",
    }
}
