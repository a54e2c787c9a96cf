//! The apostrophe that keeps a name plain text in a CSV file, and its removal on reading.

use std::borrow::Cow;

/// A spreadsheet runs a cell that starts with one of these.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
/// In a header these would be read as more than a label.
const KEYWORDS: [&str; 4] = ["cost", "test", "requirement", "mutant"];

/// Apostrophes of the name's own count as guards too, so that removing one is always right.
fn needs_guard(name: &str) -> bool {
    let bare = name.trim_start_matches('\'');
    bare.starts_with(FORMULA_STARTS) || KEYWORDS.iter().any(|word| word.eq_ignore_ascii_case(bare))
}

pub fn guarded(name: &str) -> Cow<'_, str> {
    if needs_guard(name) { format!("'{name}").into() } else { name.into() }
}

pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|name| needs_guard(name)).unwrap_or(cell)
}

/// A name as a table holds it. One that has a NUL, which marks binary data, or spaces round it,
/// which do not count, is a JSON string behind an apostrophe.
pub fn escaped(name: &str) -> Cow<'_, str> {
    match needs_escape(name) {
        true => format!("'{}", serde_json::Value::from(name)).into(),
        false => guarded(name),
    }
}

#[inline]
pub fn unescaped(cell: &str) -> Cow<'_, str> {
    let json = cell.starts_with("'\"").then(|| serde_json::from_str::<String>(&cell[1..]).ok());
    json.flatten()
        .filter(|name| needs_escape(name))
        .map_or_else(|| unguarded(cell).into(), Cow::Owned)
}

fn needs_escape(name: &str) -> bool {
    name.is_empty() || name.contains('\0') || name.trim() != name || name.starts_with("'\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guarded_name_is_no_formula_and_reads_back() {
        for name in ["=1+1", "'=1+1", "''@a", "-x", "+", "Cost", "'cost", "'quoted'", "a=b", ""] {
            assert!(!guarded(name).starts_with(FORMULA_STARTS));
            assert_eq!(unguarded(&guarded(name)), name);
        }
    }
}
