//! Carries the weights of a core back through the simplification that made it.

use super::Scale;
use crate::bits::{Mask, Per, RequirementId};
use crate::problem::Task;
use crate::simplify::Witness;

/// Gives each requirement that made a test essential what that test's cost has left.
///
/// Under demand 1 this loses nothing: any other test that hits the requirement was dropped for
/// one that hits at least its weighted requirements and costs no more. Under larger demands the
/// bound can fall short, though like that of any weights it is true.
pub fn lift(
    task: &Task<'_>,
    witnesses: &[Witness],
    weights: &mut Per<RequirementId, u64>,
    scale: Scale,
) {
    let weighted = weights.entries().filter(|&(_, &weight)| weight > 0);
    let mut weighted = Mask::of(weights.len(), weighted.map(|(at, _)| at));
    for &Witness { test, requirement } in witnesses.iter().rev() {
        let hit = task.rows.get(test).within(&weighted).map(|at| i128::from(weights[at]));
        let left = (scale.cost(task.cost[test]) - hit.sum::<i128>()).max(0);
        weights[requirement] = weights[requirement].saturating_add(left as u64);
        weighted.insert(requirement);
    }
}
