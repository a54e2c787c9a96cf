//! What a derivation has decided so far. `None` from any method means that the step is not allowed.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::Covering;
use crate::bits::{Id, Mask, RequirementId, TestId};

/// A test, a group of them, or a shared cost.
struct Choice {
    id: TestId,
    cost: u64,
    /// Positions among the needs, ascending.
    needs: Vec<usize>,
    is_open: bool,
}

struct Need {
    /// How many more tests it asks for.
    demand: u32,
    /// Positions among the choices.
    choices: Vec<usize>,
}

enum Change {
    Decided(usize),
    Lowered { need: usize, from: u32 },
}

#[derive(Default)]
pub struct Ledger {
    choices: Vec<Choice>,
    needs: Vec<Need>,
    choice_of: FxHashMap<TestId, usize>,
    need_of: FxHashMap<RequirementId, usize>,
    spent: u64,
    changes: Vec<Change>,
}

impl Ledger {
    /// For these requirements alone, with the forced tests kept.
    pub fn of(
        covering: &Covering<'_>,
        requirements: impl Iterator<Item = RequirementId>,
    ) -> Option<Self> {
        let (mut ledger, mut wanted) = (Self::default(), Mask::empty(covering.demand.len()));
        for requirement in BTreeSet::from_iter(requirements) {
            ledger.add_need(requirement, *covering.demand.get(requirement.index())?);
            wanted.insert(requirement);
        }
        for choice in covering.choices() {
            let hits = covering.members(&choice).iter().flat_map(|&it| covering.hits(it, &wanted));
            let needs = hits.map(|at| ledger.need_of[&at]).collect();
            ledger.add_choice(choice.id, choice.cost, needs);
            if choice.is_forced {
                ledger.keep(choice.id)?;
            }
        }
        Some(ledger)
    }

    /// Gives these requirements a ledger of their own, for which this one spends `cost`.
    pub fn split_off(&mut self, requirements: &[RequirementId], cost: u64) -> Option<Self> {
        let (mut part, mut needs_of) = (Self::default(), BTreeMap::<usize, Vec<usize>>::new());
        for &requirement in requirements {
            let need = &self.needs[self.unmet(requirement)?];
            self.open_choices(need)
                .for_each(|choice| needs_of.entry(choice).or_default().push(part.needs.len()));
            part.add_need(requirement, need.demand);
            self.waive(requirement)?;
        }
        for (choice, needs) in needs_of {
            let choice = &self.choices[choice];
            if choice.needs.iter().any(|&need| self.needs[need].demand > 0) {
                return None;
            }
            part.add_choice(choice.id, choice.cost, needs);
        }
        self.spent = self.spent.checked_add(cost)?;
        Some(part)
    }

    fn add_need(&mut self, requirement: RequirementId, demand: u32) {
        self.need_of.insert(requirement, self.needs.len());
        self.needs.push(Need { demand, choices: Vec::new() });
    }

    fn add_choice(&mut self, id: TestId, cost: u64, mut needs: Vec<usize>) {
        needs.sort_unstable();
        needs.dedup();
        needs.iter().for_each(|&need| self.needs[need].choices.push(self.choices.len()));
        self.choice_of.insert(id, self.choices.len());
        self.choices.push(Choice { id, cost, needs, is_open: true });
    }

    fn open_choices(&self, need: &Need) -> impl Iterator<Item = usize> {
        need.choices.iter().copied().filter(|&choice| self.choices[choice].is_open)
    }

    fn open(&self, test: TestId) -> Option<usize> {
        self.choice_of.get(&test).copied().filter(|&at| self.choices[at].is_open)
    }

