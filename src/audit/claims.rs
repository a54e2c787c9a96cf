//! Checks each figure of a stored result, its certificate above all.

use std::cmp::Ordering;
use std::fmt::Display;

use super::stored::StoredResult;
use crate::bits::{Id, RequirementId};
use crate::export::json::StoredCertificate;
use crate::matrix::{Cost, Matrix};
use crate::message::quoted;
use crate::policy::Policy;
use crate::reduce::Proof;
use crate::verify::{Certificate, Coverage};

/// How far a result's bound could be confirmed. The figures are costs or, under a budget, counts
/// of covered requirements.
pub struct Optimality {
    pub reached: Cost,
    /// What the certificate proves.
    pub certified: Cost,
    /// What the result claims. Anything beyond `certified` rests on its search.
    pub claimed: Cost,
}

/// Fails with every claim that is false.
pub fn check(
    matrix: &Matrix,
    policy: &Policy,
    coverage: &Coverage,
    size: usize,
    result: &StoredResult,
) -> Result<Optimality, Vec<String>> {
    let cost = policy.unit(matrix).times(coverage.cost);
    let mut faults = figure_faults(matrix, coverage, size, result);
    faults.extend(differs("cost", result.cost.0, cost));
    let shown = |budget: Option<Cost>| budget.map_or("none".to_owned(), |cost| cost.to_string());
    faults.extend(differs("budget", shown(result.budget.map(|n| n.0)), shown(policy.budget)));
    let count = |count: usize| Cost::from(count as u64);
    // `better` is how a bound compares with a suite that does not reach it.
    let (field, reached, claimed, better) =
        match (policy.budget, result.lower_bound, result.covered_bound) {
            (None, Some(bound), None) => ("lower_bound", cost, bound.0, Ordering::Less),
            (Some(_), None, Some(bound)) => {
                ("covered_bound", count(coverage.covered()), count(bound), Ordering::Greater)
            }
            _ => {
                faults.push(
                    "a result has a covered_bound with a budget, and else a lower_bound".into(),
                );
                return Err(faults);
            }
        };
    faults.extend(differs("optimal", result.optimal, claimed == reached));
    if reached.cmp(&claimed) == better {
        faults.push(format!("{field} is {claimed}, which the suite's own {reached} beats"));
    }
    let certified =
        certified_bound(matrix, policy, coverage, &result.certificate).unwrap_or_else(|fault| {
            faults.push(fault);
            result.certificate.bound.0
        });
    faults.extend(differs("the certificate's bound", result.certificate.bound.0, certified));
    if claimed.cmp(&certified) == better {
        faults.push(format!("{field} is {claimed}, weaker than the certificate's {certified}"));
    }
    if result.proof != Proof::of(reached, claimed, certified) {
        let proof = format!("{:?}", result.proof).to_lowercase();
        faults.push(format!(
            "proof is {proof}, but the weights prove {certified} for a suite with {reached}"
        ));
    }
    if faults.is_empty() { Ok(Optimality { reached, certified, claimed }) } else { Err(faults) }
}

fn figure_faults(
    matrix: &Matrix,
    coverage: &Coverage,
    size: usize,
    result: &StoredResult,
) -> Vec<String> {
    let rate = (matrix.tests.len() - size) as f64 / matrix.tests.len().max(1) as f64;
    let faults = [
        differs("tests", result.tests, matrix.tests.len()),
        differs("requirements", result.requirements, coverage.coverable),
        differs("covered", result.covered, coverage.covered()),
        differs("size", result.size, size),
        differs("the length of selected", result.selected.len(), size),
        ((result.reduction_rate - rate).abs() > 1e-9).then(|| {
            format!(
                "reduction_rate is {} in the result, but {rate} on this input",
                result.reduction_rate
            )
        }),
    ];
    faults.into_iter().flatten().collect()
}

fn differs<T: PartialEq + Display>(field: &str, stated: T, found: T) -> Option<String> {
    (stated != found)
        .then(|| format!("{field} is {stated} in the result, but {found} on this input"))
}

fn certified_bound(
    matrix: &Matrix,
    policy: &Policy,
    coverage: &Coverage,
    stored: &StoredCertificate,
) -> Result<Cost, String> {
    let unit = policy.unit(matrix);
    if let Some(fault) = differs("the certificate's unit", stored.unit.0, unit) {
        return Err(fault);
    }
    if stored.scale == 0 {
        return Err("the certificate's scale is 0".to_owned());
    }
    let mut weights = Vec::new();
    for weight in &stored.weights {
        let at =
            (weight.index < matrix.requirements.len()).then(|| RequirementId::new(weight.index));
        let at = at.filter(|&at| matrix.requirements.get(at) == weight.requirement).ok_or_else(
            || {
                let (name, index) = (quoted(&weight.requirement), weight.index);
                format!(
                    "the certificate weighs {name}, which is not requirement {index} of this input"
                )
            },
        )?;
        weights.push((at, weight.weight));
    }
    let bound =
        Certificate { scale: stored.scale, weights }.bound(matrix, policy, &coverage.demand);
    bound
        .map(|bound| if policy.budget.is_some() { bound.into() } else { unit.times(bound) })
        .ok_or_else(|| "the certificate's weights overflow".to_owned())
}
