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

/// Which cells of pairs hold several names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Split {
    /// Those of the tests
    Tests,
    /// Those of the requirements
    Requirements,
    /// Those of both
    Both,
    /// Each cell is one name
    None,
}

/// What stands before the decimals of a cost. The other mark stands between thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DecimalMark {
    /// 1,200.5
    Point,
    /// 1.200,5
    Comma,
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

/// Where in an input the costs come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CostFrom {
    /// The durations that the report has recorded, or a table's column of times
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
    /// `None` goes by the table's headings and names.
    pub tests_in: Option<TestsIn>,
    /// The one value that is a hit in a table. Every other cell is then a miss.
    pub hit: Option<String>,
    /// The labels of a table's columns to leave out.
    pub skip_columns: Vec<String>,
    /// The names of a table's rows to leave out.
    pub skip_rows: Vec<String>,
    /// The columns that together name a test, by label or by number from 1.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub test_columns: Vec<String>,
    /// The same for a requirement.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub requirement_columns: Vec<String>,
    /// `None` splits cells where the table shows that they are lists.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub split: Option<Split>,
    /// In pairs, an empty cell in the first column of names repeats the one above.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fill_down: bool,
    /// `None` goes by the costs themselves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal_mark: Option<DecimalMark>,
    /// The sheet of a workbook. `None` is the only one that could be the table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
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
    /// For another run than the one that the costs belong to.
    pub(crate) fn without_costs(&self) -> Self {
        Self { costs: None, more_costs: Vec::new(), cost: None, ..self.clone() }
    }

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
