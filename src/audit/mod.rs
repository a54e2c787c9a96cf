//! Rechecks a stored suite against an input: its cover and, for a JSON result, all that it claims.
//!
//! Like `verify`, on which it stands, it uses no solver.

mod claims;
pub mod findings;
mod lines;
mod stored;

pub use claims::Optimality;
pub use stored::StoredSuite;

use crate::matrix::Matrix;
use crate::policy::Policy;
use crate::verify::Coverage;

pub struct Audit {
    pub size: usize,
    pub coverage: Coverage,
    pub unknown: Vec<String>,
    /// Each claim of a result that is not true of this input.
    pub false_claims: Vec<String>,
    /// Only for a result whose claims all hold.
    pub optimality: Option<Optimality>,
}

impl Audit {
    pub fn of(matrix: &Matrix, policy: &Policy, stored: &StoredSuite) -> Self {
        let suite = stored.tests(matrix);
        let coverage = Coverage::of(matrix, policy, &suite);
        let size = suite.count();
        let (false_claims, optimality) = match stored {
            StoredSuite::List(..) => (Vec::new(), None),
            StoredSuite::Result(result) => {
                match claims::check(matrix, policy, &coverage, size, result) {
                    Ok(optimality) => (Vec::new(), Some(optimality)),
                    Err(false_claims) => (false_claims, None),
                }
            }
        };
        Self { size, coverage, unknown: stored.unknown(matrix), false_claims, optimality }
    }

    pub fn has_passed(&self) -> bool {
        self.coverage.is_acceptable() && self.false_claims.is_empty()
    }
}
