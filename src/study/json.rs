//! What the JSON of `explain`, `review` and `score` has in common. Nothing in it is cut. A field is
//! never removed, and never changes its meaning.

use std::io::{self, Write};

use serde::Serialize;

use crate::bits::{Id, RequirementId};
use crate::export::json::write_pretty;
use crate::matrix::{Matrix, Names, Status};
use crate::message::Warning;

const FORMAT_VERSION: u32 = 1;

/// Writes the `fields` between the format's version and the warnings.
pub fn write(out: &mut dyn Write, fields: impl Serialize, warnings: &[Warning]) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<'a, T> {
        format_version: u32,
        #[serde(flatten)]
        fields: T,
        warnings: &'a [Warning],
    }

    write_pretty(out, &Document { format_version: FORMAT_VERSION, fields, warnings })
}

pub fn named<I: Id>(names: &Names<I>, ids: impl IntoIterator<Item = I>) -> Vec<&str> {
    ids.into_iter().map(|id| names.get(id)).collect()
}

/// What the input says of one requirement.
#[derive(Serialize)]
pub struct Described<'a> {
    name: &'a str,
    index: usize,
    file: Option<&'a str>,
    line: Option<u32>,
    operator: Option<&'a str>,
    status: Option<&'static str>,
}

impl<'a> Described<'a> {
    pub fn of(matrix: &'a Matrix, at: RequirementId) -> Self {
        let place = matrix.details.place(at).unwrap_or_default();
        Self {
            name: matrix.requirements.get(at),
            index: at.index(),
            file: Some(place.file).filter(|file| !file.is_empty()),
            line: Some(place.line).filter(|&line| line > 0),
            operator: Some(place.operator).filter(|operator| !operator.is_empty()),
            status: matrix.details.status(at).map(Status::name),
        }
    }
}
