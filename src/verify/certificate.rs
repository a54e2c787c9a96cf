//! Weights on requirements, and the lower bound that they prove in integer arithmetic.

use rayon::prelude::*;

use crate::bits::{Id, Mask, Per, RequirementId, TestId};
use crate::matrix::{Matrix, Policy};

/// Any weights prove a bound. A suite hits each requirement at least its demand, so it costs at
/// least Σ demand · weight, plus for each of its tests the cost less the weights that it hits.
/// No choice of tests makes that second sum smaller than taking just those for which it is
/// negative, and the forced ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
    /// A weight of `scale` is worth one cost unit. Never zero.
    pub scale: u64,
    pub weights: Vec<(RequirementId, u64)>,
}

impl Certificate {
    /// The bound in cost units, rounded up. `None` if the weights are too large to add up.
    pub fn bound(
        &self,
        matrix: &Matrix,
        policy: &Policy,
        demand: &Per<RequirementId, u32>,
    ) -> Option<u64> {
        let mut weight_of = Per::filled(0u64, demand.len());
        let mut demanded = 0i128;
        for &(requirement, weight) in &self.weights {
            weight_of[requirement] = weight_of[requirement].checked_add(weight)?;
            demanded =
                demanded.checked_add(i128::from(weight) * i128::from(demand[requirement]))?;
        }
        let weighted = Mask::of(demand.len(), self.weights.iter().map(|&(at, _)| at));
        let share_of = |test: TestId| {
            // Costs are below 2^63, so neither the product nor the difference overflows.
            let cost = i128::from(policy.units(matrix, test)) * i128::from(self.scale);
            let hit = matrix.rows.get(test).within(&weighted);
            let reduced_cost = cost - hit.map(|at| i128::from(weight_of[at])).sum::<i128>();
            if policy.forced.contains(test) { reduced_cost } else { reduced_cost.min(0) }
        };
        let shares = (0..matrix.tests.len())
            .into_par_iter()
            .with_min_len(1024)
            .map(TestId::new)
            .filter(|&test| !policy.forbidden.contains(test))
            .map(|test| Some(share_of(test)))
            .try_reduce(|| 0, i128::checked_add)?;
        let scaled = demanded.checked_add(shares)?.max(0).unsigned_abs();
        scaled.div_ceil(self.scale.into()).try_into().ok()
    }
}
