//! The packing bound: each requirement in turn takes all the weight that its tests can still pay.
//!
//! At unit cost that is a set of requirements of which no test covers two.

use super::Scale;
use super::proof::reduced_cost;
use crate::bits::{Per, RequirementId, TestId};
use crate::problem::Model;

/// Changes `weights` so that their bound is no lower, and so that no test's weights add up to more
/// than its cost, as far as demands above 1 allow. From all zeros it makes a plain packing.
pub fn packing(model: &Model, weights: &mut Per<RequirementId, u64>, scale: Scale) {
    let left = |test| reduced_cost(model.row(test), model.cost[test], weights, scale);
    let mut slack: Per<TestId, i128> = model.tests().map(left).collect();
    // A requirement with few tests uses up little of what the others need.
    let mut order: Vec<RequirementId> = model.requirements().collect();
    order.sort_by_key(|&requirement| model.columns.size(requirement));
    let mut slacks = Vec::new();
    for may_rise in [false, true] {
        for &requirement in &order {
            if !may_rise && weights[requirement] == 0 {
                continue;
            }
            let column = model.column(requirement);
            slacks.clear();
            column.iter().for_each(|test| slacks.push(slack[test]));
            // The bound grows with this weight until as many tests as its demand are used up.
            let best = *slacks.select_nth_unstable(model.demand[requirement] as usize - 1).1;
            let old = i128::from(weights[requirement]);
            let new = (old + best).clamp(0, if may_rise { u64::MAX.into() } else { old });
            if new != old {
                weights[requirement] = new as u64;
                column.iter().for_each(|test| slack[test] -= new - old);
            }
        }
    }
}
