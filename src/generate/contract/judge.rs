//! Tells which mutants of one constraint disagree with it on a datum, and remembers that.

use rustc_hash::FxHashMap;

use super::domains::{CandidateRow, Domains};
use super::mutants::{ContractMutant, Mutants};
use crate::generate::model::{Constraint, ParameterModel};

/// Past this many combinations of a constraint's parameters, few data would share one.
pub const MOST_REMEMBERED: u64 = 100_000;

pub struct ContractJudge<'a> {
    constraint: &'a Constraint,
    domains: &'a Domains,
    mutants: &'a [ContractMutant],
    first_mutant: usize,
    by_combination: Option<FxHashMap<u64, u32>>,
    by_verdict: FxHashMap<ContractVerdict, u32>,
    /// Each once. A datum's verdict is known by its position here.
    pub verdicts: Vec<ContractVerdict>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ContractVerdict {
    pub holds: bool,
    pub disagreeing: Vec<u32>,
}

impl<'a> ContractJudge<'a> {
    pub fn for_each_constraint(
        model: &'a ParameterModel,
        mutants: &'a Mutants,
        domains: &'a Domains,
    ) -> Vec<Self> {
        let groups = model.constraints.iter().zip(&mutants.groups);
        let judges = groups.map(|(constraint, group)| Self {
            constraint,
            domains,
            mutants: &mutants.all[group.mutants.clone()],
            first_mutant: group.mutants.start,
            by_combination: (domains.combinations(&constraint.parameters) <= MOST_REMEMBERED)
                .then(FxHashMap::default),
            by_verdict: FxHashMap::default(),
            verdicts: Vec::new(),
        });
        judges.collect()
    }

    pub fn judge(&mut self, values: &[u32]) -> u32 {
        let combination = self.constraint.parameters.iter().fold(0u64, |number, &parameter| {
            let radix = self.domains.size(parameter).into();
            number.wrapping_mul(radix).wrapping_add(values[parameter].into())
        });
        if let Some(&known) =
            self.by_combination.as_ref().and_then(|verdicts| verdicts.get(&combination))
        {
            return known;
        }
        let verdict = self.verdict(&CandidateRow(self.domains, values));
        let position = *self.by_verdict.entry(verdict).or_insert_with_key(|verdict| {
            self.verdicts.push(verdict.clone());
            self.verdicts.len() as u32 - 1
        });
        if let Some(known) = &mut self.by_combination {
            known.insert(combination, position);
        }
        position
    }

    fn verdict(&self, row: &CandidateRow<'_>) -> ContractVerdict {
        let holds = row.obeys(&self.constraint.condition);
        let disagrees = |mutant: &ContractMutant| {
            mutant.condition.as_ref().is_none_or(|condition| row.obeys(condition)) != holds
        };
        let numbered = (self.first_mutant as u32..).zip(self.mutants);
        ContractVerdict {
            holds,
            disagreeing: numbered
                .filter(|&(_, mutant)| disagrees(mutant))
                .map(|(at, _)| at)
                .collect(),
        }
    }
}
