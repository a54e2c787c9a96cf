//! Makes tests and subjects, one folder for each kind.

pub mod matrix;
