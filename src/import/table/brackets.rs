//! What stands in brackets is part of a name, as in `test_value[a,b]`.

/// The characters that no brackets enclose, with their places. One that is never closed is none.
pub fn outside(text: &str) -> impl Iterator<Item = (usize, char)> {
    let last_close = text.rfind([')', ']', '}']).unwrap_or(0);
    let mut depth = 0usize;
    text.char_indices().filter(move |&(at, char)| {
        match char {
            _ if at > last_close => depth = 0,
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    })
}

/// The pieces between the separators that no brackets enclose, trimmed, and none of them empty.
pub fn split(text: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let cuts = outside(text).filter(move |&(_, char)| is_separator(char));
    let mut start = 0;
    let piece = move |(at, length): (usize, usize)| {
        text[std::mem::replace(&mut start, at + length)..at].trim()
    };
    let cuts = cuts.map(|(at, char)| (at, char.len_utf8())).chain([(text.len(), 0)]);
    cuts.map(piece).filter(|piece| !piece.is_empty())
}
