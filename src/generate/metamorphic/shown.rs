//! One run as it is reported: its input, and its output or failure.

use std::fmt;

use serde::{Serialize, Serializer};

use super::input::ProgramInput;
use super::printed::Printed;
use crate::generate::expression::Vocabulary;
use crate::generate::model::ParameterModel;
use crate::message::{printable, quoted};

#[derive(Serialize)]
pub struct ShownRun {
    #[serde(serialize_with = "as_object")]
    input: Vec<(String, String)>,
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
            input: model.inputs().into_iter().map(named).collect(),
            output: answer.ok().map(|printed| printed.text().to_owned()),
            failure: answer.err().cloned(),
        }
    }
}

impl fmt::Display for ShownRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values: Vec<String> =
            self.input.iter().map(|(name, text)| format!("{name} = {text}")).collect();
        write!(f, "{}  →  ", printable(&values.join(", ")))?;
        match (&self.output, &self.failure) {
            (Some(output), _) => f.write_str(&quoted(output)),
            (None, failure) => write!(f, "failed: {}", failure.as_deref().unwrap_or_default()),
        }
    }
}

fn as_object<S: Serializer>(pairs: &[(String, String)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(pairs.iter().map(|(name, text)| (name, text)))
}
