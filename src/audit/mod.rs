//! Rechecks a stored suite against an input: its cover and, for a JSON result, all that it claims.
//!
//! Like `verify`, on which it stands, it uses no solver.

mod claims;
mod stored;

pub use claims::Minimality;
pub use stored::StoredSuite;

use crate::matrix::{Matrix, Policy};
use crate::verify::{Coverage, find_tests};

pub struct Audit {
    pub size: usize,
    pub coverage: Coverage,
    pub unknown: Vec<String>,
    /// Each claim of a result that is not true of this input.
    pub false_claims: Vec<String>,
    /// Only for a result whose claims all hold.
    pub minimality: Option<Minimality>,
}

impl Audit {
    pub fn of(matrix: &Matrix, stored: &StoredSuite) -> Self {
        let policy = Policy::plain(matrix, stored.options().reduce.unit_cost);
        let (suite, unknown) = find_tests(matrix, stored.names(matrix));
        let coverage = Coverage::of(matrix, &policy, &suite);
        let size = suite.count();
        let (false_claims, minimality) = match stored {
            StoredSuite::List(_) => (Vec::new(), None),
            StoredSuite::Result(result) => {
                match claims::check(matrix, &policy, &coverage, size, result) {
                    Ok(minimality) => (Vec::new(), Some(minimality)),
                    Err(false_claims) => (false_claims, None),
                }
            }
        };
        Self { size, coverage, unknown, false_claims, minimality }
    }

    pub fn has_passed(&self) -> bool {
        self.coverage.is_complete() && self.false_claims.is_empty()
    }
}
