//! Checked rows in the model's terms, and what is known about them.

use super::meter::PairwiseMeter;
use super::part::PartRows;
use super::plan::PairwisePlan;
use super::refusal::line_list;
use super::solver::{ConstraintSolver, MOST_DEAD_ENDS};
use super::space::{FREE, Level, PairwiseFailure, Row, Tuple, decode};
use crate::generate::model::ParameterModel;
use crate::message::{Warning, counted, examples};
use crate::random::{Stream, stream};

pub struct CoveringArray {
    /// `None` is a result that the constraints leave open.
    pub rows: Vec<Vec<Option<usize>>>,
    pub strength: usize,
    /// The tuples that a valid row can hold, all of which the rows cover.
    pub covered: usize,
    pub lower_bound: usize,
    pub warnings: Vec<Warning>,
    pub(super) sets: Vec<Vec<usize>>,
    sizes: Vec<usize>,
    ruled_out: Vec<Tuple>,
}

impl CoveringArray {
    /// `skipped` are the lines of the seeds that no valid row extends.
    pub(super) fn new(
        model: &ParameterModel,
        plan: PairwisePlan,
        covering: PartRows,
        skipped: &[u64],
        meter: &PairwiseMeter,
    ) -> Result<Self, PairwiseFailure> {
        let PartRows { rows, ruled_out, covered, bound, .. } = covering;
        // The checker saw the constraints in pieces. These are the model's own.
        let obeys = |row: &Row| {
            let verdict = |condition| model.evaluate(condition, |at| Some(row[at] as usize));
            model.constraints.iter().all(|constraint| verdict(&constraint.condition) == Some(true))
        };
        if !rows.iter().all(obeys) {
            return Err(PairwiseFailure::Fault("a row breaks a constraint"));
        }
        if rows.len() < bound {
            return Err(PairwiseFailure::Fault("they are fewer than their lower bound"));
        }
        let warnings = warnings(model, &rows, skipped, meter);
        let PairwisePlan { space, strength, sets, .. } = plan;
        let sizes = space.sizes();
        let (mut solver, mut random) =
            (ConstraintSolver::new(space.rules, sizes.clone()), stream(0, 0));
        let rows = rows.iter().map(|row| with_open_results(model, row, &mut solver, &mut random));
        let rows = rows.collect::<Result<_, _>>()?;
        Ok(Self { rows, strength, covered, lower_bound: bound, warnings, sets, sizes, ruled_out })
    }

    pub fn is_optimal(&self) -> bool {
        self.rows.len() == self.lower_bound
    }

    /// The tuples that no valid row holds, as parameters with their values.
    pub fn ruled_out(&self) -> impl ExactSizeIterator<Item = Vec<(usize, usize)>> {
        self.ruled_out.iter().map(|tuple| {
            let cells = decode(&self.sets[tuple.set as usize], &self.sizes, tuple.code as usize);
            cells.into_iter().map(|(parameter, value)| (parameter, value as usize)).collect()
        })
    }
}

/// A result keeps its value only if the row's inputs allow it no other.
fn with_open_results(
    model: &ParameterModel,
    row: &[Level],
    solver: &mut ConstraintSolver,
    random: &mut Stream,
) -> Result<Vec<Option<usize>>, PairwiseFailure> {
    let is_result = |at: usize| model.parameters[at].is_result;
    let inputs: Row = (0..row.len()).map(|at| if is_result(at) { FREE } else { row[at] }).collect();
    let mut shown: Vec<Option<usize>> = row.iter().map(|&value| Some(value as usize)).collect();
    for column in (0..row.len()).filter(|&column| is_result(column)) {
        for other in (0..solver.rules.sizes[column] as Level).filter(|&other| other != row[column])
        {
            let cells = [(column, other)];
            if solver.fit(&mut row.to_vec(), &inputs, &cells, MOST_DEAD_ENDS, random).exactly()? {
                shown[column] = None;
                break;
            }
        }
    }
    Ok(shown)
}

fn warnings(
    model: &ParameterModel,
    rows: &[Row],
    skipped: &[u64],
    meter: &PairwiseMeter,
) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let mut unused = Vec::new();
    for (at, parameter) in model.parameters.iter().enumerate() {
        let mut is_used = vec![false; parameter.values.len()];
        rows.iter().for_each(|row| is_used[row[at] as usize] = true);
        let values = (0..is_used.len()).filter(|&value| !is_used[value]);
        unused.extend(
            values.map(|value| format!("{}: {}", parameter.name, model.spell(at, value, 0))),
        );
    }
    if !unused.is_empty() {
        let (count, names) = (counted(unused.len(), "value"), examples(&unused));
        let message = format!("the constraints allow {count} in no row: {names}");
        warnings.push(Warning::new("unusable-value", message));
    }
    if !skipped.is_empty() {
        let (count, lines) = (counted(skipped.len(), "seed row"), line_list(skipped));
        let message =
            format!("skipped {count} against a constraint or with two invalid values, on {lines}");
        warnings.push(Warning::new("invalid-seed", message));
    }
    if !model.submodels.is_empty()
        && model.parameters.iter().any(|parameter| parameter.order.is_some())
    {
        let message = "the orders of single parameters have no effect in a model with sub-models";
        warnings.push(Warning::new("unused-order", message));
    }
    if meter.watch.stop.is_due() {
        warnings.push(Warning::new("interrupted", "interrupted: these are the fewest rows so far"));
    }
    warnings
}
