//! What the text of one cell means.

use std::borrow::Cow;

use super::advice::{Advise, flag};
use super::guard;
use crate::error::{Error, Result};
use crate::message::quoted;

const HITS: [&str; 4] = ["true", "yes", "x", "killed"];
const MISSES: [&str; 5] = ["", "false", "no", "-", "survived"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Miss,
    Hit,
    /// A hit, written as a positive number other than 1.
    Count,
}

impl Cell {
    #[inline]
    pub fn of(field: &[u8]) -> Option<Self> {
        match field {
            b"0" | b"" | b"0.0" => Some(Self::Miss),
            b"1" | b"1.0" => Some(Self::Hit),
            _ => Self::spelled_out(field),
        }
    }

    fn spelled_out(field: &[u8]) -> Option<Self> {
        let text = str::from_utf8(field).ok()?.trim();
        let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        if is_among(&MISSES) {
            return Some(Self::Miss);
        }
        if is_among(&HITS) {
            return Some(Self::Hit);
        }
        match number(field)? {
            0.0 => Some(Self::Miss),
            1.0 => Some(Self::Hit),
            number => (number > 0.0).then_some(Self::Count),
        }
    }

    #[inline]
    pub fn read(field: &[u8]) -> Result<Self> {
        Self::of(field).ok_or_else(|| {
            Error::new(format!("{} is neither a hit nor a miss", quoted(field))).fix(format!(
                "hits are 1 or any positive number, {}; misses are 0, an empty cell{}",
                HITS.join(", "),
                MISSES.join(", "),
            ))
        })
    }
}

/// Offers each of a table's values as its hit.
pub fn advise_hits(error: Error, values: impl IntoIterator<Item = impl AsRef<str>>) -> Error {
    values.into_iter().fold(error, |error, value| {
        let value = value.as_ref();
        error.advise(format!("if the only hit is {}", quoted(value)), flag("--hit", value))
    })
}

/// A hit or a miss, and no count.
pub fn is_mark(field: &[u8]) -> bool {
    Cell::of(field).is_some_and(|cell| cell != Cell::Count)
}

/// A miss that is more than a gap.
pub fn is_miss_word(field: &[u8]) -> bool {
    Cell::of(field) == Some(Cell::Miss) && !matches!(field.trim_ascii(), b"" | b"-")
}

/// A comma may be a decimal mark or stand between thousands: either way the sign is the same.
pub fn number(field: &[u8]) -> Option<f64> {
    let text = str::from_utf8(field).ok()?.trim();
    let has_comma = || {
        text.starts_with(|first: char| first.is_ascii_digit() || first == '-') && text.contains(',')
    };
    let with_comma = || has_comma().then(|| text.replace(',', ".").parse().ok())?;
    text.parse().ok().or_else(with_comma).filter(|number: &f64| number.is_finite())
}

/// Without the spaces round it.
pub fn text(field: &[u8]) -> Result<&str> {
    untrimmed(field).map(str::trim)
}

#[inline]
pub fn untrimmed(field: &[u8]) -> Result<&str> {
    if field.contains(&0) {
        return Err(not_text(field));
    }
    crate::import::text::utf8(field)
}

pub fn name(field: &[u8]) -> Result<Cow<'_, str>> {
    untrimmed(field).map(cleaned)
}

#[inline]
pub fn cleaned(name: &str) -> Cow<'_, str> {
    guard::unescaped(name.trim())
}

/// Each of several joined files may bring its own byte-order mark, which hides a quote after it.
pub fn is_label(field: &[u8], label: &str) -> bool {
    let field = field.strip_prefix("\u{feff}".as_bytes()).map_or(field, |rest| {
        rest.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(rest)
    });
    field.trim_ascii().eq_ignore_ascii_case(label.as_bytes())
}

/// In a column that was set aside for holding text.
pub fn refuse_unless_label(is_hit: bool, field: &[u8]) -> Result<()> {
    if is_hit {
        return Err(Error::new(format!(
            "{} looks like a hit, but the first rows of this column hold text",
            quoted(field)
        ))
        .fix("correct those rows, or this one"));
    }
    Ok(())
}

pub fn not_text(found: &[u8]) -> Error {
    Error::new(format!(
        "this is binary data, not text: found {}",
        quoted(&found[..found.len().min(8)])
    ))
    .fix("unpack the file, or export it as CSV")
}
