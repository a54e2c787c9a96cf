//! The first lines of a review: what can go, what that saves, and what the evidence is worth.

use std::collections::BTreeMap;

use crate::bits::TestId;
use crate::export::amounts::{percent, rounded_amount};
use crate::matrix::Cost;
use crate::message::{counted, grouped};
use crate::study::explain::Explainer;
use crate::study::review::{Review, to_delete};

impl Review<'_> {
    pub fn lead(&self) -> Vec<String> {
        let mut counts = BTreeMap::<_, usize>::new();
        self.judgements.iter().for_each(|it| *counts.entry(it.advice).or_default() += 1);
        let counts = counts.iter().map(|(it, count)| format!("{} {}", grouped(count), it.name()));
        let verdicts = format!("Verdicts: {}.", Vec::from_iter(counts).join(", "));
        let mut lines = match self.judgements.len() {
            0 => vec!["There is no new test.".into()],
            _ => vec![self.finding(), verdicts, self.caveat()],
        };
        if !self.renamed().is_empty() {
            let count = counted(self.renamed().len(), "test");
            lines.push(format!("Taken as renamed, for the hits of a test that is gone: {count}."));
        }
        lines
    }

    pub fn caveat(&self) -> String {
        let (overall, tests) = (self.strengths.overall, to_delete(&self.judgements));
        match tests.into_iter().filter(|&test| self.has_only_coverage(test)).count() {
            0 => overall.in_words().into(),
            count => format!(
                "{} But no mutant bears on {} to delete, and equal coverage is only a hint.",
                overall.in_words(),
                counted(count, "test"),
            ),
        }
    }

    /// Whether it does though the input has mutants.
    pub(super) fn has_only_coverage(&self, test: TestId) -> bool {
        self.strength(test) != self.strengths.overall
    }

    fn finding(&self) -> String {
        let Explainer { matrix, policy, .. } = *self.explainer;
        let noun = if self.old.is_some() { "new test" } else { "test" };
        let (tests, all) = (to_delete(&self.judgements), counted(self.judgements.len(), noun));
        let saving = self.saving(&tests);
        let share = saving.to_f64() / policy.unit(matrix).times(policy.full_cost(matrix)).to_f64();
        let saves = match self.shown(saving) {
            Some(saving) if share > 0.0 => format!(", which saves {saving} ({})", percent(share)),
            _ => String::new(),
        };
        match tests.len() {
            0 => format!("No {noun} was found to be redundant."),
            1 if self.judgements.len() == 1 => {
                format!("The {noun} adds nothing, and can be deleted{saves}.")
            }
            1 => format!("1 of {all} adds nothing, and can be deleted{saves}."),
            count => {
                let count = grouped(count);
                format!("{count} of {all} add nothing, and can be deleted together{saves}.")
            }
        }
    }

    /// With the shared costs that no other test pays. The tests are in input order.
    pub(super) fn saving(&self, tests: &[TestId]) -> Cost {
        let Explainer { matrix, policy, .. } = *self.explainer;
        let is_among = |test| tests.binary_search(test).is_ok();
        let freed = policy.shared_costs(matrix).iter().filter(|it| it.tests.iter().all(is_among));
        let shared: u64 = freed.map(|it| it.units).sum();
        policy.unit(matrix).times(policy.total(matrix, tests.iter().copied()) + shared)
    }

    /// `None` if every test costs the same.
    pub(super) fn shown(&self, saving: Cost) -> Option<String> {
        let Explainer { matrix, policy, .. } = *self.explainer;
        policy.costs(matrix).map(|_| rounded_amount(matrix, policy, saving))
    }
}
