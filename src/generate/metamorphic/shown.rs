//! One run as it is reported: its input, and its output or failure.

use std::fmt;

use serde::Serialize;

use super::input::ProgramInput;
use super::printed::Printed;
use crate::generate::expression::Vocabulary;
use crate::generate::model::ParameterModel;
use crate::generate::rows::NamedCells;
use crate::message::{printable, quoted};

#[derive(Serialize)]
pub struct ShownRun {
    input: NamedCells<String>,
    output: Option<String>,
    failure: Option<String>,
}

impl ShownRun {
    pub fn new(
        model: &ParameterModel,
        input: &ProgramInput,
        answer: Result<&Printed, &String>,
    ) -> Self {
        let named =
            |parameter| (model.name(parameter).to_owned(), input.text(parameter).to_owned());
        Self {
            input: NamedCells(model.inputs().into_iter().map(named).collect()),
            output: answer.ok().map(|printed| printed.text().to_owned()),
            failure: answer.err().cloned(),
        }
    }
}

impl fmt::Display for ShownRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values: Vec<String> =
            self.input.0.iter().map(|(name, text)| format!("{name} = {text}")).collect();
        write!(f, "{}  →  ", printable(&values.join(", ")))?;
        match (&self.output, &self.failure) {
            (Some(output), _) => f.write_str(&quoted(output)),
            (None, failure) => write!(f, "failed: {}", failure.as_deref().unwrap_or_default()),
        }
    }
}
