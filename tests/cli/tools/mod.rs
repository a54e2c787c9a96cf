//! The reports of mutation and coverage tools.

pub mod cargo_mutants;
mod coverage_py;
mod gzoltar;
mod lcov;
mod major;
pub mod pit;
mod stryker;
