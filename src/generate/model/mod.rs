//! A model in PICT's language: parameters, their values, and what a row of them must obey.

mod dialect;
mod lines;
mod parameter;
mod read;
mod relation;
mod review;
mod submodel;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

pub use self::dialect::ModelDialect;
pub use self::parameter::Parameter;
pub use self::relation::{Relation, Tolerance};
pub use self::submodel::Submodel;
use super::expression::{
    Condition, Datum, Numeric, Printer, Scope, Text, TextPosition, Vocabulary,
};
use crate::message::Warning;

#[derive(Clone, Debug, Default)]
pub struct ParameterModel {
    /// Of the file, for messages.
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub submodels: Vec<Submodel>,
    pub constraints: Vec<Constraint>,
    pub relations: Vec<Relation>,
    pub dialect: ModelDialect,
    pub warnings: Vec<Warning>,
    parameter_by_key: FxHashMap<String, usize>,
}

#[derive(Clone, Debug)]
pub struct Constraint {
    pub condition: Condition,
    /// Those that it mentions, sorted.
    pub parameters: Vec<usize>,
    pub place: TextPosition,
}

impl ParameterModel {
    pub fn parameter(&self, name: &str) -> Option<usize> {
        self.parameter_by_key.get(&self.dialect.key(name)).copied()
    }

    /// The value that has this text as one of its names, or as its number.
    pub fn find(&self, parameter: usize, cell: &str) -> Option<usize> {
        let (name, is_invalid) = self.dialect.unmarked(cell);
        let (key, number) = (self.dialect.key(name), Numeric::parse(name));
        let values = &self.parameters[parameter].values;
        let fits = values.iter().enumerate().filter_map(|(position, value)| {
            let is_other = !value.names.iter().any(|alias| alias == name);
            let is_unlike =
                is_other && !value.names.iter().any(|alias| self.dialect.key(alias) == key);
            let fits = !is_unlike || (number.is_some() && number == value.datum.number);
            fits.then_some((is_unlike, is_other, value.is_invalid() != is_invalid, position))
        });
        fits.min().map(|(.., position)| position)
    }

    /// As PICT prints it. Aliases take turns.
    pub fn spell(&self, parameter: usize, value: usize, turn: usize) -> String {
        let value = &self.parameters[parameter].values[value];
        let name = &value.names[turn % value.names.len()];
        match value.is_invalid() {
            true => format!("{}{name}", self.dialect.invalid_prefix),
            false => name.clone(),
        }
    }

    /// `None` if the values so far do not decide it.
    pub fn evaluate(
        &self,
        condition: &Condition,
        value_of: impl Fn(usize) -> Option<usize>,
    ) -> Option<bool> {
        condition.evaluate(&PartialRow { model: self, value_of })
    }

    pub fn print(&self, condition: &Condition) -> String {
        Printer(self).condition(condition)
    }
}

struct PartialRow<'a, F> {
    model: &'a ParameterModel,
    value_of: F,
}

impl<F: Fn(usize) -> Option<usize>> Scope for PartialRow<'_, F> {
    fn parameter(&self, parameter: usize) -> Option<&Datum> {
        Some(&self.model.parameters[parameter].values[(self.value_of)(parameter)?].datum)
    }
}

impl Vocabulary for ParameterModel {
    fn find(&self, name: &str) -> Option<usize> {
        self.parameter(name)
    }

    fn name(&self, parameter: usize) -> &str {
        &self.parameters[parameter].name
    }

    fn inputs(&self) -> Vec<usize> {
        (0..self.parameters.len()).filter(|&at| !self.parameters[at].is_result).collect()
    }

    fn text_value(&self, parameter: usize) -> Option<&str> {
        let Parameter { values, first_text, .. } = &self.parameters[parameter];
        first_text.map(|value| values[value].names[0].as_str())
    }

    fn text(&self, written: String) -> Text {
        self.dialect.text(written)
    }
}
