//! Carries the weights of a core back through the simplification that made it.

use super::Scale;
use super::proof::reduced_cost;
use crate::bits::{Per, RequirementId};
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
    for &Witness { test, requirement } in witnesses.iter().rev() {
        let left = reduced_cost(task.rows.get(test), task.cost[test], weights, scale).max(0);
        weights[requirement] = weights[requirement].saturating_add(left as u64);
    }
}
