//! All mutants of a model's precondition, which is its constraints together.

use std::ops::Range;

use super::mutate::{Mutation, MutationKind, mutations};
use crate::error::{Error, Result};
use crate::generate::expression::Condition;
use crate::generate::model::ParameterModel;

/// A constraint has about as many mutants as characters, and each is a copy of it.
const MOST_SQUARED_BYTES: usize = 50_000_000;
const MOST_MUTANTS: usize = 100_000;

pub struct ContractMutant {
    pub constraint: usize,
    pub kind: MutationKind,
    pub change: String,
    /// What takes the constraint's place. `None` if it is removed.
    pub condition: Option<Condition>,
}

pub struct Mutants {
    pub all: Vec<ContractMutant>,
    /// For each constraint.
    pub groups: Vec<MutantGroup>,
}

pub struct MutantGroup {
    pub mutants: Range<usize>,
    /// About how many nanoseconds it takes to evaluate them all.
    pub ticks: u64,
}

impl Mutants {
    pub fn of(model: &ParameterModel) -> Result<Self> {
        if model.constraints.is_empty() {
            return Err(Error::new("this model has no constraint, so there is nothing to mutate")
                .in_file(&model.name)
                .fix("state the precondition below the parameters, as in [size] > 0;"));
        }
        let (mut all, mut groups, mut squared_bytes) = (Vec::new(), Vec::new(), 0);
        for (constraint, declared) in model.constraints.iter().enumerate() {
            let text = model.print(&declared.condition);
            squared_bytes = text.len().saturating_pow(2).saturating_add(squared_bytes);
            if squared_bytes > MOST_SQUARED_BYTES || all.len() > MOST_MUTANTS {
                return Err(declared
                    .place
                    .error("the precondition is too large to mutate")
                    .in_file(&model.name)
                    .fix("write a long AND as several constraints, or split the model"));
            }
            let first = all.len();
            let mutant = |Mutation { kind, change, result }| ContractMutant {
                constraint,
                kind,
                change,
                condition: Some(result),
            };
            all.extend(mutations(model, &declared.condition).into_iter().map(mutant));
            let change = format!("{text}  →  removed");
            all.push(ContractMutant {
                constraint,
                kind: MutationKind::Removed,
                change,
                condition: None,
            });
            let ticks = ((all.len() - first) * text.len() * 2) as u64;
            groups.push(MutantGroup { mutants: first..all.len(), ticks });
        }
        Ok(Self { all, groups })
    }
}
