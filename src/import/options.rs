//! What a caller can say about an input.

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
    /// An OR-Library set-cover file
    Scp,
    /// A PACE hitting-set file
    Hgr,
}

/// The options of [`read`](crate::read). Start from the default and set fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// `None` recognises the format by its content.
    pub from: Option<Format>,
    /// The table's first row is data.
    pub no_header: bool,
}
