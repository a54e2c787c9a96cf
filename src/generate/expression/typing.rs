//! Keeps numbers and text apart.

use super::{Term, TextPosition, Vocabulary};
use crate::error::Error;
use crate::message::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermType {
    Number,
    Text,
}

impl TermType {
    /// `None` for an output, which may be either.
    pub(super) fn of(term: &Term, vocabulary: &dyn Vocabulary) -> Option<Self> {
        match term {
            Term::Output(_) => None,
            Term::Text(_) => Some(Self::Text),
            Term::Parameter(at) if vocabulary.text_value(*at).is_some() => Some(Self::Text),
            _ => Some(Self::Number),
        }
    }

    /// The error for a term of the other type.
    pub(super) fn expected(
        self,
        found: &Term,
        place: TextPosition,
        vocabulary: &dyn Vocabulary,
    ) -> Error {
        let error = place.error(match self {
            Self::Number => "expected a number, found text",
            Self::Text => "expected text, found a number",
        });
        match found {
            Term::Parameter(parameter) => error.fix(why_of_its_type(*parameter, vocabulary)),
            Term::Number(_) => error.fix(
                "put it in double quotes: a parameter is text unless all its values are numbers",
            ),
            Term::Text(_) => error.fix("numbers have no quotes"),
            _ => error,
        }
    }
}

fn why_of_its_type(parameter: usize, vocabulary: &dyn Vocabulary) -> String {
    let name = quoted(vocabulary.name(parameter));
    match vocabulary.text_value(parameter) {
        Some(value) => format!("{name} is text, since its value {} is no number", quoted(value)),
        None => format!("all values of {name} are numbers"),
    }
}
