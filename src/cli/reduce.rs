//! `suitecut reduce`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::Args;

use super::interrupt::done_or_interrupted;
use super::output::{tell, warn};
use super::report::HtmlReport;
use super::request::{Prepared, Request};
use super::solver::watched;
use super::suite::{NamedSuite, SuiteFlags};
use crate::error::Result;
use crate::export::summary;
use crate::study::explain::Explainer;
use crate::study::review::Review;

/// Find the smallest or cheapest suite that covers all that the whole suite covers
#[derive(Args)]
#[command(after_help = "Example:\n  suitecut reduce kills.csv > keep.txt")]
pub struct ReduceArguments {
    #[command(flatten)]
    request: Request,
    #[command(flatten)]
    suite: SuiteFlags,
    /// Also write a page with the summary, a plot and each test's reason
    #[arg(long, value_name = "FILE.html", help_heading = "Output")]
    report: Option<PathBuf>,
    /// Also show what each rule removed, and the time of each phase
    #[arg(short, long, help_heading = "Output", conflicts_with = "quiet", hide_short_help = true)]
    verbose: bool,
}

pub fn run(arguments: ReduceArguments) -> Result<ExitCode> {
    let ReduceArguments { request, suite: flags, report, verbose } = arguments;
    let (start, quiet) = (Instant::now(), flags.output.quiet);
    let destination = flags.destination(&request)?;
    let report = report
        .map(|path| HtmlReport::open(&path, &request, &request.files(), &destination))
        .transpose()?;
    let Prepared { matrix, policy, mut options } =
        request.prepare(quiet, |matrix| flags.links(matrix))?;
    destination.refuse_overwrite("-o", &matrix.opened)?;
    if let Some(report) = &report {
        report.refuse_overwrite(&matrix.opened)?;
    }
    options.reduce.order = flags.order;
    let reading = start.elapsed();
    let mut outcome = watched(&matrix, &policy, &options.reduce, quiet)?;

    let (kept, dropped, problem) =
        (outcome.kept.clone(), outcome.dropped(), (&matrix, &policy, &options));
    let written = flags.write(
        destination,
        &NamedSuite {
            matrix: &matrix,
            kept,
            dropped,
            problem,
            outcome: &outcome,
            is_for_change: false,
        },
    )?;
    outcome.warnings.extend(written.warnings);
    if written.is_read {
        warn(outcome.warnings());
    }
    if let Some(report) = report {
        let explainer =
            Explainer::new(&matrix, &policy, &options.reduce.constraints, outcome.suite())?;
        report.write(&Review::of(&explainer, None), &outcome, &options.reduce)?;
    }
    if written.is_read && !quiet {
        if verbose {
            tell(summary::details(&outcome, reading));
        }
        tell(summary::summary(&matrix, &policy, &outcome, &options.reduce, start.elapsed()));
        if let Some(how_to_run) = written.how_to_run {
            tell(how_to_run);
        }
    }
    Ok(done_or_interrupted())
}
