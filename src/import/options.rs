//! What a caller can say about an input.

use std::path::PathBuf;

use clap::ValueEnum;
use encoding_rs::{Encoding, UTF_8};
use serde::{Deserialize, Serialize};

use super::Format;
use super::opened::Opened;
use crate::error::{Error, Result};
use crate::message::quoted;

/// Which way a table lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TestsIn {
    /// Each row is a test
    Rows,
    /// Each column is a test
    Columns,
}

/// What counts as a requirement in a tool's report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Criterion {
    /// Each line of code
    Line,
    /// Each branch
    Branch,
    /// Each function
    Function,
    /// Each mutant
    Mutant,
}

/// Where in a report the costs come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CostFrom {
    /// The durations that the report has recorded
    Time,
}

/// The options of [`read`](crate::read). Start from the default and set fields.
///
/// ```
/// let mut options = suitecut::ReadOptions::default();
/// options.hit = Some("KILLED".into());
/// let csv = "test,m1,m2\nt1,KILLED,TIMED_OUT\n";
/// let matrix = suitecut::read_from(csv.as_bytes(), &options)?;
/// assert_eq!(suitecut::verify(&matrix, ["t1"]).requirements, 1);
/// # Ok::<(), suitecut::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// `None` recognises the format by its content.
    pub from: Option<Format>,
    /// A label such as `windows-1252`. `None` is UTF-8, or what a byte-order mark says.
    pub encoding: Option<String>,
    /// The table's first row is data.
    pub no_header: bool,
    /// `None` goes by the table's corner cell.
    pub tests_in: Option<TestsIn>,
    /// The one value that is a hit in a table. Every other cell is then a miss.
    pub hit: Option<String>,
    /// The labels of a table's columns to leave out.
    pub skip_columns: Vec<String>,
    /// The names of a table's rows to leave out.
    pub skip_rows: Vec<String>,
    /// `None` is the finest that a report has.
    pub criterion: Option<Criterion>,
    /// The places whose requirements are left out: a path or a glob, and perhaps `:FROM-TO`.
    pub exclude: Vec<String>,
    /// Several inputs are parts of one run, so their equal requirements are one.
    pub shards: bool,
    /// A `test,seconds` CSV, a JUnit XML file or a folder of such XML files, for the costs.
    pub costs: Option<PathBuf>,
    /// Further ones, which are read together with `costs`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub more_costs: Vec<PathBuf>,
    /// Takes the costs from the input itself.
    pub cost: Option<CostFrom>,
    #[serde(skip)]
    pub(crate) opened: Opened,
}

impl ReadOptions {
    /// `None` for UTF-8 too, which needs no decoder.
    pub(super) fn encoding(&self) -> Result<Option<&'static Encoding>> {
        let Some(label) = &self.encoding else { return Ok(None) };
        let encoding = Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            Error::new(format!("there is no encoding {}", quoted(label)))
                .fix("--encoding takes a label such as windows-1252, latin1, utf-16le or shift_jis")
        })?;
        Ok(Some(encoding).filter(|&encoding| encoding != UTF_8))
    }
}
