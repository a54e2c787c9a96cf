//! `suitecut review`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};

use super::CHECK_FAILED;
use super::input;
use super::interrupt::done_or_interrupted;
use super::output::{Destination, OutputFlags, tell, warn};
use super::report::HtmlReport;
use super::request::{Prepared, Request, stored_suite};
use super::solver::watched;
use crate::bits::{Mask, TestId};
use crate::error::{Error, Result};
use crate::export::list::{self, Listed};
use crate::export::table::{self, Markup};
use crate::import::ReadOptions;
use crate::matrix::Matrix;
use crate::message::{counted, examples};
use crate::study::explain::Explainer;
use crate::study::review::overview::Overview;
use crate::study::review::{self, Review};
use crate::verify::find_tests;

const MOST_ROWS: usize = 40;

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
    /// Cut no table
    #[arg(long, help_heading = "Output", hide_short_help = true)]
    all: bool,
    /// Also write a page with the review and each test's reason
    #[arg(long, value_name = "FILE.html", help_heading = "Output", hide_short_help = true)]
    report: Option<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
}

#[derive(Clone, Copy, ValueEnum)]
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
    files.extend(against.iter().chain(old_tests).map(|path| input::file_or_pipe(path)));
    input::check_one_pipe(
        files.iter().copied().chain(request.previous_file().map(input::file_or_pipe)),
    )?;
    let destination = Destination::open(output.as_deref(), &files)?;
    let report = arguments
        .report
        .as_deref()
        .map(|path| HtmlReport::open(path, request, &files, &destination))
        .transpose()?;
    let Prepared { matrix, mut policy, options } = request.prepare(*quiet, |_| Ok(Vec::new()))?;
    let (old, opened) = arguments.old(&matrix, &options.read)?;
    destination.refuse_overwrite("-o", &opened)?;
    if let Some(report) = &report {
        report.refuse_overwrite(&opened)?;
    }
    if let Some(old) = &old {
        if policy.budget.is_some() {
            return Err(Error::new("the old tests all stay, so --budget has no meaning here")
                .fix("leave it out"));
        }
        review::keep_old_tests(&mut policy, old);
    }
    let mut outcome = watched(&matrix, &policy, &options.reduce, *quiet)?;
    // The verdicts say this of each test.
    outcome.warnings.retain(|warning| !["no-hits", "unmeasured-tests"].contains(&warning.code));
    let explainer = Explainer::new(&matrix, &policy, &options.reduce.constraints, outcome.suite())?;
    let review = Review::of(&explainer, old.as_ref());

    let tables = |out: &mut dyn std::io::Write, markup| {
        let Overview { lead, tables } =
            Overview::of(&review, if arguments.all { usize::MAX } else { MOST_ROWS });
        table::write(out, markup, &[], &lead)?;
        writeln!(out).and_then(|()| table::write(out, markup, &tables, &[]))
    };
    let spare = review.judgements.iter().filter(|it| it.advice.is_to_delete());
    let spare = Vec::from_iter(spare.map(|it| matrix.tests.get(it.test)));
    let is_read = destination.write(|out| match to {
        To::Text => tables(out, Markup::Terminal),
        To::Markdown => tables(out, Markup::Markdown),
        To::Json => review::json::write(out, &review, outcome.warnings()),
        To::List => list::write(out, &spare),
    })?;
    if let Some(report) = report {
        report.write(&review, &outcome, &options.reduce)?;
    }
    if is_read {
        warn(outcome.warnings());
    }
    if is_read && matches!(to, To::List | To::Json) && !quiet {
        tell(Overview::of(&review, 1).lead.join("\n"));
    }
    let idle = Vec::from_iter(review.adding_nothing().map(|it| matrix.tests.get(it.test)));
    let code = done_or_interrupted();
    if arguments.fail_on_redundant && !idle.is_empty() && code == ExitCode::SUCCESS {
        tell(format_args!(
            "failed: nothing is added by {}: {}",
            counted(idle.len(), "test"),
            examples(idle)
        ));
        return Ok(CHECK_FAILED.into());
    }
    Ok(code)
}

impl ReviewArguments {
    /// The old tests, if only the others are to be reviewed, and all files that readers have opened.
    fn old(
        &self,
        matrix: &Matrix,
        read: &ReadOptions,
    ) -> Result<(Option<Mask<TestId>>, Vec<PathBuf>)> {
        if let Some(path) = &self.old_tests {
            let stored = stored_suite(path, Listed::Kept)?;
            stored.check_known(matrix).map_err(input::blame(path))?;
            return Ok((Some(stored.tests(matrix)), matrix.opened.clone()));
        }
        let Some(first) = self.against.first() else { return Ok((None, matrix.opened.clone())) };
        let read = ReadOptions { costs: None, cost: None, ..read.clone() };
        let old = input::read(
            self.against.iter().map(|path| input::file_or_pipe(path)),
            &read,
            self.output.quiet,
        )?;
        let (tests, unknown) = find_tests(matrix, old.tests());
        if tests.count() == 0 {
            let fault = format!("the input has none of these older tests: {}", examples(unknown));
            return Err(Error::new(fault)
                .in_file(first.display())
                .fix("give a matrix of the same suite, from the same tool"));
        }
        Ok((Some(tests), [&matrix.opened[..], &old.opened].concat()))
    }
}