    fn unmet(&self, requirement: RequirementId) -> Option<usize> {
        self.need_of.get(&requirement).copied().filter(|&at| self.needs[at].demand > 0)
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn cost(&self, test: TestId) -> Option<u64> {
        Some(self.choices[self.open(test)?].cost)
    }

    pub fn hits(&self, test: TestId, requirement: RequirementId) -> bool {
        let both = self.open(test).zip(self.unmet(requirement));
        both.is_some_and(|(choice, need)| self.choices[choice].needs.binary_search(&need).is_ok())
    }

    /// How many more open tests an unmet requirement has than it asks for.
    pub fn spare(&self, requirement: RequirementId) -> Option<i64> {
        let need = &self.needs[self.unmet(requirement)?];
        Some(self.open_choices(need).count() as i64 - i64::from(need.demand))
    }

    /// A suite with the test either has all these others and does not need it, or lacks one that can take its place.
    pub fn is_replaceable(&self, test: TestId, others: &[TestId]) -> Option<bool> {
        let replaced = &self.choices[self.open(test)?];
        let others = others.iter().filter(|&&other| other != test).map(|&other| self.open(other));
        let others: BTreeSet<usize> = others.collect::<Option<_>>()?;
        let is_covered = |&need: &usize| {
            let demand = self.needs[need].demand as usize;
            let is_hit = |&other: &usize| self.choices[other].needs.binary_search(&need).is_ok();
            demand == 0 || demand <= others.len() && others.iter().all(is_hit)
        };
        Some(
            others.iter().all(|&other| self.choices[other].cost <= replaced.cost)
                && replaced.needs.iter().all(is_covered),
        )
    }

    pub fn keep(&mut self, test: TestId) -> Option<()> {
        let choice = self.open(test)?;
        self.spent = self.spent.checked_add(self.choices[choice].cost)?;
        for need in self.choices[choice].needs.clone() {
            self.lower(need, self.needs[need].demand.saturating_sub(1));
        }
        self.drop(test)
    }

    pub fn drop(&mut self, test: TestId) -> Option<()> {
        let choice = self.open(test)?;
        self.choices[choice].is_open = false;
        self.changes.push(Change::Decided(choice));
        Some(())
    }

    pub fn waive(&mut self, requirement: RequirementId) -> Option<()> {
        self.unmet(requirement).map(|need| self.lower(need, 0))
    }

    fn lower(&mut self, need: usize, demand: u32) {
        self.changes.push(Change::Lowered { need, from: self.needs[need].demand });
        self.needs[need].demand = demand;
    }

    /// Says whether the weights prove that every suite costs `bound` or more. If not, it decides each
    /// test for which they would prove that after the other choice.
    pub fn weigh(
        &mut self,
        weights: &[(RequirementId, u64)],
        scale: u64,
        bound: u64,
    ) -> Option<bool> {
        let Some(room) = bound.checked_sub(self.spent).and_then(|left| left.checked_sub(1)) else {
            return Some(true);
        };
        let scaled = |cost: u64| i128::from(cost).checked_mul(scale.into());
        let mut reduced_costs: Vec<i128> =
            self.choices.iter().map(|it| scaled(it.cost)).collect::<Option<_>>()?;
        let mut slack = scaled(room)?;
        for &(requirement, weight) in weights {
            let need = &self.needs[self.unmet(requirement)?];
            slack -= i128::from(weight) * i128::from(need.demand);
            need.choices.iter().for_each(|&choice| reduced_costs[choice] -= i128::from(weight));
        }
        let open = self.choices.iter().zip(reduced_costs).filter(|(choice, _)| choice.is_open);
        let open = Vec::from_iter(open.map(|(choice, reduced_cost)| (choice.id, reduced_cost)));
        slack = open.iter().try_fold(slack, |slack, &(_, it)| slack.checked_sub(it.min(0)))?;
        for &(test, reduced_cost) in open.iter().filter(|(_, it)| slack >= 0 && it.abs() > slack) {
            if reduced_cost > 0 { self.drop(test)? } else { self.keep(test)? }
        }
        Some(slack < 0)
    }

    pub fn mark(&self) -> (usize, u64) {
        (self.changes.len(), self.spent)
    }

    pub fn undo_to(&mut self, (length, spent): (usize, u64)) {
        self.spent = spent;
        for change in self.changes.drain(length..).rev() {
            match change {
                Change::Decided(choice) => self.choices[choice].is_open = true,
                Change::Lowered { need, from } => self.needs[need].demand = from,
            }
        }
    }
}
