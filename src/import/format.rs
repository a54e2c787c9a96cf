//! The names of the input formats.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

/// A kind of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// A table with a row for each test and a column for each requirement
    Matrix,
    /// A table with a row for each hit: a test and a requirement
    Pairs,
    /// A line for each test, with the requirements that it hits
    Lists,
    /// An OR-Library set-cover file
    Scp,
    /// An OR-Library set-cover file in the railway layout, a test on each line
    Rail,
    /// A PACE hitting-set file
    Hgr,
    /// The database or the JSON report of coverage.py
    #[value(alias = "coverage.py", alias = "coverage")]
    CoveragePy,
    /// Stryker's JSON report
    Stryker,
    /// PIT's XML or CSV report
    Pit,
    /// The mutants.out folder of cargo-mutants
    CargoMutants,
    /// Major's kill map
    Major,
    /// GZoltar's matrix.txt
    Gzoltar,
    /// An LCOV tracefile
    Lcov,
    /// The folder of PHPUnit's --coverage-xml
    Phpunit,
    /// Teamscale's testwise coverage
    #[value(alias = "testwise")]
    Teamscale,
    /// The folder of maps that afl-showmap writes
    #[value(alias = "afl")]
    AflShowmap,
}
