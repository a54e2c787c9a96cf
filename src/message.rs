//! Warnings, and the wording that every message to a person shares.

use serde::Serialize;

/// Something that the user should know, though the run went on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// A stable name for the kind of warning, such as `no-hits`.
    pub code: &'static str,
    /// The text for a person. Its wording may change.
    pub message: String,
}

impl Warning {
    pub(crate) fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// The same warning, told of one among several inputs.
    pub(crate) fn of(&self, input: &str) -> Self {
        Self::new(self.code, format!("{input}: {}", self.message))
    }

    /// The warnings of several named inputs. Each kind is told of the first input that raises it,
    /// and names the others.
    pub(crate) fn merged<'a>(inputs: impl IntoIterator<Item = (&'a str, &'a [Self])>) -> Vec<Self> {
        let mut told: Vec<(usize, Self, Vec<&str>)> = Vec::new();
        for (index, (input, warnings)) in inputs.into_iter().enumerate() {
            for warning in warnings {
                let mut earlier = told.iter_mut().filter(|(first, ..)| *first < index);
                match earlier.find(|(_, known, _)| known.code == warning.code) {
                    Some((.., others)) if others.last() == Some(&input) => {}
                    Some((.., others)) => others.push(input),
                    None => told.push((index, warning.of(input), Vec::new())),
                }
            }
        }
        let with_others = |(_, mut warning, others): (_, Self, Vec<&str>)| {
            if !others.is_empty() {
                warning.message += &format!(" (likewise in {})", examples(others));
            }
            warning
        };
        told.into_iter().map(with_others).collect()
    }
}

/// Users' text in a message: quoted, shortened, and with nothing that a terminal would obey.
pub(crate) fn quoted(text: impl AsRef<[u8]>) -> String {
    const MOST_CHARS: usize = 100;
    let text = String::from_utf8_lossy(text.as_ref());
    match text.char_indices().nth(MOST_CHARS) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Users' text that needs no quotes: whole, but with nothing that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    let shown = |character: char| {
        if character.is_control() { character.escape_debug().to_string() } else { character.into() }
    };
    text.chars().map(shown).collect()
}

/// A line of source code without its indentation, and cut if it is minified.
pub(crate) fn excerpt(line: &str) -> String {
    const MOST_CHARS: usize = 160;
    let line = line.trim();
    line.char_indices().nth(MOST_CHARS).map_or(line.into(), |(end, _)| format!("{}…", &line[..end]))
}

/// The first few of some names, and how many more there are.
pub(crate) fn examples<T: AsRef<[u8]>>(names: impl IntoIterator<Item = T>) -> String {
    up_to(3, names)
}

pub(crate) fn up_to<T: AsRef<[u8]>>(most: usize, names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<String> = names.by_ref().take(most).map(quoted).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), grouped(more)),
    }
}

/// A number with commas between the thousands.
pub(crate) fn grouped(number: impl ToString) -> String {
    let mut text = number.to_string();
    let whole_digits = text.find('.').unwrap_or(text.len());
    for position in (1..whole_digits).rev().skip(2).step_by(3) {
        text.insert(position, ',');
    }
    text
}

/// `1 test`, `2,500 tests`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped_and_decimals_are_not() {
        let cases = [("0", "0"), ("999", "999"), ("1000", "1,000"), ("123456", "123,456")];
        for (number, text) in cases {
            assert_eq!(grouped(number), text);
        }
        assert_eq!(grouped("1234567.12345"), "1,234,567.12345");
    }

    #[test]
    fn quoted_text_is_short_and_cannot_steer_a_terminal() {
        assert_eq!(quoted("a\x1b[2J\n"), r#""a\u{1b}[2J\n""#);
        assert_eq!(quoted("é".repeat(500)).chars().count(), 103);
    }
}
