//! What goes with the rows: a few lines for a person, and fields for JSON.

use serde::{Serialize, Serializer};

use super::{CoveringArray, PairwiseOptions};
use crate::export::summary::search_longer;
use crate::generate::model::ParameterModel;
use crate::generate::rows::NamedCells;
use crate::message::{Warning, counted, grouped, quoted};

const EXAMPLES: usize = 5;

/// `lists_all` names every tuple that is ruled out, and not only the first few.
pub fn summary(
    model: &ParameterModel,
    outcome: &CoveringArray,
    options: &PairwiseOptions,
    lists_all: bool,
) -> String {
    let noun = noun(outcome);
    let (rows, covered) =
        (counted(outcome.rows.len(), "row"), counted(outcome.covered, &format!("valid {noun}")));
    let mut lines = match outcome.is_optimal() {
        true => vec![format!("Covered {covered} in {rows}, the proven minimum.")],
        false => vec![format!("Covered {covered} in {rows}."), gap(outcome, options)],
    };
    let count = outcome.ruled_out().len();
    if count > 0 {
        let shown = if lists_all { count } else { count.min(EXAMPLES) };
        lines.push(format!("The constraints rule out {}:", counted(count, noun)));
        for NamedCells(cells) in ruled_out(model, outcome).take(shown) {
            let spell = |(name, value): &(String, String)| {
                format!("[{}] = {}", name.escape_debug(), quoted(value))
            };
            lines.push(format!("  {}", cells.iter().map(spell).collect::<Vec<_>>().join(", ")));
        }
        if shown < count {
            lines.push(format!("  and {} more, which --verbose lists", grouped(count - shown)));
        }
    }
    lines.join("\n")
}

fn ruled_out(
    model: &ParameterModel,
    outcome: &CoveringArray,
) -> impl Iterator<Item = NamedCells<String>> {
    let spell = |(parameter, value): (usize, usize)| {
        (model.parameters[parameter].name.clone(), model.spell(parameter, value, 0))
    };
    outcome.ruled_out().map(move |cells| NamedCells(cells.into_iter().map(spell).collect()))
}

fn noun(outcome: &CoveringArray) -> &'static str {
    let all_have = |length| outcome.sets.iter().all(|set| set.len() == length);
    let nouns = [(1, "value"), (2, "pair"), (3, "triple")];
    nouns.into_iter().find(|&(length, _)| all_have(length)).map_or("combination", |(_, noun)| noun)
}

fn gap(outcome: &CoveringArray, options: &PairwiseOptions) -> String {
    let (bound, advice) = (grouped(outcome.lower_bound), search_longer(options.time_limit));
    format!("Not proven minimal: at least {bound} are needed. {advice}")
}

#[derive(Serialize)]
pub struct PairwiseDetails<'a> {
    strength: usize,
    size: usize,
    lower_bound: usize,
    optimal: bool,
    covered: usize,
    ruled_out: RuledOut<'a>,
    version: &'static str,
    seed: u64,
    warnings: &'a [Warning],
}

impl<'a> PairwiseDetails<'a> {
    pub fn new(
        model: &'a ParameterModel,
        outcome: &'a CoveringArray,
        seed: u64,
        warnings: &'a [Warning],
    ) -> Self {
        Self {
            strength: outcome.strength,
            size: outcome.rows.len(),
            lower_bound: outcome.lower_bound,
            optimal: outcome.is_optimal(),
            covered: outcome.covered,
            ruled_out: RuledOut(model, outcome),
            version: env!("CARGO_PKG_VERSION"),
            seed,
            warnings,
        }
    }
}

/// Spelt while it is written, since there may be millions.
struct RuledOut<'a>(&'a ParameterModel, &'a CoveringArray);

impl Serialize for RuledOut<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(ruled_out(self.0, self.1))
    }
}
