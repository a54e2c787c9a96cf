//! Checks each figure of a stored result, its certificate above all.

use std::fmt::Display;

use super::stored::StoredResult;
use crate::bits::{Id, RequirementId};
use crate::export::json::StoredCertificate;
use crate::matrix::{Cost, Matrix, Policy};
use crate::message::quoted;
use crate::reduce::Proof;
use crate::verify::{Certificate, Coverage};

/// How far a result's bound could be confirmed.
pub struct Minimality {
    pub cost: Cost,
    /// What the certificate proves.
    pub certified: Cost,
    /// What the result claims. Anything above `certified` rests on its search.
    pub claimed: Cost,
}

/// Fails with every claim that is false.
pub fn check(
    matrix: &Matrix,
    policy: &Policy,
    coverage: &Coverage,
    size: usize,
    result: &StoredResult,
) -> Result<Minimality, Vec<String>> {
    let (cost, claimed) = (policy.unit(matrix).times(coverage.cost), result.lower_bound.0);
    let rate = (matrix.tests.len() - size) as f64 / matrix.tests.len().max(1) as f64;
    let mut faults: Vec<String> = [
        differs("tests", result.tests, matrix.tests.len()),
        differs("requirements", result.requirements, coverage.coverable),
        differs("covered", result.covered, coverage.coverable - coverage.lost.len()),
        differs("size", result.size, size),
        differs("the length of selected", result.selected.len(), size),
        differs("cost", result.cost.0, cost),
        ((result.reduction_rate - rate).abs() > 1e-9).then(|| {
            format!(
                "reduction_rate is {} in the result, but {rate} on this input",
                result.reduction_rate
            )
        }),
        differs("optimal", result.optimal, claimed == cost),
        (claimed > cost).then(|| format!("lower_bound is {claimed}, above the suite's own cost")),
    ]
    .into_iter()
    .flatten()
    .collect();
    let certified =
        certified_bound(matrix, policy, coverage, &result.certificate).unwrap_or_else(|fault| {
            faults.push(fault);
            result.certificate.bound.0
        });
    faults.extend(differs("the certificate's bound", result.certificate.bound.0, certified));
    if claimed < certified {
        faults.push(format!("lower_bound is {claimed}, below the certificate's {certified}"));
    }
    if result.proof != Proof::of(cost, claimed, certified) {
        let proof = format!("{:?}", result.proof).to_lowercase();
        faults.push(format!(
            "proof is {proof}, but the weights prove {certified} for a cost of {cost}"
        ));
    }
    if faults.is_empty() { Ok(Minimality { cost, certified, claimed }) } else { Err(faults) }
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
        .map(|bound| unit.times(bound))
        .ok_or_else(|| "the certificate's weights overflow".to_owned())
}
