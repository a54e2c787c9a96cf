//! Few rows that cover every valid pair of a model's values, or every tuple of another strength.
//!
//! `plan` turns a model into columns, rules and sets of columns. `cover` splits that into parts by
//! invalid value. A part learns which of its tuples are `possible` and a `bound`, and `shrink`
//! races a `search` from a `greedy` start and from those that it can `construct`. `check` has the
//! last word.

mod bound;
mod check;
mod construct;
mod contradiction;
mod cover;
mod domains;
mod goal;
mod greedy;
mod layout;
mod meter;
mod outcome;
mod part;
mod plan;
mod possible;
mod refusal;
mod rules;
mod search;
mod sets;
mod shrink;
mod solver;
mod space;
mod submodels;
mod summary;
#[cfg(test)]
mod tests;
mod translate;
mod units;
mod weights;

use std::time::{Duration, Instant};

use super::model::ParameterModel;
use super::rows::Seed;
use crate::error::Result;
use crate::reduce::Watch;
use meter::{PairwiseMeter, Stake};
pub use outcome::CoveringArray;
use plan::PairwisePlan;
use space::{FREE, Level, Row};
pub use summary::{PairwiseDetails, summary};

#[derive(Default)]
pub struct PairwiseOptions {
    /// `None` is 2, or 1 for a model of one parameter.
    pub strength: Option<usize>,
    pub seed: u64,
    /// In millions of ticks.
    pub effort: Option<u64>,
    /// It replaces the default effort.
    pub time_limit: Option<Duration>,
    pub seeds: Vec<Seed>,
}

impl PairwiseOptions {
    pub const DEFAULT_EFFORT: u64 = 2_500;
    /// The strength that combines all parameters.
    pub const MAX_STRENGTH: usize = usize::MAX;

    fn meter<'a>(&self, watch: &'a Watch) -> PairwiseMeter<'a> {
        let default = if self.time_limit.is_some() { u64::MAX } else { Self::DEFAULT_EFFORT };
        PairwiseMeter {
            watch,
            seed: self.seed,
            ticks: self.effort.unwrap_or(default).saturating_mul(1_000_000),
            deadline: self.time_limit.and_then(|limit| Instant::now().checked_add(limit)),
            gives_up: self.effort.is_none() && self.time_limit.is_none(),
            stake: Stake::FirstRows,
        }
    }
}

/// An interrupt is an error only before there are any rows.
pub fn generate(
    model: &ParameterModel,
    options: &PairwiseOptions,
    watch: &Watch,
) -> Result<CoveringArray> {
    let meter = options.meter(watch);
    let plan =
        PairwisePlan::new(model, options.strength).map_err(|error| error.in_file(&model.name))?;
    let partial = |seed: &Seed| -> Row {
        seed.values.iter().map(|value| value.map_or(FREE, |value| value as Level)).collect()
    };
    let seeds: Vec<Row> = options.seeds.iter().map(partial).collect();
    let outcome = cover::usable_seeds(&plan.space, &seeds, &meter).and_then(|(seeds, skipped)| {
        let covering = match plan.bundles.is_empty() {
            true => cover::cover(&plan.space, &plan.sets, &seeds, &meter)?,
            false => submodels::cover(&plan, &seeds, &meter)?,
        };
        let skipped: Vec<u64> = skipped.iter().map(|&at| options.seeds[at].line).collect();
        CoveringArray::new(model, plan, covering, &skipped, &meter)
    });
    outcome.map_err(|failure| refusal::explain(failure).in_file(&model.name))
}
