//! Makes the certificate, and has the independent checker pass suite and bound.

use num_integer::Integer;

use super::core::Core;
use crate::bits::{Mask, Per, TestId};
use crate::bound::lift;
use crate::error::{Error, Result};
use crate::matrix::{Matrix, Policy};
use crate::search::Standing;
use crate::verify::{Certificate, Coverage};

/// A result that the checker has passed. Bounds are in cost units.
pub struct Checked {
    pub suite: Mask<TestId>,
    pub coverage: Coverage,
    pub certificate: Certificate,
    pub certified_bound: u64,
    pub lower_bound: u64,
}

pub fn check(
    matrix: &Matrix,
    policy: &Policy,
    core: &Core,
    standings: &[Standing],
    suite: Vec<TestId>,
) -> Result<Checked> {
    let fault = |what: &str| {
        Error::new(format!("internal error: {what}, so nothing was written"))
            .fix("this is a fault in suitecut; please report it with the input and the options")
    };
    let suite = Mask::of(matrix.tests.len(), suite);
    let coverage = Coverage::of(matrix, policy, &suite);
    if !coverage.is_complete() {
        return Err(fault("the suite failed its check"));
    }
    let certificate = certificate(core, standings);
    let certified_bound = certificate
        .bound(matrix, policy, &coverage.demand)
        .ok_or_else(|| fault("the certificate overflows"))?;
    let lower_bound = core.bound(standings).max(certified_bound);
    if lower_bound > coverage.cost {
        return Err(fault("the lower bound is above the suite's cost"));
    }
    Ok(Checked { suite, coverage, certificate, certified_bound, lower_bound })
}

fn certificate(core: &Core, standings: &[Standing]) -> Certificate {
    let mut weights = Per::filled(0, core.root.model.requirement_count());
    for (part, standing) in core.parts.iter().zip(standings) {
        for (requirement, &weight) in standing.weights.entries() {
            weights[part.outer_requirement[requirement]] = weight;
        }
    }
    lift(&core.root.model, &core.witnesses, &mut weights, core.scale);
    let divisor = weights.iter().fold(core.scale.0, |divisor, weight| weight.gcd(&divisor));
    let weighted = weights.entries().filter(|&(_, &weight)| weight > 0);
    Certificate {
        scale: core.scale.0 / divisor,
        weights: weighted.map(|(at, w)| (core.root.outer_requirement[at], w / divisor)).collect(),
    }
}
