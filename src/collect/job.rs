//! What one run of pytest is asked to do. `python/suitecut/collect/job.py` reads it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// The user's own run, instrumented.
    Record,
    /// Each test instrumented and alone, with no mutant, in a worker forked after collection.
    Isolate,
    /// Each mutant in a worker forked after collection.
    Warm,
    /// Each mutant in a worker forked before the source is imported.
    Cold,
}

pub struct Work<'a> {
    pub mode: Mode,
    /// The file that takes the events.
    pub events: &'a Path,
    pub tests: &'a [JobTest<'a>],
    pub mutants: &'a [JobMutant<'a>],
}

#[derive(Serialize)]
pub struct Job<'a> {
    pub mode: Mode,
    pub sources: &'a [String],
    pub folder: &'a Path,
    pub events: &'a Path,
    pub environment: BTreeMap<&'static str, Option<String>>,
    pub program: u32,
    pub workers: usize,
    pub memory_bytes: u64,
    pub all_killers: bool,
    pub tests: &'a [JobTest<'a>],
    pub mutants: &'a [JobMutant<'a>],
}

#[derive(Serialize)]
pub struct JobTest<'a> {
    pub name: &'a str,
    /// The limits on its time follow from this.
    pub seconds: f64,
    pub is_kept: bool,
}

#[derive(Serialize)]
pub struct JobMutant<'a> {
    pub label: &'a str,
    pub file: &'a str,
    pub path: &'a str,
    /// Those that may infect it, as a [mask](super::events::mask_of) of the job's tests.
    pub tests: String,
}
