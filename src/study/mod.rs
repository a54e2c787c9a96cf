//! Questions about a matrix and its suites.

pub mod compare;
pub mod explain;
pub mod json;
pub mod rerun;
pub mod review;
pub mod score;
pub mod statistics;
