//! The values that candidates are made of. A candidate is a position in each parameter's list.

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::generate::expression::{Condition, Datum, Numeric, Scope};
use crate::generate::model::ParameterModel;
use crate::generate::rows::GivenRows;
use crate::message::quoted;

/// Each value comes with the text to print for it.
pub struct Domains(Vec<Vec<(Datum, String)>>);

pub struct CandidateRow<'a>(pub &'a Domains, pub &'a [u32]);

impl Domains {
    /// One valid value stands for a parameter that no constraint mentions.
    pub fn of(model: &ParameterModel) -> Self {
        let parameters = model.parameters.iter().zip(constrained(model)).enumerate();
        let domains = parameters.map(|(parameter, (declared, is_constrained))| {
            let values = declared.values.iter().enumerate();
            values
                .filter(|(_, value)| is_constrained || !value.is_invalid())
                .take(if is_constrained { usize::MAX } else { 1 })
                .map(|(position, value)| (value.datum.clone(), model.spell(parameter, position, 0)))
                .collect()
        });
        Self(domains.collect())
    }

    /// Takes the values of the table's columns, which the model need not list, and returns its rows.
    pub fn replace(&mut self, model: &ParameterModel, table: &GivenRows) -> Result<Vec<Vec<u32>>> {
        let first = table.rows.first().ok_or_else(|| Error::new("there are no data"))?;
        let mut rows = vec![vec![0; self.0.len()]; table.rows.len()];
        for (parameter, is_constrained) in constrained(model).into_iter().enumerate() {
            let declared = &model.parameters[parameter];
            match first.cells[parameter] {
                None if !is_constrained => continue,
                None => {
                    return Err(Error::new(format!(
                        "expected a column {}",
                        quoted(&declared.name)
                    )));
                }
                Some(_) => self.0[parameter].clear(),
            }
            let is_plain =
                declared.values.iter().all(|value| value.names.len() == 1 && !value.is_invalid());
            let mut positions = FxHashMap::default();
            for (row, values) in table.rows.iter().zip(&mut rows) {
                let (cell, next) =
                    (row.cells[parameter].as_deref().unwrap_or_default(), self.size(parameter));
                values[parameter] = *positions.entry(cell).or_insert(next);
                if values[parameter] < next {
                    continue;
                }
                let datum = datum(model, parameter, cell, is_plain);
                // Many programs write NaN for a missing value.
                let is_listed = || model.find(parameter, cell).is_some();
                let is_number =
                    datum.number.is_some_and(|number| !number.real().is_nan() || is_listed());
                if is_constrained && declared.is_numeric && !is_number {
                    let error = Error::new(format!("expected a number, found {}", quoted(cell)));
                    return Err(error.at_line(row.line).in_column(quoted(&declared.name)));
                }
                self.0[parameter].push((datum, cell.to_owned()));
            }
        }
        Ok(rows)
    }

    pub fn size(&self, parameter: usize) -> u32 {
        self.0[parameter].len() as u32
    }

    /// At most `u64::MAX`.
    pub fn combinations(&self, parameters: &[usize]) -> u64 {
        parameters
            .iter()
            .fold(1, |count, &parameter| count.saturating_mul(self.size(parameter).into()))
    }

    /// To the next combination. The last parameter changes fastest.
    pub fn advance(&self, values: &mut [u32]) {
        for (parameter, value) in values.iter_mut().enumerate().rev() {
            *value = (*value + 1) % self.size(parameter);
            if *value > 0 {
                break;
            }
        }
    }

    pub fn spell(&self, values: &[u32]) -> Vec<String> {
        self.0.iter().zip(values).map(|(domain, &value)| domain[value as usize].1.clone()).collect()
    }
}

impl CandidateRow<'_> {
    pub fn obeys(&self, condition: &Condition) -> bool {
        condition.evaluate(self) == Some(true)
    }
}

impl Scope for CandidateRow<'_> {
    fn parameter(&self, parameter: usize) -> Option<&Datum> {
        Some(&self.0.0[parameter][self.1[parameter] as usize].0)
    }
}

fn constrained(model: &ParameterModel) -> Vec<bool> {
    let mut is_constrained = vec![false; model.parameters.len()];
    let mentioned = model.constraints.iter().flat_map(|constraint| &constraint.parameters);
    mentioned.for_each(|&parameter| is_constrained[parameter] = true);
    is_constrained
}

/// Only an alias or a mark makes the model's value more than the cell says.
fn datum(model: &ParameterModel, parameter: usize, cell: &str, is_plain: bool) -> Datum {
    let declared = &model.parameters[parameter];
    if let Some(value) = (!is_plain).then(|| model.find(parameter, cell)).flatten() {
        return declared.values[value].datum.clone();
    }
    let (name, is_invalid) = model.dialect.unmarked(cell);
    let number = Numeric::parse(name).filter(|_| declared.is_numeric);
    Datum { text: model.dialect.text(name.to_owned()), number, is_invalid }
}
