//! Finds the tests in a file of Rust.

use std::ops::RangeInclusive;

/// The lines of each item that is marked `#[cfg(test)]`, `#[test]` or the like.
pub fn test_ranges(source: &str) -> Vec<RangeInclusive<u32>> {
    let mut tokens = Tokens { rest: source, line: 1 };
    let mut ranges = Vec::new();
    while let Some(token) = tokens.next() {
        let first_line = tokens.line;
        if token == "#" && is_test_attribute(&tokens.through_group()) {
            tokens.skip_item();
            ranges.push(first_line..=tokens.line);
        }
    }
    ranges
}

fn is_test_attribute(tokens: &[&str]) -> bool {
    matches!(
        tokens,
        ["[", "cfg", "(", "test", ")", "]"]
            | ["[", "cfg", "(", "all", "(", "test", ..]
            | ["[", "test", "]"]
            | ["[", _, ":", ":", "test", ..]
    )
}

/// Words, literals, comments and single marks. It knows just enough to match brackets.
struct Tokens<'a> {
    rest: &'a str,
    /// Where the latest token ends.
    line: u32,
}

impl<'a> Tokens<'a> {
    /// The next token and, if that opens a bracket, all up to its end.
    fn through_group(&mut self) -> Vec<&'a str> {
        let (mut depth, mut group) = (0, Vec::new());
        for token in self {
            depth += i64::from(matches!(token, "(" | "[" | "{"));
            depth -= i64::from(matches!(token, ")" | "]" | "}"));
            group.push(token);
            if depth <= 0 {
                break;
            }
        }
        group
    }

    /// A field or an arm has the attribute too, and ends in a comma.
    fn skip_item(&mut self) {
        let mut takes_commas = false;
        while let Some(&last) = self.through_group().last() {
            takes_commas |= matches!(last, "fn" | "impl");
            if matches!(last, "}" | ";") || last == "," && !takes_commas {
                break;
            }
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let text = self.rest.trim_start();
        let length = token_length(text, text.chars().next()?).unwrap_or(text.len());
        let (passed, rest) = self.rest.split_at(self.rest.len() - text.len() + length);
        self.line += passed.matches('\n').count() as u32;
        self.rest = rest;
        Some(&text[..length])
    }
}

/// `None` if the token runs to the end of the text.
fn token_length(text: &str, first: char) -> Option<usize> {
    let is_word = |char: char| char.is_alphanumeric() || char == '_';
    match first {
        '/' if text.starts_with("//") => text.find('\n'),
        '/' if text.starts_with("/*") => comment_length(text),
        '"' => quoted_length(text, first),
        // Otherwise it begins a lifetime.
        '\'' if text.starts_with("'\\") || text.chars().nth(2) == Some('\'') => {
            quoted_length(text, first)
        }
        _ if is_word(first) => {
            let (word, rest) = text.split_at(text.find(|char| !is_word(char))?);
            let hashes = &rest[..rest.find(|char| char != '#')?];
            match rest[hashes.len()..].strip_prefix('"') {
                Some(raw) if matches!(word, "r" | "br" | "cr") => {
                    Some(text.len() - raw.split_once(&format!("\"{hashes}"))?.1.len())
                }
                _ => Some(word.len()),
            }
        }
        _ => Some(first.len_utf8()),
    }
}

fn quoted_length(text: &str, quote: char) -> Option<usize> {
    let mut chars = text[1..].chars();
    loop {
        match chars.next()? {
            '\\' => _ = chars.next(),
            char if char == quote => return Some(text.len() - chars.as_str().len()),
            _ => {}
        }
    }
}

fn comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    Some(at)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = r##"// #[cfg(test)]
#[cfg(test)]
mod tests {
    fn f<'a>(_: &'a str) { ('}', '\'', "\"}é", r#"}"}"#); /* } /* } */ } */ }
}
#[cfg(not(test))]
fn real() { "#[test]"; }
struct S { #[cfg(test)] a: u8,
    b: u8 }
#[tokio::test]
#[ignore]
async fn t() -> Result<(), E> {
}
#[cfg(test)] mod more;
fn last() {}
"##;

    #[test]
    fn brackets_in_literals_and_comments_do_not_end_an_item() {
        assert_eq!(test_ranges(SOURCE), [2..=5, 8..=8, 10..=13, 14..=14]);
    }

    #[test]
    fn a_cut_file_gives_no_range_past_its_end() {
        for (end, _) in SOURCE.char_indices() {
            let lines = SOURCE[..end].matches('\n').count() as u32 + 1;
            assert!(test_ranges(&SOURCE[..end]).iter().all(|range| *range.end() <= lines));
        }
    }
}
