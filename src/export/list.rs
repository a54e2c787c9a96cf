//! The list format: one name a line.
//!
//! A name with a line break in it is written as a JSON string, so that a list always reads back.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::message::{Warning, counted};

/// Which tests a list or a selection names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listed {
    Kept,
    Dropped,
}

pub fn write(out: &mut dyn Write, names: &[&str]) -> io::Result<()> {
    names.iter().try_for_each(|name| writeln!(out, "{}", line_of(name)))
}

pub fn warning(names: &[&str]) -> Option<Warning> {
    let quoted = names.iter().filter(|name| needs_quotes(name)).count();
    (quoted > 0).then(|| {
        let count = counted(quoted, "name");
        let message =
            format!("{count} would not fit on a line, so the list has them as JSON strings");
        Warning::new("quoted-name", message)
    })
}

pub fn line_of(name: &str) -> Cow<'_, str> {
    if needs_quotes(name) { serde_json::Value::from(name).to_string().into() } else { name.into() }
}

/// The names in a list. Blank lines are none.
pub fn names(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let lines = raw_lines(text).filter(|line| !line.trim().is_empty());
    lines.map(name_on)
}

/// The name on each line, blank ones too, so that a position gives a line's number.
pub fn lines(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    raw_lines(text).map(name_on)
}

fn raw_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

fn name_on(line: &str) -> Cow<'_, str> {
    unquoted(line).map_or(line.into(), Cow::Owned)
}

/// A name that looks like a quoted one needs quotes as well, and so does one whose start would be
/// taken for the file's byte order mark.
fn needs_quotes(name: &str) -> bool {
    let is_lost = name.trim().is_empty() || name.starts_with('\u{feff}');
    name.contains(['\n', '\r']) || is_lost || unquoted(name).is_some()
}

fn unquoted(line: &str) -> Option<String> {
    let name: String = line.starts_with('"').then(|| serde_json::from_str(line).ok())??;
    needs_quotes(&name).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_reads_back_from_one_line() {
        let all = ["plain", "\"quoted\"", "a\nb", "a\r", r#""a\nb""#, r"a\nb", " "];
        let mut text = Vec::new();
        write(&mut text, &all).unwrap();
        let text = String::from_utf8(text).unwrap();
        assert!(text.starts_with("plain\n\"quoted\"\n\"a\\nb\"\n"));
        assert!(names(&text).eq(all));
    }
}
