//! The program under test: how values reach it, and what counts as its failure.

use std::process::{Command, Stdio};
use std::time::Duration;

use super::input::ProgramInput;
use super::printed::Printed;
use crate::child::{self, Limits};
use crate::error::{Error, Result};
use crate::generate::expression::Vocabulary;
use crate::generate::model::ParameterModel;
use crate::message::quoted;
use crate::stop::Stop;

const MOST_OUTPUT_BYTES: u64 = 1 << 20;

pub struct ProgramUnderTest<'a> {
    model: &'a ParameterModel,
    name: String,
    /// Text, and the parameter whose value follows it.
    arguments: Vec<(String, Option<usize>)>,
    limits: Limits<'a>,
}

/// The output, or why there is none.
pub type ProgramOutput = std::result::Result<Printed, String>;

impl<'a> ProgramUnderTest<'a> {
    /// Splits `command` as a shell would, once and before any value is near it.
    pub fn new(
        command: &str,
        model: &'a ParameterModel,
        time: Duration,
        stop: Stop<'a>,
    ) -> Result<Self> {
        let words = shlex::split(command);
        let mut words =
            words.ok_or_else(|| Error::new("--run has a quote that is not closed"))?.into_iter();
        let name = words.next().ok_or_else(|| Error::new("--run names no program"))?;
        let mut arguments = words.map(|word| argument(word, model)).collect::<Result<Vec<_>>>()?;
        if arguments.iter().all(|(_, parameter)| parameter.is_none()) {
            arguments.extend(model.inputs().into_iter().map(|input| (String::new(), Some(input))));
        }
        let limits = Limits { time, output_bytes: MOST_OUTPUT_BYTES, stop };
        Ok(Self { model, name, arguments, limits })
    }

    /// The words that may be files.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let fixed = self.arguments.iter().filter(|(_, parameter)| parameter.is_none());
        fixed.map(|(text, _)| text).chain([&self.name]).map(String::as_str)
    }

    pub(super) fn is_given(&self, parameter: usize) -> bool {
        self.arguments.iter().any(|(_, given)| *given == Some(parameter))
    }

    pub(super) fn run(&self, input: &ProgramInput) -> Result<ProgramOutput> {
        let arguments = self.arguments.iter().map(|(text, parameter)| {
            text.clone() + parameter.map_or("", |parameter| input.text(parameter))
        });
        let mut command = Command::new(&self.name);
        let finished = child::run(command.args(arguments).stdin(Stdio::null()), &self.limits);
        let finished = finished.map_err(|error| {
            Error::new(format!("cannot run {}: {error}", quoted(&self.name)))
                .fix("--run takes a program and its arguments, and uses no shell")
        })?;
        self.limits.stop.check()?;
        Ok(match finished.failure(&self.limits, "more than 1 MiB") {
            Some(failure) => Err(failure),
            None => Ok(Printed::new(&finished.output, &self.model.dialect)),
        })
    }
}

/// Only `{x}` and `--flag={x}` take a value, so that none ever lands inside a script's text.
fn argument(word: String, model: &ParameterModel) -> Result<(String, Option<usize>)> {
    let is_name = |text: &str| {
        text.chars().all(|character| character.is_alphanumeric() || "-_.".contains(character))
    };
    let is_flag = |text: &str| text.starts_with('-') && text.strip_suffix('=').is_some_and(is_name);
    let parts = word.strip_suffix('}').and_then(|word| word.split_once('{'));
    let Some((flag, name)) = parts.filter(|(flag, _)| flag.is_empty() || is_flag(flag)) else {
        return Ok((word, None));
    };
    match model.parameter(name) {
        Some(parameter) if !model.parameters[parameter].is_result => {
            Ok((flag.to_owned(), Some(parameter)))
        }
        _ if name.is_empty() || !is_name(name.trim_start_matches('$')) => Ok((word, None)),
        _ => {
            Err(Error::new(format!("--run has {}, which is no input of the model", quoted(&word))))
        }
    }
}
