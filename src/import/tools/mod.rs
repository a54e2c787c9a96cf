//! The reports of mutation and coverage tools.
//!
//! A requirement's label is made of its place and its change, never of the report's own ids:
//! shards of one run are united by it.

pub mod afl;
pub mod cargo_mutants;
pub mod coverage_py;
pub mod gzoltar;
pub mod java;
mod json;
pub mod lcov;
pub mod major;
pub mod phpunit;
pub mod pit;
pub mod stryker;
pub mod teamscale;
mod test_code;
