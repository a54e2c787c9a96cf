//! A name as a cell of a CSV file.

use std::borrow::Cow;

use crate::import::table::guard::{escaped, guarded};

pub fn cell(text: &str) -> Cow<'_, str> {
    in_quotes(guarded(text))
}

/// The table reader gets every character of it back.
pub fn name_cell(name: &str) -> Cow<'_, str> {
    in_quotes(escaped(name))
}

/// Quotes a name that holds any separator: a spreadsheet set to another one than the comma would
/// split the name there, and could take the second half for a formula.
fn in_quotes(name: Cow<'_, str>) -> Cow<'_, str> {
    if name.contains([',', ';', '\t', '|', '"', '\n', '\r']) {
        format!("\"{}\"", name.replace('"', "\"\"")).into()
    } else {
        name
    }
}
