//! Has the independent checker pass a suite and its bound.

use crate::bits::{Mask, TestId};
use crate::error::{Error, Result};
use crate::matrix::Matrix;
use crate::policy::Policy;
use crate::verify::{Certificate, Coverage};

/// What the solvers say. The bound is on the cost, in units, or under a budget on what is covered.
pub struct Claim {
    pub suite: Mask<TestId>,
    pub bound: u64,
    pub certificate: Certificate,
}

/// A claim that the checker has passed, with its bound tightened to the certificate's.
pub struct Checked {
    pub claim: Claim,
    pub coverage: Coverage,
    pub certified_bound: u64,
}

pub fn check(matrix: &Matrix, policy: &Policy, mut claim: Claim) -> Result<Checked> {
    let fault = |what: &str| {
        Error::new(format!("internal error: {what}, so nothing was written"))
            .fix("this is a fault in suitecut; please report it with the input and the options")
    };
    let coverage = Coverage::of(matrix, policy, &claim.suite);
    if !coverage.is_acceptable() {
        return Err(fault("the suite failed its check"));
    }
    let certified_bound = claim
        .certificate
        .bound(matrix, policy, &coverage.demand)
        .ok_or_else(|| fault("the certificate overflows"))?;
    let is_possible = if policy.budget.is_some() {
        claim.bound = claim.bound.min(certified_bound);
        claim.bound >= coverage.covered() as u64
    } else {
        claim.bound = claim.bound.max(certified_bound);
        claim.bound <= coverage.cost
    };
    if !is_possible {
        return Err(fault("the suite is better than its own bound allows"));
    }
    Ok(Checked { claim, coverage, certified_bound })
}
