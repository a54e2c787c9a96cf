//! What the text of one cell means.

use super::guard;
use crate::error::{Error, Result};
use crate::matrix::Cost;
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
        match text.parse::<f64>().ok()? {
            0.0 => Some(Self::Miss),
            1.0 => Some(Self::Hit),
            number => (number > 0.0 && number.is_finite()).then_some(Self::Count),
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

/// Without the spaces round it.
pub fn text(field: &[u8]) -> Result<&str> {
    if field.contains(&0) {
        return Err(not_text(field));
    }
    crate::import::text::utf8(field).map(str::trim)
}

pub fn name(field: &[u8]) -> Result<&str> {
    text(field).map(guard::unguarded)
}

/// Each of several joined files may bring its own byte-order mark, which hides a quote after it.
pub fn is_label(field: &[u8], label: &str) -> bool {
    let field = field.strip_prefix("\u{feff}".as_bytes()).map_or(field, |rest| {
        rest.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(rest)
    });
    field.trim_ascii().eq_ignore_ascii_case(label.as_bytes())
}

pub fn cost(field: &[u8]) -> Result<Cost> {
    text(field)?.parse()
}

pub fn not_text(found: &[u8]) -> Error {
    Error::new(format!(
        "this is binary data, not text: found {}",
        quoted(&found[..found.len().min(8)])
    ))
    .fix("unpack the file, or export it as CSV")
}
