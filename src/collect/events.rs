//! What the Python side reports: one JSON object a line.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::import::collected::{Outcome, State};

/// For each file, the masks of what was hit and of what was infected for certain.
pub type Hits = BTreeMap<String, (String, String)>;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    /// pytest has started, other than as a worker of pytest-xdist.
    Session(serde::de::IgnoredAny),
    /// A module of the source that was imported before the plugin.
    Early(String),
    Module(Module),
    /// A file that could not be instrumented.
    Unmeasured(String),
    /// A collector that failed.
    Uncollected(String),
    Collected(Vec<String>),
    /// What ran before the first test.
    Import(Hits),
    Test(TestRun),
    /// What the teardown of a fixture hit, and the tests that used it.
    Shared {
        tests: Vec<String>,
        hits: Hits,
    },
    End {
        imported: Vec<String>,
        fingerprint: String,
    },
    Alone {
        name: String,
        passed: bool,
    },
    Verdict(Verdict),
    Fault(String),
}

#[derive(Deserialize)]
pub struct Module {
    pub file: String,
    pub path: String,
    pub labels: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TestRun {
    pub name: String,
    pub outcome: Outcome,
    pub seconds: f64,
    pub has_subprocess: bool,
    /// Whether a cache that an earlier test filled has served it.
    pub is_cached: bool,
    pub hits: Hits,
    /// Those of its hits that came from importing a module.
    pub late_import: Hits,
}

#[derive(Deserialize, Serialize)]
pub struct Verdict {
    pub label: String,
    pub fate: State,
    pub killers: Vec<String>,
}

/// A line that a killed process left unfinished is no event.
pub fn read(path: &Path) -> Result<Vec<Event>> {
    let bytes = std::fs::read(path).map_err(|error| Error::from(error).in_file(path.display()))?;
    let lines = bytes.split(|&byte| byte == b'\n');
    Ok(lines.filter_map(|line| serde_json::from_slice(line).ok()).collect())
}

/// The positions of the ones in a hexadecimal number, from the lowest.
pub fn ones(mask: &str) -> impl Iterator<Item = usize> {
    mask.chars().rev().enumerate().flat_map(|(place, digit)| {
        let bits = digit.to_digit(16).unwrap_or(0);
        crate::bits::words::ones_of(bits.into()).map(move |bit| 4 * place + bit)
    })
}

pub fn mask_of(ones: impl Iterator<Item = usize>, count: usize) -> String {
    let mut digits = vec![0; count / 4 + 1];
    ones.for_each(|one| digits[one / 4] |= 1 << (one % 4));
    digits.into_iter().rev().filter_map(|digit| char::from_digit(digit, 16)).collect()
}
