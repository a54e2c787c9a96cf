//! A name as a cell of a CSV file.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::import::table::guard::{guarded, unguarded};
use crate::message::quoted;

/// Quotes a name that holds any separator: a spreadsheet set to another one than the comma would
/// split the name there, and could take the second half for a formula.
pub fn cell(name: &str) -> Cow<'_, str> {
    let name = guarded(name);
    if name.contains([',', ';', '\t', '|', '"', '\n', '\r']) {
        format!("\"{}\"", name.replace('"', "\"\"")).into()
    } else {
        name
    }
}

/// Spaces round a cell do not count. Tests that differ only in those would be read back as one test
/// with the hits of both.
pub fn check_distinct<'a>(tests: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut read_back = FxHashMap::default();
    for name in tests {
        let read = unguarded(guarded(name).trim()).to_owned();
        let cause = if read.is_empty() {
            format!("the test {} has a blank name", quoted(name))
        } else if let Some(other) = read_back.insert(read, name) {
            format!("the tests {} and {} differ only in spaces", quoted(other), quoted(name))
        } else {
            continue;
        };
        return Err(Error::new(format!("{cause}, which a CSV table cannot hold"))
            .fix("rename the test, or choose another format with --to"));
    }
    Ok(())
}
