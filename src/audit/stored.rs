//! Reads a suite that was stored as a list of names or as a JSON result.

use std::borrow::Cow;

use serde::Deserialize;

use crate::bits::ids;
use crate::error::{Error, Result};
use crate::export::json::{FORMAT_VERSION, Number, StoredCertificate, StoredOptions};
use crate::export::list::{self, Listed};
use crate::matrix::Matrix;
use crate::reduce::Proof;
use crate::verify::find_tests;

pub enum StoredSuite {
    List(String, Listed),
    Result(Box<StoredResult>),
}

/// The fields of a result that can be checked.
#[derive(Deserialize)]
pub struct StoredResult {
    pub options: StoredOptions,
    pub tests: usize,
    pub requirements: usize,
    pub covered: usize,
    pub selected: Vec<String>,
    pub size: usize,
    pub cost: Number,
    pub lower_bound: Option<Number>,
    pub budget: Option<Number>,
    pub covered_bound: Option<usize>,
    pub optimal: bool,
    pub proof: Proof,
    pub reduction_rate: f64,
    pub certificate: StoredCertificate,
}

impl StoredSuite {
    /// `listed` says what a list names. A result says that itself.
    pub fn parse(text: String, listed: Listed) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u32,
        }

        // A test's name may start with a brace too.
        let has_key = ["\"format_version\"", "\"selected\""].iter().any(|key| text.contains(key));
        if !(text.trim_start().starts_with('{') && has_key) {
            return Ok(Self::List(text, listed));
        }
        let damaged = |error: serde_json::Error| {
            Error::new(format!("this is not a whole result: {error}"))
                .fix("write it again with suitecut reduce --to json")
        };
        let Versioned { format_version } = serde_json::from_str(&text).map_err(damaged)?;
        if format_version != FORMAT_VERSION {
            return Err(Error::new(format!(
                "this result has format {format_version}, which this version does not know"
            ))
            .fix("upgrade suitecut"));
        }
        serde_json::from_str(&text).map(Self::Result).map_err(damaged)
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
            Self::List(text, Listed::Kept) => typed_names(text, matrix).collect(),
            Self::List(text, Listed::Dropped) => {
                let (dropped, _) = find_tests(matrix, typed_names(text, matrix));
                let kept = ids(matrix.tests.len()).filter(|&test| !dropped.contains(test));
                kept.map(|test| matrix.tests.get(test).into()).collect()
            }
            Self::Result(result) => result.selected.iter().map(Cow::from).collect(),
        }
    }

    /// The stored names that no test of the input has.
    pub fn unknown(&self, matrix: &Matrix) -> Vec<String> {
        match self {
            Self::List(text, _) => find_tests(matrix, typed_names(text, matrix)).1,
            Self::Result(result) => find_tests(matrix, &result.selected).1,
        }
    }
}

/// Spaces round a typed name do not matter, unless a test is named with them.
fn typed_names<'s>(text: &'s str, matrix: &Matrix) -> impl Iterator<Item = Cow<'s, str>> {
    list::names(text).map(|name| match matrix.tests.find(&*name) {
        Some(_) => name,
        None => name.trim().to_owned().into(),
    })
}
