//! `suitecut review`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};

use super::CHECK_FAILED;
use super::against::read_old;
use super::input::{self, blame};
use super::interrupt::done_or_interrupted;
use super::output::{Destination, OutputFlags, tell, warn};
use super::report::HtmlReport;
use super::request::{Prepared, Request, stored_suite};
use super::solver::watched;
use crate::error::{Error, Result};
use crate::export::list::{self, Listed};
use crate::export::table::Markup;
use crate::import::ReadOptions;
use crate::matrix::Matrix;
use crate::message::{counted, examples};
use crate::study::explain::Explainer;
use crate::study::json::named;
use crate::study::review::overview::{Overview, Truncation};
use crate::study::review::{self, OldTests, Review};

/// Say which tests can be deleted, and whether new tests add anything
#[derive(Args)]
#[command(after_help = "Examples:
  suitecut review matrix.csv
  suitecut review matrix.csv --against main.csv --fail-on-redundant --to markdown")]
pub struct ReviewArguments {
    /// Review only the tests that this older matrix or report lacks
    #[arg(long, value_name = "OLD")]
    against: Vec<PathBuf>,
    /// Review only the tests that this list lacks; - reads a pipe
    #[arg(long, value_name = "FILE", conflicts_with = "against", hide_short_help = true)]
    old_tests: Option<PathBuf>,
    /// Exit 1 if a reviewed test adds nothing
    #[arg(long)]
    fail_on_redundant: bool,
    #[command(flatten)]
    request: Request,
    /// What to write
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    to: To,
    /// Show every test, and cut no name
    #[arg(long, help_heading = "Output", hide_short_help = true)]
    all: bool,
    /// Also write a page with the review and each test's reason
    #[arg(long, value_name = "FILE.html", help_heading = "Output", hide_short_help = true)]
    report: Option<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum To {
    /// Tables, with the best candidates first
    Text,
    /// The same, for a pull request
    Markdown,
    /// Every test with its verdict
    Json,
    /// The names of the tests to delete, one a line
    List,
}

pub fn run(arguments: ReviewArguments) -> Result<ExitCode> {
    let ReviewArguments {
        against,
        old_tests,
        request,
        to,
        output: OutputFlags { output, quiet },
        ..
    } = &arguments;
    let mut files = request.files();
    let others = against.iter().chain(old_tests).map(PathBuf::as_path);
    files.extend(others.chain(request.previous_file()).map(input::file_or_pipe));
    input::check_one_pipe(files.iter().copied())?;
    let destination = Destination::open(output.as_deref(), &files)?;
    let report = arguments
        .report
        .as_deref()
        .map(|path| HtmlReport::open(path, request, &files, &destination))
        .transpose()?;
    let Prepared { mut matrix, mut policy, options } =
        request.prepare(*quiet, |_| Ok(Vec::new()))?;
    let old = arguments.old(&mut matrix, &options.read)?;
    destination.refuse_overwrite("-o", &matrix.opened)?;
    if let Some(report) = &report {
        report.refuse_overwrite(&matrix.opened)?;
    }
    if let Some(old) = &old {
        old.keep(&mut policy)?;
    }
    let mut outcome = watched(&matrix, &policy, &options.reduce, *quiet)?;
    // Such tests are not dropped here: their verdict is `unjudged`.
    outcome.warnings.retain(|warning| warning.code != "unmeasured-tests");
    let explainer = Explainer::new(&matrix, &policy, &options.reduce.constraints, outcome.suite())?;
    let review = Review::of(&explainer, old.as_ref());
    outcome.warnings.extend(review.warning());

    let to_delete = named(&matrix.tests, review::to_delete(&review.judgements));
    if *to == To::List {
        outcome.warnings.extend(list::warning(&to_delete));
    }
    let truncation = if arguments.all { Truncation::NONE } else { Truncation::GLANCE };
    let is_read = destination.write(|out| match to {
        To::Text => Overview::of(&review, truncation).write(out, Markup::Terminal),
        To::Markdown => Overview::of(&review, truncation).write(out, Markup::Markdown),
        To::Json => review::json::write(out, &review, outcome.warnings()),
        To::List => list::write(out, &to_delete),
    })?;
    if let Some(report) = report {
        report.write(&review, &outcome, &options.reduce)?;
    }
    if is_read {
        warn(outcome.warnings());
        match to {
            To::List | To::Json if !quiet => tell(review.lead().join("\n")),
            // A list has no room for it, and is advice to delete.
            To::List if review.rests_on_a_hint() => tell(review.caveat()),
            _ => {}
        }
    }
    let idle = named(&matrix.tests, review.adding_nothing());
    let code = done_or_interrupted();
    if arguments.fail_on_redundant && !idle.is_empty() && code == ExitCode::SUCCESS {
        let count = counted(idle.len(), "test");
        tell(format_args!("failed: nothing is added by {count}: {}", examples(idle)));
        return Ok(CHECK_FAILED.into());
    }
    Ok(code)
}

impl ReviewArguments {
    /// `None` if all tests are to be reviewed. The files that this reads join those of the matrix.
    fn old(&self, matrix: &mut Matrix, read: &ReadOptions) -> Result<Option<OldTests>> {
        if let Some(path) = &self.old_tests {
            let stored = stored_suite(path, Listed::Kept)?;
            return OldTests::listed(&stored, matrix).map(Some).map_err(blame(path));
        }
        let Some(first) = self.against.first() else { return Ok(None) };
        // A place to exclude may be newer than that run.
        let read = ReadOptions { exclude: Vec::new(), ..read.without_costs() };
        let for_lists = |error: Error| error.fix("a list of test names goes to --old-tests");
        let old = read_old(&self.against, &read, self.output.quiet).map_err(for_lists)?;
        matrix.opened.extend_from_slice(&old.opened);
        OldTests::of_run(&old, matrix).map(Some).map_err(for_lists).map_err(blame(first))
    }
}
