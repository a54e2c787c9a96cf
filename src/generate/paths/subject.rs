//! The function under test, in a worker that is started anew whenever a call takes it along.

use std::io;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tempfile::TempDir;

use super::PathPlan;
use super::decisions::Decisions;
use super::process::{Process, WHICH_PYTHON};
use super::ranges::ArgumentValue;
use super::run::{Branch, Execution, Trouble};
use crate::embedded;
use crate::error::{Error, Result};
use crate::message::quoted;
use crate::stop::Stop;

const TIME_TO_IMPORT: Duration = Duration::from_secs(60);

type Answer = std::result::Result<Vec<u8>, Trouble>;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// Needs no ranges.
    Read,
    Search,
    /// As a test would run it, with this seed for the hashes of strings.
    Plain(u8),
}

/// What a call did, and the lines of a test that assert it.
#[derive(Default, Deserialize)]
pub struct Observation {
    pub call: String,
    pub outcome: String,
    pub fixtures: String,
    pub exact: Vec<String>,
    /// Only the type of the result.
    pub loose: Vec<String>,
}

#[derive(Deserialize)]
struct Facts {
    decisions: Decisions,
    preamble: String,
}

pub struct FunctionUnderTest<'a> {
    pub plan: &'a PathPlan,
    pub decisions: Decisions,
    /// The lines with which a test file imports the module.
    pub preamble: String,
    mode: Mode,
    stop: Stop<'a>,
    process: Option<Process>,
    folder: TempDir,
}

impl<'a> FunctionUnderTest<'a> {
    pub fn to_read(plan: &'a PathPlan, stop: Stop<'a>) -> Result<Self> {
        Self::new(plan, Mode::Read, stop)
    }

    pub fn to_search(plan: &'a PathPlan, stop: Stop<'a>) -> Result<Self> {
        Self::new(plan, Mode::Search, stop)
    }

    fn new(plan: &'a PathPlan, mode: Mode, stop: Stop<'a>) -> Result<Self> {
        let (folder, (decisions, preamble)) = (embedded::python_package()?, Default::default());
        let mut subject = Self { plan, decisions, preamble, mode, stop, process: None, folder };
        let (process, facts) = subject.start()?;
        (subject.decisions, subject.preamble) = (facts.decisions, facts.preamble);
        subject.process = Some(process);
        Ok(subject)
    }

    fn start(&self) -> Result<(Process, Facts)> {
        let plan = self.plan;
        let hash_seed = if let Mode::Plain(seed) = self.mode { seed } else { 0 };
        let mut process = Process::start(plan, self.folder.path(), hash_seed)?;
        process.send(&json!({
            "file": plan.file.to_string_lossy(),
            "function": plan.function,
            "names": (self.mode != Mode::Read).then(|| plan.space.names()),
            "is_instrumented": !matches!(self.mode, Mode::Plain(_)),
            "most_decisions": plan.most_decisions,
            "seconds": plan.timeout.as_secs_f64(),
            "import_seconds": TIME_TO_IMPORT.as_secs(),
            "folder": plan.test_folder.to_string_lossy(),
        }));
        let blame = |error: Error| error.in_file(plan.file.display());
        let answer = process.receive(TIME_TO_IMPORT, self.stop).map_err(blame)?;
        let log = std::fs::read(self.folder.path().join("log")).unwrap_or_default();
        let python = quoted(plan.python.as_encoded_bytes());
        match (answer, String::from_utf8_lossy(&log).trim().lines().last()) {
            (Ok(facts), _) => {
                Ok((process, serde_json::from_slice(&facts).map_err(io::Error::from)?))
            }
            (Err(Trouble::Slow), _) => Err(blame(Error::new("importing it took over a minute"))),
            (Err(_), Some(last)) => {
                Err(Error::new(format!("{python} ended with {}", quoted(last))).fix(WHICH_PYTHON))
            }
            (Err(_), None) => Err(blame(Error::new(format!("{python} ended while importing it")))),
        }
    }

    /// An answer for each item, up to the first that takes the worker along.
    fn ask(&mut self, verb: &str, items: &[impl Serialize]) -> Result<Vec<Answer>> {
        let mut process = self.process.take().map_or_else(|| self.start().map(|new| new.0), Ok)?;
        process.send(&(verb, items));
        let mut answers = Vec::new();
        while answers.len() < items.len() && answers.last().is_none_or(Answer::is_ok) {
            answers.push(process.receive(self.plan.timeout, self.stop)?);
        }
        self.process = answers.last().is_none_or(Answer::is_ok).then_some(process);
        Ok(answers)
    }

    /// Up to the first input that takes the worker along.
    pub fn run(&mut self, inputs: &[Vec<ArgumentValue>]) -> Result<Vec<Execution>> {
        self.ask("run", inputs)?.into_iter().map(|answer| self.decode(answer)).collect()
    }

    fn decode(&self, answer: Answer) -> Result<Execution> {
        let run = answer.map_or_else(Execution::lost, |answer| Execution::decode(&answer));
        // A worker that was started anew has read the file anew.
        if run.steps.iter().any(|at| at.branch.decision() >= self.decisions.len()) {
            return Err(
                Error::new("it changed during the search").in_file(self.plan.file.display())
            );
        }
        Ok(run)
    }

    /// Of arguments as they are written in a call.
    pub fn path_of(&mut self, example: &str) -> Result<Vec<Branch>> {
        let answer = self.ask("example", &[example])?.remove(0);
        let run = self.decode(answer)?;
        match &run.ending {
            Err(trouble) => Err(Error::new(format!("the example {trouble}"))),
            Ok(ending) if run.steps.is_empty() => {
                Err(Error::new(format!("the example makes no decision before it {ending}")))
            }
            Ok(_) => Ok(run.path()),
        }
    }

    /// From the next replay on, the function runs uninstrumented.
    pub fn make_plain(&mut self, hash_seed: u8) {
        self.mode = Mode::Plain(hash_seed);
    }

    /// Calls it once with each input in a new process. A call that did not end has no observation.
    pub fn replay(
        &mut self,
        inputs: &[Vec<ArgumentValue>],
    ) -> Result<Vec<(Execution, Option<Observation>)>> {
        self.process = None;
        let mut calls = Vec::new();
        while calls.len() < inputs.len() {
            for mut answer in self.ask("observe", &inputs[calls.len()..])? {
                let seen = answer.as_mut().ok().and_then(|bytes| {
                    let line: Vec<_> = bytes.drain(..=memchr::memchr(b'\n', bytes)?).collect();
                    serde_json::from_slice(&line).ok()
                });
                let run = self.decode(answer)?;
                let seen = seen.filter(|_| run.ending.is_ok());
                calls.push((run, seen));
            }
        }
        Ok(calls)
    }
}
