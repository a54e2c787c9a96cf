//! The flags that say how a suite is written, and writing it.

use std::sync::LazyLock;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::output::{Destination, OutputFlags};
use super::request::{Request, stored_suite};
use crate::audit::StoredSuite;
use crate::bits::TestId;
use crate::error::{Error, Result};
use crate::export::json::StoredOptions;
use crate::export::list::Listed;
use crate::export::runner::{ChosenTests, DESELECT, ExportRunner};
use crate::export::{self, list, summary};
use crate::matrix::Matrix;
use crate::message::Warning;
use crate::policy::{Doubt, GroupLink, Policy};
use crate::reduce::{Order, Outcome};

#[derive(Args)]
pub struct SuiteFlags {
    /// What to write
    #[arg(long, value_name = "FORMAT", default_value = "list", help_heading = "Output")]
    pub to: To,
    /// Write the dropped tests, so that tests written later still run
    #[arg(long, help_heading = "Output")]
    pub dropped: bool,
    /// The order of the kept tests
    #[arg(
        long,
        default_value = "input",
        help_heading = "Output",
        conflicts_with = "dropped",
        hide_short_help = true
    )]
    pub order: Order,
    #[command(flatten)]
    pub output: OutputFlags,
}

#[derive(Clone, Copy)]
pub enum To {
    List,
    Json,
    Matrix,
    Runner(ExportRunner),
}

impl ValueEnum for To {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<To>> = LazyLock::new(|| {
            let runners = ExportRunner::value_variants().iter().copied().map(To::Runner);
            [To::List, To::Json, To::Matrix].into_iter().chain(runners).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::List => ("list", "The kept names, one a line"),
            Self::Json => ("json", "The whole result, with its bound and certificate"),
            Self::Matrix => ("matrix", "The kept rows, as CSV"),
            Self::Runner(runner) => return runner.to_possible_value(),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

pub struct NamedSuite<'a> {
    /// Has the names and the rows of these tests.
    pub matrix: &'a Matrix,
    pub kept: Vec<TestId>,
    pub dropped: Vec<TestId>,
    /// What the outcome was found for.
    pub problem: (&'a Matrix, &'a Policy, &'a StoredOptions),
    pub outcome: &'a Outcome,
    pub is_for_change: bool,
}

#[derive(Default)]
pub struct Written {
    /// False if the reader has closed the pipe.
    pub is_read: bool,
    pub warnings: Vec<Warning>,
    pub how_to_run: Option<String>,
}

impl SuiteFlags {
    fn listed(&self) -> Listed {
        if self.dropped { Listed::Dropped } else { Listed::Kept }
    }

    /// The previous suite may be renewed in place, but only in its own form: what runs it would
    /// take the kept tests for the dropped ones, or the other way round.
    pub fn destination(&self, request: &Request) -> Result<Destination> {
        let destination = Destination::open(self.output.output.as_deref(), &request.files())?;
        let renewed = request.previous().filter(|(path, _)| destination.replacing(path).is_some());
        let Some((path, listed)) = renewed else { return Ok(destination) };
        let (is_list, is_for_pytest) = match self.to {
            To::Runner(runner) => (false, runner == ExportRunner::Pytest),
            to => (matches!(to, To::List), false),
        };
        let (is_alike, form, flags) = match stored_suite(path, listed)? {
            StoredSuite::Result(_) => (matches!(self.to, To::Json), "a JSON result", "--to json"),
            StoredSuite::List(_, Listed::Kept) => (
                !self.dropped && (is_list || is_for_pytest),
                "a list of kept tests",
                "--to list or --to pytest, and no --dropped",
            ),
            StoredSuite::List(text, Listed::Dropped) => match list::names(&text).next() {
                Some(line) if line.trim().starts_with(DESELECT) => (
                    self.dropped && is_for_pytest,
                    "pytest's arguments for dropped tests",
                    "--dropped and --to pytest",
                ),
                // An empty file is of either form.
                line => (
                    self.dropped && (is_list || is_for_pytest && line.is_none()),
                    "a list of dropped tests",
                    "--dropped and --to list",
                ),
            },
        };
        if is_alike {
            return Ok(destination);
        }
        Err(Error::new(format!("this holds {form}, and would be replaced by something else"))
            .in_file(path.display())
            .fix(format!("to renew it, give {flags}; or give -o another name")))
    }

    /// The tests that the runner cannot tell apart.
    pub fn links(&self, matrix: &mut Matrix) -> Result<Vec<GroupLink>> {
        match self.to {
            To::Runner(runner) => runner.prepare(matrix, self.listed()),
            _ => Ok(Vec::new()),
        }
    }

    pub fn write(&self, destination: Destination, suite: &NamedSuite<'_>) -> Result<Written> {
        let NamedSuite { matrix, problem: (solved, policy, options), outcome, .. } = *suite;
        let tests = if self.dropped { &suite.dropped } else { &suite.kept };
        let mut written = Written::default();
        written.is_read = match self.to {
            To::List => {
                let names: Vec<&str> = tests.iter().map(|&test| matrix.tests.get(test)).collect();
                written.warnings.extend(list::warning(&names));
                destination.write(|out| list::write(out, &names))?
            }
            To::Json => destination.write(|out| {
                export::json::write(
                    out,
                    solved,
                    policy,
                    outcome,
                    options,
                    self.listed(),
                    suite.is_for_change,
                )
            })?,
            To::Matrix => destination.write(|out| export::matrix::write(out, matrix, tests))?,
            To::Runner(runner) => {
                let runs = |&test: &_| policy.evidence.doubt(test) != Some(Doubt::RunsApart);
                let kept = &Vec::from_iter(suite.kept.iter().copied().filter(runs));
                let (dropped, listed, file) = (&suite.dropped, self.listed(), destination.file());
                let selection = runner.select(&ChosenTests {
                    matrix,
                    kept,
                    dropped,
                    listed,
                    may_be_empty: suite.is_for_change,
                    file,
                })?;
                written.warnings = selection.warnings;
                written.how_to_run =
                    Some(summary::how_to_run(&selection.command, listed, file.is_some()));
                destination.write(|out| out.write_all(selection.text.as_bytes()))?
            }
        };
        Ok(written)
    }
}
