//! The file that `collect` writes beside its matrix. A field is never removed or changed.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::import::gzip;
use crate::matrix::Kills;
use crate::message::{Warning, counted, examples};
use crate::versioned;

const FORMAT_VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
pub struct Companion {
    format_version: u32,
    version: String,
    pub kills: Kills,
    /// Branches and mutants.
    pub requirements: usize,
    pub tests: Vec<StoredTest>,
    pub mutants: Vec<StoredMutant>,
}

#[derive(Deserialize, Serialize)]
pub struct StoredTest {
    pub name: String,
    pub outcome: Outcome,
    /// The ones in its row, which tie this file to its matrix.
    pub hits: u32,
    pub keep: Option<Keep>,
    /// Whether it hit nothing but what ran at import.
    pub unmeasured: bool,
}

#[derive(Deserialize, Serialize)]
pub struct StoredMutant {
    pub label: String,
    pub state: State,
}

/// Of two runs of one test, the later variant counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    #[default]
    NotRun,
    Skipped,
    Passed,
    Failed,
}

/// Why a test's row does not tell all that the test checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Keep {
    Subprocess,
    Cache,
    Import,
    NeedsOthers,
    NotRun,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    NotInfected,
    Unknown,
    Infected,
    Survived,
    Killed,
    TimedOut,
    Crashed,
}

impl Companion {
    pub fn new(
        kills: Kills,
        requirements: usize,
        tests: Vec<StoredTest>,
        mutants: Vec<StoredMutant>,
    ) -> Self {
        let version = env!("CARGO_PKG_VERSION").to_owned();
        Self { format_version: FORMAT_VERSION, version, kills, requirements, tests, mutants }
    }

    /// A matrix that was packed later still has the same one.
    pub fn path_for(matrix: &Path) -> PathBuf {
        let mut name = gzip::unpacked_name(matrix).unwrap_or(matrix.to_owned()).into_os_string();
        name.push(".meta.json");
        name.into()
    }

    pub fn parse(text: &str) -> Result<Self> {
        let damaged = |error| {
            Error::new(format!("this file is damaged: {error}")).fix("collect the matrix again")
        };
        versioned::parse(text, "file", FORMAT_VERSION, damaged)
    }

    /// A warning for each reason that some test is always kept for.
    pub fn kept_tests(&self) -> impl Iterator<Item = Warning> {
        let reasons = [
            (Keep::Subprocess, "started a subprocess, in which nothing is measured"),
            (
                Keep::Cache,
                "used a cache that an earlier test had filled (--confirm measures these)",
            ),
            (
                Keep::Import,
                "set off an import that later tests may rely on (--confirm measures these)",
            ),
            (Keep::NeedsOthers, "failed when run alone, and so killed nothing"),
            (Keep::NotRun, "never ran"),
        ];
        reasons.into_iter().filter_map(|(reason, why)| {
            let tests = self.tests.iter().filter(|test| test.keep == Some(reason));
            let names: Vec<&str> = tests.map(|test| test.name.as_str()).collect();
            let message = format!(
                "reduce keeps {} that {why}: {}",
                counted(names.len(), "test"),
                examples(&names)
            );
            (!names.is_empty()).then(|| Warning::new("kept-tests", message))
        })
    }
}
