//! The counting bound: no test covers requirements at less than the best price for a hit.

use super::Scale;
use crate::problem::Model;

/// The highest weight that all requirements can have at once with no test's cost exceeded, and
/// what it proves, scaled. Only the sizes of the rows are read.
pub fn even_weight(model: &Model, scale: Scale) -> (u64, i128) {
    let price = |test| scale.cost(model.cost[test]).checked_div(model.rows.size(test).into());
    let lowest = model.tests().filter_map(price).min().unwrap_or(0);
    let weight = u64::try_from(lowest).unwrap_or(u64::MAX);
    let demanded: i128 = model.demand.iter().map(|&demand| i128::from(demand)).sum();
    (weight, i128::from(weight) * demanded)
}
