//! Questions about a matrix and its suites.

pub mod rerun;
