//! A name as a cell of a CSV file.

use std::borrow::Cow;

use crate::import::table::guard::guarded;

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
