//! A glob whose `?` and classes match characters, where those of `globset` match bytes.

use globset::GlobBuilder;
use regex_automata::meta::Regex;

/// `None` if it is no valid glob.
pub fn matcher(glob: &str, has_escapes: bool) -> Option<Regex> {
    let glob = GlobBuilder::new(glob).backslash_escape(has_escapes).build().ok()?;
    let pattern = with_characters(glob.regex().strip_prefix("(?-u)")?)?;
    Regex::new(&format!("(?s){pattern}")).ok()
}

/// Turns the `\xc3\xa9` of a pattern over bytes back into `é`.
fn with_characters(mut pattern: &str) -> Option<String> {
    let mut bytes = Vec::new();
    while let Some(at) = pattern.find('\\') {
        let is_byte = pattern[at + 1..].starts_with('x');
        let (done, rest) = pattern.split_at_checked(at + if is_byte { 4 } else { 2 })?;
        if is_byte {
            bytes.extend(done[..at].bytes().chain(u8::from_str_radix(&done[at + 2..], 16)));
        } else {
            bytes.extend(done.bytes());
        }
        pattern = rest;
    }
    String::from_utf8([&bytes, pattern.as_bytes()].concat()).ok()
}
