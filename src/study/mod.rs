//! Questions about a matrix and its suites.

pub mod explain;
pub mod rerun;
pub mod score;
