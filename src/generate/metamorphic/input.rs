//! What one run is given: a source row, or the follow-up that a relation makes of it.

use crate::generate::expression::{Datum, Numeric, Scope};
use crate::generate::model::{ParameterModel, Relation};

/// `None` for a result parameter that has no value.
#[derive(Clone)]
pub struct ProgramInput(Vec<Option<Datum>>);

impl ProgramInput {
    /// `names` has the aliases that the row is printed with.
    pub fn source(model: &ParameterModel, values: &[Option<usize>], names: &[String]) -> Self {
        let data =
            model.parameters.iter().zip(values).zip(names).map(|((parameter, value), name)| {
                let mut datum = parameter.values[(*value)?].datum.clone();
                let mark =
                    if datum.is_invalid { model.dialect.invalid_prefix.len_utf8() } else { 0 };
                name[mark..].clone_into(&mut datum.text.written);
                Some(datum)
            });
        Self(data.collect())
    }

    /// `None` if a new value is undefined or infinite.
    pub fn follow_up(&self, model: &ParameterModel, relation: &Relation) -> Option<Self> {
        let mut next = self.clone();
        for (parameter, term) in &relation.changes {
            let value = term.evaluate(self)?;
            let text = match value.text {
                Some(text) => text.clone(),
                None => model.dialect.text(value.number.filter(is_finite)?.to_string()),
            };
            let known = model.find(*parameter, &text.written);
            let is_invalid =
                known.is_some_and(|value| model.parameters[*parameter].values[value].is_invalid());
            next.0[*parameter] = Some(Datum { text, number: value.number, is_invalid });
        }
        // What the source should give says nothing about the follow-up.
        let results =
            next.0.iter_mut().zip(&model.parameters).filter(|(_, parameter)| parameter.is_result);
        results.for_each(|(datum, _)| *datum = None);
        Some(next)
    }

    pub fn differs_from(&self, source: &Self, relation: &Relation) -> bool {
        relation
            .changes
            .iter()
            .any(|&(parameter, _)| self.text(parameter) != source.text(parameter))
    }

    pub fn breaks(&self, model: &ParameterModel) -> bool {
        model
            .constraints
            .iter()
            .any(|constraint| constraint.condition.evaluate(self) == Some(false))
    }

    pub fn text(&self, parameter: usize) -> &str {
        self.0[parameter].as_ref().map_or("?", |datum| &datum.text.written)
    }
}

impl Scope for ProgramInput {
    fn parameter(&self, parameter: usize) -> Option<&Datum> {
        self.0[parameter].as_ref()
    }
}

fn is_finite(number: &Numeric) -> bool {
    number.real().is_finite()
}
