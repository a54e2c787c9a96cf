//! Which tests can be deleted together, and how strong the evidence for that is.
//!
//! The verdicts are those of one chosen suite, and only its tests replace others. So two tests that
//! could each replace the other are never both advised against.

mod evidence;
pub mod json;
mod old;
pub mod overview;
#[cfg(test)]
mod tests;
mod verdict;

use rayon::prelude::*;

use self::evidence::{Strength, Strengths};
pub use self::old::OldTests;
use self::verdict::{Advice, Judgement};
use super::explain::Explainer;
use crate::bits::{Id, Mask, RequirementId, TestId};
use crate::matrix::Matrix;
use crate::message::Warning;

pub struct Review<'a> {
    pub explainer: &'a Explainer<'a>,
    /// In input order.
    pub judgements: Vec<Judgement>,
    strengths: Strengths,
    /// The old tests and what they hit, if only the new ones are reviewed.
    old: Option<(&'a OldTests, Mask<RequirementId>)>,
}

impl<'a> Review<'a> {
    /// Of all tests but the `old` ones.
    pub fn of(explainer: &'a Explainer<'a>, old: Option<&'a OldTests>) -> Self {
        let Explainer { matrix, policy, .. } = *explainer;
        let is_new = |test: &TestId| old.is_none_or(|old| !old.tests.contains(*test));
        let tests = (0..matrix.tests.len()).into_par_iter().map(TestId::new).filter(is_new);
        let mut judgements: Vec<_> = tests.map(|test| Judgement::of(explainer, test)).collect();
        // A test outside the suite may stay, and need others. Those that check nothing may go or
        // stay, so this has to hold both ways.
        for may_go in [|it: &Judgement| it.advice.is_to_delete(), |it: &Judgement| it.adds_nothing]
        {
            let mut staying = Mask::full(matrix.tests.len());
            judgements.iter().filter(|it| may_go(it)).for_each(|it| staying.remove(it.test));
            policy.complete(&mut staying);
            let needed = judgements.iter_mut().filter(|it| may_go(it) && staying.contains(it.test));
            needed.for_each(Judgement::keep_as_company);
        }
        let old = old.map(|old| {
            let allowed = old.tests.iter().filter(|&test| !policy.forbidden.contains(test));
            (old, policy.hits(matrix).union(allowed))
        });
        Self { explainer, judgements, strengths: Strengths::of(matrix), old }
    }

    fn matrix(&self) -> &'a Matrix {
        self.explainer.matrix
    }

    fn strength(&self, test: TestId) -> Strength {
        self.strengths.of_test(self.matrix(), test)
    }

    /// Whether some test is to be deleted on less than confirmed kills.
    pub fn rests_on_a_hint(&self) -> bool {
        to_delete(&self.judgements).into_iter().any(|test| self.strength(test).is_a_hint())
    }

    /// What a new test hits and no old one does.
    fn adds(&self, test: TestId) -> Option<Vec<RequirementId>> {
        let (_, hit_before) = self.old.as_ref()?;
        Some(self.explainer.row(test).iter().filter(|&at| !hit_before.contains(at)).collect())
    }

    fn renamed(&self) -> &[(TestId, String)] {
        self.old.as_ref().map_or(&[], |(old, _)| &old.renamed)
    }

    pub fn adding_nothing(&self) -> impl Iterator<Item = TestId> {
        self.judgements.iter().filter(|it| it.adds_nothing).map(|it| it.test)
    }

    pub fn warning(&self) -> Option<Warning> {
        let (old, _) = self.old.as_ref()?;
        let message = "the older input omits the tests that hit nothing, so those count as new; \
            --old-tests takes a full list";
        (old.may_lack_some && self.adding_nothing().next().is_some())
            .then(|| Warning::new("omitted-old-tests", message))
    }
}

pub fn to_delete<'r>(judged: impl IntoIterator<Item = &'r Judgement>) -> Vec<TestId> {
    judged.into_iter().filter(|it| it.advice.is_to_delete()).map(|it| it.test).collect()
}
