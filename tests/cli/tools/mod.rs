//! The reports of mutation and coverage tools.

mod afl;
pub mod cargo_mutants;
mod coverage_py;
mod gzoltar;
mod lcov;
mod major;
mod phpunit;
pub mod pit;
mod stryker;
mod teamscale;
