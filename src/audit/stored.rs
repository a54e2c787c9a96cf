//! Reads a suite that was stored as a list of names or as a JSON result.

use std::borrow::Cow;

use serde::Deserialize;

use super::lines::find_listed;
use crate::bits::{Mask, TestId, ids};
use crate::error::{Error, Result};
use crate::export::json::{FORMAT_VERSION, Staying, StoredCertificate, StoredOptions};
use crate::export::json_cost::JsonCost;
use crate::export::list::Listed;
use crate::export::runner::DESELECT;
use crate::matrix::Matrix;
use crate::message::{examples, quoted};
use crate::reduce::{Algorithm, Change, Proof};
use crate::verify::find_tests;
use crate::versioned;

const READ_BACK: &str =
    "give what --to list, json or pytest writes; other formats are not read back";

pub enum StoredSuite {
    List(String, Listed),
    Result(Box<StoredResult>),
}

/// The fields of a result that can be checked.
#[derive(Deserialize)]
pub struct StoredResult {
    pub format_version: u32,
    pub algorithm: Algorithm,
    pub seed: u64,
    pub options: StoredOptions,
    #[serde(default)]
    pub for_change: bool,
    pub tests: usize,
    pub requirements: usize,
    pub covered: usize,
    pub selected: Vec<String>,
    /// Format 1 lacks it.
    pub without_evidence: Option<Vec<Staying>>,
    pub dropped: Option<Vec<String>>,
    pub change: Option<Change>,
    pub uncoverable: Vec<String>,
    pub lost_with_forbidden: Vec<String>,
    pub uncovered: Vec<String>,
    pub size: usize,
    pub cost: JsonCost,
    pub shared_cost: Option<JsonCost>,
    pub lower_bound: Option<JsonCost>,
    pub budget: Option<JsonCost>,
    pub covered_bound: Option<usize>,
    pub optimal: bool,
    pub proof: Proof,
    pub reduction_rate: f64,
    pub certificate: StoredCertificate,
}

impl StoredSuite {
    /// `listed` says what a list names. A result says that itself.
    pub fn parse(text: String, listed: Listed) -> Result<Self> {
        // A test's name may start with a brace too.
        let has_key = ["\"format_version\"", "\"selected\""].iter().any(|key| text.contains(key));
        if !(text.trim_start().starts_with('{') && has_key) {
            return Ok(Self::List(text, listed));
        }
        let damaged = |error: serde_json::Error| {
            Error::new(format!("this is not a whole result: {error}"))
                .fix("write it again with suitecut reduce --to json")
        };
        let mut result: Box<StoredResult> =
            versioned::parse(&text, "result", FORMAT_VERSION, damaged)?;
        result.options.reduce.constraints.is_of_format_1 = result.format_version == 1;
        Ok(Self::Result(result))
    }

    pub fn options(&self) -> StoredOptions {
        match self {
            Self::List(..) => StoredOptions::default(),
            Self::Result(result) => result.options.clone(),
        }
    }

    /// The names of the kept tests. A test that a list of dropped ones lacks is kept.
    pub fn names<'s>(&'s self, matrix: &'s Matrix) -> Vec<Cow<'s, str>> {
        match self {
            Self::List(text, Listed::Kept) => {
                let (kept, unknown) = find_listed(text, Listed::Kept, matrix);
                let known = kept.iter().map(|test| matrix.tests.get(test).into());
                known.chain(unknown.into_iter().map(Cow::from)).collect()
            }
            Self::List(text, Listed::Dropped) => {
                let (dropped, _) = find_listed(text, Listed::Dropped, matrix);
                let kept = ids(matrix.tests.len()).filter(|&test| !dropped.contains(test));
                kept.map(|test| matrix.tests.get(test).into()).collect()
            }
            Self::Result(result) => result.selected.iter().map(Cow::from).collect(),
        }
    }

    /// The kept tests that the input has.
    pub fn tests(&self, matrix: &Matrix) -> Mask<TestId> {
        find_tests(matrix, self.names(matrix)).0
    }

    /// The stored names that no test of the input has.
    pub fn unknown(&self, matrix: &Matrix) -> Vec<String> {
        self.find(matrix).1
    }

    /// Some unknown names are usual, since tests come and go. If all are unknown, they are spelled
    /// differently or this is another kind of file.
    pub fn check_known(&self, matrix: &Matrix) -> Result<()> {
        let (known, unknown) = self.find(matrix);
        // A script may have a name or two on lines of their own.
        if known.count() > 0 && unknown.first().is_some_and(|line| line.starts_with("#!/")) {
            return Err(Error::new("this is a script, not a list of tests").fix(READ_BACK));
        }
        if known.count() > 0 || unknown.is_empty() {
            return Ok(());
        }
        let fault = format!("no name here is a test of the input: {}", examples(&unknown));
        let like = |name| format!("its tests have names like {}", quoted(name));
        let error = matrix.tests().take(1).map(like).fold(Error::new(fault), Error::fix);
        Err(match self {
            Self::List(_, Listed::Kept) if unknown[0].starts_with(DESELECT) => {
                error.fix("these are dropped tests, for --dropped or --previous-dropped")
            }
            Self::List(..) => error.fix(READ_BACK),
            Self::Result(_) => error,
        })
    }

    /// A misread list of dropped tests would leave the whole suite, which passes any check. One of
    /// kept tests fails by itself.
    pub fn check_dropped(&self, matrix: &Matrix) -> Result<()> {
        match self {
            Self::List(_, Listed::Dropped) => self.check_known(matrix),
            _ => Ok(()),
        }
    }

    /// The tests that are named, and the names that no test has.
    fn find(&self, matrix: &Matrix) -> (Mask<TestId>, Vec<String>) {
        match self {
            Self::List(text, listed) => find_listed(text, *listed, matrix),
            Self::Result(result) => find_tests(matrix, &result.selected),
        }
    }
}
