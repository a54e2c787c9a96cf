//! Questions about a matrix and its suites.

pub mod compare;
pub mod explain;
pub mod rerun;
pub mod score;
pub mod statistics;
