//! Reads a suite that was stored as a list of names or as a JSON result.

use std::borrow::Cow;

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::export::json::{FORMAT_VERSION, Number, StoredCertificate, StoredOptions};
use crate::export::list;
use crate::matrix::Matrix;
use crate::reduce::Proof;

pub enum StoredSuite {
    List(String),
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
    pub lower_bound: Number,
    pub optimal: bool,
    pub proof: Proof,
    pub reduction_rate: f64,
    pub certificate: StoredCertificate,
}

impl StoredSuite {
    pub fn parse(text: String) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u32,
        }

        // A test's name may start with a brace too.
        let has_key = ["\"format_version\"", "\"selected\""].iter().any(|key| text.contains(key));
        if !(text.trim_start().starts_with('{') && has_key) {
            return Ok(Self::List(text));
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
            Self::List(_) => StoredOptions::default(),
            Self::Result(result) => result.options.clone(),
        }
    }

    /// Spaces round a typed name do not matter, unless a test is named with them.
    pub fn names<'s>(&'s self, matrix: &Matrix) -> Vec<Cow<'s, str>> {
        let as_meant = |name: Cow<'s, str>| match matrix.tests.find(&*name) {
            Some(_) => name,
            None => name.trim().to_owned().into(),
        };
        match self {
            Self::List(text) => list::names(text).map(as_meant).collect(),
            Self::Result(result) => result.selected.iter().map(Cow::from).collect(),
        }
    }
}
