//! The explanation of a test in sentences, which the terminal and the report both show.

use super::directive::{Directive, THE_INPUT};
use super::facts::Facts;
use super::{Explainer, Reason};
use crate::bits::{RequirementId, TestId};
use crate::export::amounts::amount;
use crate::message::{counted, grouped};

const MOST_ITEMS: usize = 10;

/// A sentence, and the start of the list that it speaks of.
pub struct Passage {
    pub sentence: String,
    pub items: Vec<TestOrRequirement>,
    /// How many items are left out.
    pub more: usize,
}

#[derive(Clone, Copy)]
pub enum TestOrRequirement {
    Test(TestId),
    Requirement(RequirementId),
}

impl Passage {
    pub(super) fn plain(sentence: impl Into<String>) -> Self {
        Self::of(sentence, &[], TestOrRequirement::Test)
    }

    pub(super) fn of<I: Copy>(
        sentence: impl Into<String>,
        all: &[I],
        item: fn(I) -> TestOrRequirement,
    ) -> Self {
        let items: Vec<TestOrRequirement> =
            all.iter().take(MOST_ITEMS).copied().map(item).collect();
        Self { sentence: sentence.into(), more: all.len() - items.len(), items }
    }
}

impl Explainer<'_> {
    /// The first passage gives the reason. No sentence holds a name.
    pub fn passages(&self, facts: &Facts) -> Vec<Passage> {
        let Facts { test, reason, directive, .. } = *facts;
        let hits = self.hit_count(test) as usize;
        let is_needed = facts.is_kept && !(facts.alone.is_empty() && facts.short.is_empty());
        let mut passages: Vec<Passage> = [
            (reason == Reason::Group).then(|| self.for_its_group(test)),
            (reason == Reason::Redundant).then(|| Passage::plain("The suite does not need it.")),
            self.on_dependents(test),
            self.on_checks(test),
            self.on_no_hits(facts),
            (!facts.alone.is_empty()).then(|| self.on_alone(facts, hits)),
            (!facts.short.is_empty()).then(|| self.on_short(facts)),
            (hits > facts.alone.len() && !is_needed).then(|| self.on_replacements(facts, hits)),
            self.on_group(test),
        ]
        .into_iter()
        .flatten()
        .collect();
        if let Some(directive) = directive {
            let is_obeyed = directive.keeps == facts.is_kept;
            let position = if is_obeyed { 0 } else { passages.len() };
            passages.insert(position, self.on_directive(directive, test, is_obeyed));
        }
        passages
    }

    fn on_directive(&self, directive: Directive, test: TestId, is_obeyed: bool) -> Passage {
        let Directive { flag, keeps, subject } = directive;
        let lead = if is_obeyed { "" } else { "The suite breaks the policy: " };
        let doubt = self.policy.evidence.doubt(subject).filter(|_| flag == THE_INPUT);
        let verb = if keeps { "calls for" } else { "rules out" };
        let sentence = match (doubt, subject == test) {
            (Some(doubt), true) => {
                let limit = if doubt.can_stand_in() { "" } else { ", and it replaces no other" };
                format!("This test {}, so it has to stay{limit}.", doubt.in_words())
            }
            (Some(doubt), false) => {
                format!("A test of its group {}, so it has to stay.", doubt.in_words())
            }
            (None, true) => format!("{flag} {verb} this test."),
            (None, false) => format!("{flag} {verb} a test of its group."),
        };
        let others = if subject == test { &[][..] } else { &[subject] };
        Passage::of(format!("{lead}{sentence}"), others, TestOrRequirement::Test)
    }

    fn on_dependents(&self, test: TestId) -> Option<Passage> {
        let tests = self.kept_dependents(test);
        let sentence = format!("It has to run before {}.", counted(tests.len(), "kept test"));
        (!tests.is_empty()).then(|| Passage::of(sentence, &tests, TestOrRequirement::Test))
    }

    fn on_checks(&self, test: TestId) -> Option<Passage> {
        self.checks_nothing(test).then(|| {
            Passage::plain(
                "It checks nothing, so it counts only for what no test covers that does.",
            )
        })
    }

    fn on_no_hits(&self, facts: &Facts) -> Option<Passage> {
        if self.matrix.rows.size(facts.test) > 0 || !self.policy.evidence.can_stand_in(facts.test) {
            return None;
        }
        let reached: Vec<_> = self.matrix.reached_by(facts.test).collect();
        let sentence = match (reached.len(), facts.reason) {
            (0, Reason::Unmeasured) => "It hits nothing in the input, so it was dropped on no \
                evidence; --keep-unmeasured keeps it."
                .to_owned(),
            (0, _) => "It hits nothing in the input.".to_owned(),
            (count, _) => {
                format!("It reaches {}, and is not named as a killer.", counted(count, "mutant"))
            }
        };
        Some(Passage::of(sentence, &reached, TestOrRequirement::Requirement))
    }

    fn for_its_group(&self, test: TestId) -> Passage {
        let needs = self.group_needs(test);
        let count = counted(needs.len(), "requirement");
        Passage::of(
            format!("The suite needs its group for {count}."),
            needs,
            TestOrRequirement::Requirement,
        )
    }

    /// Those that no other test hits at all come first.
    fn on_alone(&self, facts: &Facts, hits: usize) -> Passage {
        let some = part(facts.alone.len(), hits);
        let (unique, shared): (Vec<_>, Vec<_>) =
            facts.alone.iter().partition(|&&at| self.is_unique(at));
        let sentence = match (facts.is_kept, self.policy.budget) {
            (true, _) if shared.is_empty() => format!("It is the only test that covers {some}."),
            (true, _) => {
                let sentence = format!("It is the only kept test that covers {some}.");
                match unique.len() {
                    0 => sentence,
                    1 => sentence + " No dropped test covers the first.",
                    n => format!("{sentence} No dropped test covers the first {}.", grouped(n)),
                }
            }
            (false, Some(budget)) if facts.reason == Reason::Budget => {
                let budget = amount(self.matrix, self.policy, budget);
                format!("The budget of {budget} gives up {some}.")
            }
            (false, _) => format!("The suite loses {some}."),
        };
        Passage::of(sentence, &[unique, shared].concat(), TestOrRequirement::Requirement)
    }

    fn on_short(&self, facts: &Facts) -> Passage {
        let (count, cover) = (counted(facts.short.len(), "requirement"), self.policy.cover);
        let lead = if facts.is_kept { "Without it, the suite falls" } else { "The suite falls" };
        let sentence = format!("{lead} short of --cover {cover} on {count}.");
        Passage::of(sentence, &facts.short, TestOrRequirement::Requirement)
    }

    fn on_replacements(&self, facts: &Facts, hits: usize) -> Passage {
        let tests = self.replacements(facts.test);
        let who = counted(tests.len(), if facts.is_kept { "other kept test" } else { "kept test" });
        let verb = if tests.len() == 1 { "covers" } else { "cover" };
        let what = match facts.alone.len() {
            0 => part(hits, hits),
            lost => format!("the other {}", grouped(hits - lost)),
        };
        Passage::of(format!("{who} {verb} {what}."), &tests, TestOrRequirement::Test)
    }

    fn on_group(&self, test: TestId) -> Option<Passage> {
        let group = self.policy.group_of(&test);
        let fellows = group.iter().filter(|&&fellow| fellow != test).take(MOST_ITEMS);
        let items: Vec<TestOrRequirement> = fellows.copied().map(TestOrRequirement::Test).collect();
        let others = counted(group.len() - 1, "other test");
        (group.len() > 1).then(|| Passage {
            sentence: format!("It runs only together with {others}."),
            more: group.len() - 1 - items.len(),
            items,
        })
    }
}

fn part(some: usize, all: usize) -> String {
    match (some == all, all) {
        (true, 1) => "its 1 requirement".to_owned(),
        (true, _) => format!("its {} requirements", grouped(all)),
        (false, _) => format!("{} of its {} requirements", grouped(some), grouped(all)),
    }
}
