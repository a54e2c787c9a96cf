//! A program's output: as a whole, and as words that may be numbers.

use crate::generate::expression::{Datum, Numeric};
use crate::generate::model::ModelDialect;

/// Each is a token of its own, so that the numbers of `[1.5,2]` are seen.
const PUNCTUATION: [char; 10] = [',', ';', ':', '=', '(', ')', '[', ']', '{', '}'];

pub struct Printed {
    /// Without the space around it.
    whole: Datum,
    words: Vec<Datum>,
    /// Stands for each word past the last.
    missing: Datum,
}

impl Printed {
    pub fn new(bytes: &[u8], dialect: &ModelDialect) -> Self {
        // Bytes that are not UTF-8 stay distinct, which replacing them would not keep.
        let chunks = bytes.utf8_chunks();
        let text: String = chunks
            .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()))
            .collect();
        let datum = |text: &str| Datum {
            text: dialect.text(text.to_owned()),
            number: Numeric::parse(text),
            is_invalid: false,
        };
        let text = text.trim_start_matches('\u{feff}').trim();
        Self {
            whole: datum(text),
            words: tokens(text)
                .filter(|token| !token.starts_with(PUNCTUATION))
                .map(datum)
                .collect(),
            missing: Datum { number: Some(Numeric::UNDEFINED), ..datum("") },
        }
    }

    pub fn text(&self) -> &str {
        &self.whole.text.written
    }

    /// `None` is the whole.
    pub fn word(&self, position: Option<usize>) -> &Datum {
        position.map_or(&self.whole, |position| self.words.get(position).unwrap_or(&self.missing))
    }

    /// For each token of that word, whether it is a number.
    pub fn shape(&self, position: Option<usize>) -> impl Iterator<Item = bool> {
        let is_number = |token| Numeric::parse(token).is_some_and(|number| !number.real().is_nan());
        tokens(&self.word(position).text.written).map(is_number)
    }
}

/// Words and punctuation.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split_whitespace().flat_map(|word| word.split_inclusive(PUNCTUATION));
    let parted =
        pieces.map(|piece| piece.split_at(piece.strip_suffix(PUNCTUATION).unwrap_or(piece).len()));
    parted.flat_map(<[&str; 2]>::from).filter(|token| !token.is_empty())
}
