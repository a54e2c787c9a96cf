//! Tells the kinds of line apart, since nothing marks where a model's sections begin.

use super::ParameterModel;
use crate::generate::expression::{Cursor, TextPosition};

#[derive(Clone, Copy)]
pub struct ModelLine<'a> {
    pub number: u64,
    pub text: &'a str,
}

#[derive(PartialEq, Eq)]
pub enum LineRole {
    Nothing,
    Parameter,
    Submodel,
    /// The first line of a constraint or a relation.
    Statement,
}

impl ModelLine<'_> {
    /// `part` is a slice of this line.
    pub fn place_of(&self, part: &str) -> TextPosition {
        let before = &self.text[..part.as_ptr().addr() - self.text.as_ptr().addr()];
        TextPosition { line: self.number, column: before.chars().count() as u64 + 1 }
    }

    pub fn role(&self, model: &ParameterModel) -> LineRole {
        let text = self.text.trim();
        if text.is_empty() || text.starts_with('#') {
            LineRole::Nothing
        } else if text.starts_with('{') && (text.contains('}') || !has_bare_colon(text)) {
            LineRole::Submodel
        } else if starts_statement(text, model) {
            LineRole::Statement
        } else {
            LineRole::Parameter
        }
    }
}

/// In the older form, `Name,a,b`, a parameter has no colon either, and any name will do.
fn starts_statement(text: &str, model: &ParameterModel) -> bool {
    let mut cursor = Cursor::new(text, 1);
    let has_keyword = ["IF", "NOT", "RELATION"].iter().any(|word| cursor.keyword(word));
    let opens = has_keyword || text.starts_with(['[', '(']);
    let mut names = text.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0));
    let names_parameter = names.any(|name| model.parameter(name).is_some());
    if has_bare_colon(text) {
        // A stray colon must not turn a constraint into a parameter.
        opens && names_parameter
    } else if !text.contains(model.dialect.value_separator) {
        opens || text.contains(['[', '(', ';'])
    } else {
        let upper = text.to_uppercase();
        let has_operand =
            ["[", "\"", "ISNEGATIVE", "ISPOSITIVE"].iter().any(|marker| upper.contains(marker));
        let is_ended = (opens || text.contains('(')) && text.ends_with(';');
        names_parameter || (opens && has_operand) || is_ended
    }
}

/// Outside quotes, brackets and comments, where no constraint has one.
pub fn has_bare_colon(text: &str) -> bool {
    let (mut characters, mut close, mut previous) = (text.chars(), None, ' ');
    while let Some(character) = characters.next() {
        match (close, character) {
            (Some(_), '\\') => drop(characters.next()),
            (Some(end), _) if end == character => close = None,
            (None, '"') => close = Some('"'),
            (None, '[') => close = Some(']'),
            (None, ':') => return true,
            (None, '#') if previous == ';' || previous.is_whitespace() => return false,
            _ => {}
        }
        previous = character;
    }
    false
}
