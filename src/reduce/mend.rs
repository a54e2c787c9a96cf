//! The fewest tests to add to a suite that loses something.

use super::{Options, Watch, reduce_under};
use crate::bits::{Mask, TestId};
use crate::error::Result;
use crate::matrix::Matrix;
use crate::policy::Policy;

pub struct Mending {
    /// In input order.
    pub added: Vec<TestId>,
    /// Whether it is proven that no fewer would do.
    pub is_fewest: bool,
}

/// With the added tests the suite meets every demand of the policy, whatever its budget.
pub fn mend(matrix: &Matrix, policy: &Policy, suite: &Mask<TestId>) -> Result<Mending> {
    let mut around = Policy { unit_cost: true, budget: None, ..policy.clone() };
    let allowed = suite.iter().filter(|&test| !policy.forbidden.contains(test));
    allowed.for_each(|test| around.forced.insert(test));
    policy.complete(&mut around.forced);
    let outcome = reduce_under(matrix, &around, &Options::default(), &Watch::NONE)?;
    let added = outcome.kept.iter().copied().filter(|&test| !suite.contains(test));
    Ok(Mending { added: added.collect(), is_fewest: outcome.is_optimal() })
}
