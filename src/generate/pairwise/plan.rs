//! Which parameters a model asks to have combined: by the strength, their orders and its sub-models.

use super::refusal::explain;
use super::sets::ColumnSets;
use super::space::{PairwiseFailure, Space};
use super::{PairwiseOptions, translate};
use crate::error::{Error, Result};
use crate::generate::model::{ParameterModel, Submodel};
use crate::message::counted;

const DEFAULT_STRENGTH: usize = 2;

pub struct PairwisePlan<'a> {
    pub space: Space<'a>,
    pub strength: usize,
    pub sets: Vec<Vec<usize>>,
    pub bundles: Vec<Bundle>,
    /// The columns that are in no bundle, each with its order.
    pub loose: Vec<(usize, usize)>,
}

/// The columns of a sub-model.
pub struct Bundle {
    pub columns: Vec<usize>,
    pub sets: Vec<Vec<usize>>,
}

impl<'a> PairwisePlan<'a> {
    pub fn new(model: &'a ParameterModel, wanted: Option<usize>) -> Result<Self> {
        let is_input = |&column: &usize| !model.parameters[column].is_result;
        let mut submodels = model.submodels.clone();
        submodels.iter_mut().for_each(|submodel| submodel.parameters.retain(is_input));
        submodels.retain(|submodel| !submodel.parameters.is_empty());
        let mut homes = vec![Vec::new(); model.parameters.len()];
        for (index, submodel) in submodels.iter().enumerate() {
            submodel.parameters.iter().for_each(|&column| homes[column].push(index));
        }
        let loose: Vec<usize> = (0..homes.len()).filter(|&at| homes[at].is_empty()).collect();
        let units = submodels.len() + loose.iter().filter(|column| is_input(column)).count();
        let strength = strength(wanted, units.max(1), !submodels.is_empty())?;
        let order = |&column: &usize| match &model.parameters[column] {
            parameter if parameter.is_result => (column, 1),
            parameter => {
                (column, parameter.order.filter(|_| submodels.is_empty()).unwrap_or(strength))
            }
        };
        let (space, loose) = (translate::space(model), loose.iter().map(order).collect());
        let mut plan = Self { space, strength, sets: Vec::new(), bundles: Vec::new(), loose };
        let sizes = plan.space.sizes();
        let mut sets = ColumnSets::new(&sizes);
        if submodels.is_empty() {
            let orders: Vec<usize> = plan.loose.iter().map(|&(_, order)| order).collect();
            sets.by_orders(&orders).map_err(explain)?;
        } else {
            for submodel in submodels {
                let (order, columns) = (submodel_order(&submodel, strength)?, submodel.parameters);
                let chosen = sets.choose(&columns, order, |_| true).map_err(explain)?.to_vec();
                plan.bundles.push(Bundle { columns, sets: chosen });
            }
            let inputs: Vec<usize> = (0..homes.len()).filter(is_input).collect();
            across(&mut sets, &inputs, &homes, strength).map_err(explain)?;
        }
        plan.sets = sets.finish();
        Ok(plan)
    }
}

/// Adds the sets in which no two columns share a sub-model, and each column that is in no set yet.
fn across(
    sets: &mut ColumnSets,
    inputs: &[usize],
    homes: &[Vec<usize>],
    strength: usize,
) -> std::result::Result<(), PairwiseFailure> {
    let are_apart = |a: usize, b: usize| !homes[a].iter().any(|home| homes[b].contains(home));
    let is_spread = |set: &[usize]| {
        (1..set.len()).all(|at| set[..at].iter().all(|&other| are_apart(other, set[at])))
    };
    let mut is_missing: Vec<bool> = homes.iter().map(Vec::is_empty).collect();
    let added = sets.choose(inputs, strength.min(inputs.len()), is_spread)?;
    added.iter().flatten().for_each(|&column| is_missing[column] = false);
    let missing: Vec<usize> = (0..homes.len()).filter(|&column| is_missing[column]).collect();
    missing.chunks(1).try_for_each(|alone| sets.choose(alone, 1, |_| true).map(drop))
}

fn strength(wanted: Option<usize>, units: usize, has_submodels: bool) -> Result<usize> {
    match wanted {
        None => Ok(DEFAULT_STRENGTH.min(units)),
        Some(PairwiseOptions::MAX_STRENGTH) => Ok(units),
        Some(strength) if (1..=units).contains(&strength) => Ok(strength),
        Some(strength) => {
            let units = counted(units, "parameter");
            let note = if has_submodels { ", counting a sub-model as one" } else { "" };
            Err(Error::new(format!("strength {strength} is more than the model's {units}{note}"))
                .fix("lower --strength"))
        }
    }
}

fn submodel_order(submodel: &Submodel, strength: usize) -> Result<usize> {
    let count = submodel.parameters.len();
    match submodel.order {
        Some(order) if order > count => {
            let count = counted(count, "parameter");
            Err(Error::new(format!(
                "expected an order of at most the sub-model's {count}, found {order}"
            ))
            .at_line(submodel.line))
        }
        order => Ok(order.unwrap_or(strength.min(count))),
    }
}
