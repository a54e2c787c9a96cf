//! `outcomes.json`: what became of the baseline and of each mutant, and where its log is.

use std::io::Read;

use serde::Deserialize;
use serde::de::{IgnoredAny, MapAccess};

use super::FULL_RUN;
use crate::error::{Error, Result};
use crate::import::tools::json::{self, Fields, Object, each, skip};
use crate::matrix::{Anchor, Status};

#[derive(Default)]
pub struct ScenarioOutcomes {
    pub scenarios: Vec<ScenarioOutcome>,
    /// Versions before 26 do not say.
    pub is_unfinished: bool,
    total_mutants: Option<usize>,
    is_too_old: bool,
}

pub struct ScenarioOutcome {
    /// `None` for the baseline.
    pub mutant: Option<Mutant>,
    pub status: Status,
    pub is_success: bool,
    pub log_path: String,
    /// How many commands were run. The one that tests is the last.
    pub phases: usize,
    /// `None` if no tests were run.
    pub runner: Option<TestTool>,
    /// Whether the command alone shows it. With nextest, a configuration file has a say.
    pub fails_fast: bool,
    /// What followed `cargo test` or `cargo nextest run`.
    pub arguments: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TestTool {
    Libtest,
    Nextest,
}

#[derive(Deserialize)]
pub(super) struct Mutant {
    pub name: Option<String>,
    #[serde(default)]
    pub package: String,
    pub file: String,
    #[serde(default)]
    pub genre: String,
    #[serde(default)]
    replacement: String,
    function: Option<Function>,
    span: Option<Span>,
    /// What older versions have in place of the span.
    line: Option<u32>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Function {
    Described {
        function_name: String,
    },
    /// As older versions have it.
    Named(String),
}

#[derive(Deserialize)]
struct Span {
    start: Position,
    end: Position,
}

#[derive(Deserialize)]
struct Position {
    line: u32,
    #[serde(default)]
    column: u32,
}

#[derive(Deserialize)]
struct Entry {
    scenario: Scenario,
    summary: Option<Summary>,
    log_path: String,
    phase_results: Vec<Phase>,
}

#[derive(Deserialize)]
enum Scenario {
    #[serde(alias = "SourceTree")]
    Baseline,
    Mutant(Mutant),
}

#[derive(PartialEq, Deserialize)]
enum Summary {
    Success,
    CaughtMutant,
    MissedMutant,
    Unviable,
    Failure,
    Timeout,
}

#[derive(Deserialize)]
struct Phase {
    phase: String,
    #[serde(alias = "command")]
    argv: Option<Vec<String>>,
}

impl ScenarioOutcomes {
    pub fn read(input: impl Read) -> Result<Self> {
        let mut outcomes = Self::default();
        let read = json::read(input, "the outcomes.json of cargo-mutants", Object(&mut outcomes));
        // The baseline comes first, and tells the true cause if an old mutant then fails to parse.
        if outcomes.is_too_old {
            return Err(Error::new(
                "the cargo-mutants that wrote this is too old: it does not record its commands and verdicts",
            )
            .fix(format!("install a current version, then run {FULL_RUN}")));
        }
        read?;
        let listed = outcomes.mutants().count();
        if let Some(total) = outcomes.total_mutants.filter(|&total| total != listed) {
            return Err(Error::new(format!("total_mutants is {total}, but {listed} are listed"))
                .fix("check that the file is whole"));
        }
        Ok(outcomes)
    }

    pub fn mutants(&self) -> impl Iterator<Item = &ScenarioOutcome> {
        self.scenarios.iter().filter(|outcome| outcome.mutant.is_some())
    }
}

impl Fields for ScenarioOutcomes {
    fn take<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        object: &mut A,
    ) -> std::result::Result<(), A::Error> {
        match key {
            "outcomes" => {
                object.next_value_seed(each(|entry| match ScenarioOutcome::new(entry) {
                    Some(outcome) => self.scenarios.push(outcome),
                    None => self.is_too_old = true,
                }))?;
            }
            "total_mutants" => self.total_mutants = object.next_value()?,
            "end_time" => self.is_unfinished = object.next_value::<Option<IgnoredAny>>()?.is_none(),
            _ => skip(object)?,
        }
        Ok(())
    }
}

impl ScenarioOutcome {
    /// `None` if the entry lacks what every version since 1.0 writes.
    fn new(Entry { scenario, summary, log_path, phase_results }: Entry) -> Option<Self> {
        let summary = summary.filter(|_| phase_results.iter().all(|phase| phase.argv.is_some()))?;
        let test = phase_results.iter().find(|phase| phase.phase == "Test");
        let argv = test.and_then(|test| test.argv.as_ref());
        let has =
            |word: &str| argv.is_some_and(|argv| argv.iter().any(|argument| argument == word));
        let runner = argv.map(|argv| match argv.get(1).map(String::as_str) {
            Some("nextest") => TestTool::Nextest,
            _ => TestTool::Libtest,
        });
        let status = match summary {
            Summary::CaughtMutant => Status::Killed,
            Summary::MissedMutant => Status::Survived,
            Summary::Success => Status::NotRun,
            Summary::Timeout if runner.is_some() => Status::TimedOut,
            Summary::Failure if runner.is_some() => Status::Crashed,
            Summary::Unviable | Summary::Timeout | Summary::Failure => Status::Unviable,
        };
        let program_words = if runner == Some(TestTool::Nextest) { 3 } else { 2 };
        Some(Self {
            mutant: if let Scenario::Mutant(mutant) = scenario { Some(mutant) } else { None },
            status,
            is_success: summary == Summary::Success,
            log_path,
            phases: phase_results.len(),
            runner,
            fails_fast: runner == Some(TestTool::Libtest)
                && (has("--fail-fast") || !has("--no-fail-fast")),
            arguments: argv.into_iter().flatten().skip(program_words).cloned().collect(),
        })
    }
}

impl Mutant {
    pub fn line(&self) -> u32 {
        self.span.as_ref().map(|span| span.start.line).or(self.line).unwrap_or(0)
    }

    pub fn anchor(&self) -> Anchor<'_> {
        let function = match &self.function {
            Some(Function::Described { function_name: name } | Function::Named(name)) => name,
            None => "",
        };
        let column = self.span.as_ref().map_or(0, |span| span.start.column);
        let position = Anchor::position_at(self.line(), column);
        Anchor { function, change: &self.replacement, position, ..Anchor::default() }
    }

    /// Where a line of the mutated file is in the unchanged one.
    pub fn original_line(&self, line: u32) -> Option<u32> {
        let Span { start, end } = self.span.as_ref()?;
        let added = u32::try_from(self.replacement.matches('\n').count()).ok()?;
        match line.checked_sub(start.line.checked_add(added)?) {
            Some(below @ 1..) => end.line.checked_add(below),
            _ => Some(line),
        }
    }
}
