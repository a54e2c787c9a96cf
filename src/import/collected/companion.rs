//! The file that `collect` writes beside its matrix. A field is never removed or changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::memory::Memory;
use super::project::Project;
use super::runs::Runs;
use super::state::State;
use crate::error::{Error, Result};
use crate::import::source::Source;
use crate::import::{ReadOptions, gzip};
use crate::matrix::{CargoRun, Kills, Watched};
use crate::versioned;

const FORMAT_VERSION: u32 = 2;

#[derive(Deserialize, Serialize)]
pub struct Companion {
    format_version: u32,
    version: String,
    pub kills: Kills,
    /// Branches, mutants and paths.
    pub requirements: usize,
    pub tests: Vec<StoredTest>,
    pub mutants: Vec<StoredMutant>,
    // Format 1 has nothing from here on.
    #[serde(default)]
    pub functions: Vec<Function>,
    #[serde(default)]
    pub columns: Vec<Column>,
    #[serde(default)]
    pub left_out: Vec<LeftOut>,
    pub clock: Option<StoredClock>,
    /// The tests of pytest have neither of these.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cargo: Option<CargoRun>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<NodeRun>,
    /// Only `select` reads it.
    #[serde(skip_deserializing)]
    pub project: Option<Project>,
    /// Only the next confirmation reads it.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub memory: Option<Memory>,
}

/// Of Vitest or Jest, whose tests are named `FILE::TITLE`.
#[derive(Clone, Deserialize, Serialize)]
pub struct NodeRun {
    /// The titles that a name does not spell out, by the tests' positions.
    pub titles: BTreeMap<usize, String>,
    /// How many more tests of its file have a test's title, if any do.
    #[serde(default)]
    pub namesakes: BTreeMap<usize, usize>,
    /// For each file that need not be loaded while they hold, positions among `watched`.
    pub test_files: BTreeMap<String, Runs>,
    pub watched: Vec<Watched>,
}

/// A function, or a statement outside any.
#[derive(Deserialize, Serialize)]
pub struct Function {
    pub file: String,
    pub name: String,
    pub fingerprint: String,
}

/// A requirement. All but its label and line make its identity.
#[derive(Deserialize, Serialize)]
pub struct Column {
    pub label: String,
    /// A position among the functions.
    pub function: usize,
    pub line: u32,
    /// How many of its function's earlier requirements have its kind and change.
    pub position: u32,
    pub kind: String,
    pub change: String,
}

/// The tests that reach a function's code that has no requirements, all by their positions.
#[derive(Deserialize, Serialize)]
pub struct LeftOut {
    pub function: usize,
    pub tests: Vec<usize>,
}

#[derive(Deserialize, Serialize)]
pub struct StoredClock {
    pub fixed_seconds: f64,
    pub processes: usize,
    pub shared: Vec<StoredShared>,
}

#[derive(Deserialize, Serialize)]
pub struct StoredShared {
    pub seconds: f64,
    /// By their positions.
    pub tests: Vec<usize>,
}

#[derive(Deserialize, Serialize)]
pub struct StoredTest {
    pub name: String,
    pub outcome: RunOutcome,
    /// The ones in its row, which tie this file to its matrix.
    pub hits: u32,
    pub keep: Option<Keep>,
    /// Whether it hit nothing but what ran at import.
    pub unmeasured: bool,
    #[serde(default)]
    pub checks_nothing: bool,
    /// The names of the earlier tests that have to run too.
    #[serde(default)]
    pub needs: Vec<String>,
    /// The columns that only threads reached which were running before it began.
    #[serde(default)]
    pub stray: Vec<usize>,
}

/// A test, for a reader that needs no more of it.
#[derive(Deserialize, Serialize)]
pub struct Named {
    pub name: String,
}

#[derive(Deserialize, Serialize)]
pub struct StoredMutant {
    pub label: String,
    pub state: State,
    /// Of a pair, the columns of its two mutants.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parts: Option<[usize; 2]>,
    /// Only of one that no test kills: its line of the source, and the tests that infect it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_line: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub infected: Option<Runs>,
}

/// Of two runs of one test, the later variant counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RunOutcome {
    #[default]
    NotRun,
    Skipped,
    Passed,
    ExpectedFailure,
    Flaky,
    Failed,
}

/// Why a test's row does not tell all that the test checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Keep {
    Subprocess,
    Cache,
    Import,
    Uninstrumented,
    NeedsOthers,
    NotRun,
    /// rustdoc builds each one as it runs it, so none is run.
    DocTest,
    Concurrent,
}

impl Companion {
    pub fn new(kills: Kills, requirements: usize) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            kills,
            requirements,
            tests: Vec::new(),
            mutants: Vec::new(),
            functions: Vec::new(),
            columns: Vec::new(),
            left_out: Vec::new(),
            clock: None,
            cargo: None,
            node: None,
            project: None,
            memory: None,
        }
    }

    /// A matrix that was packed later still has the same one.
    pub fn path_for(matrix: &Path) -> PathBuf {
        let mut name = gzip::unpacked_name(matrix).unwrap_or(matrix.to_owned()).into_os_string();
        name.push(".meta.json");
        name.into()
    }

    /// The whole file, or the fields that `T` has.
    pub fn read<T: DeserializeOwned>(path: &Path, options: &ReadOptions) -> Result<T> {
        // The table may have been saved in another encoding since.
        let options = ReadOptions { encoding: None, ..options.clone() };
        let text = Source::open(path, &options).and_then(Source::into_text)?;
        versioned::parse(&text, "file", FORMAT_VERSION, damaged)
    }
}

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("this file is damaged: {cause}")).fix("collect the matrix again")
}
