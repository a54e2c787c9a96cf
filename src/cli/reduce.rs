//! `suitecut reduce`

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::LazyLock;
use std::time::Instant;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::interrupt::done_or_interrupted;
use super::output::{Destination, OutputFlags, tell, warn};
use super::report::Report;
use super::request::{Prepared, Request};
use super::solver::watched;
use crate::error::Result;
use crate::export::list::Listed;
use crate::export::runner::{Choice, Runner};
use crate::export::{self, list, summary};
use crate::policy::Doubt;
use crate::reduce::Order;

/// Find the smallest or cheapest suite that covers all that the whole suite covers
#[derive(Args)]
#[command(after_help = "Example:\n  suitecut reduce kills.csv > keep.txt")]
pub struct Arguments {
    #[command(flatten)]
    request: Request,
    /// What to write
    #[arg(long, value_name = "FORMAT", default_value = "list", help_heading = "Output")]
    to: To,
    /// Write the dropped tests, so that tests written later still run
    #[arg(long, help_heading = "Output")]
    dropped: bool,
    /// The order of the kept tests
    #[arg(
        long,
        default_value = "input",
        help_heading = "Output",
        conflicts_with = "dropped",
        hide_short_help = true
    )]
    order: Order,
    #[command(flatten)]
    output: OutputFlags,
    /// Also write a page with the summary, a plot and each test's reason
    #[arg(long, value_name = "FILE.html", help_heading = "Output")]
    report: Option<PathBuf>,
    /// Also show what each rule removed, and the time of each phase
    #[arg(short, long, help_heading = "Output", conflicts_with = "quiet", hide_short_help = true)]
    verbose: bool,
}

#[derive(Clone, Copy)]
enum To {
    List,
    Json,
    Matrix,
    Runner(Runner),
}

impl ValueEnum for To {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<To>> = LazyLock::new(|| {
            let runners = Runner::value_variants().iter().copied().map(To::Runner);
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

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { request, to, dropped, order, output, report, verbose } = arguments;
    let OutputFlags { output, quiet } = output;
    let start = Instant::now();
    let listed = if dropped { Listed::Dropped } else { Listed::Kept };
    let destination = Destination::open(output.as_deref(), &request.files())?;
    let report = report.map(|path| Report::open(&path, &request, &destination)).transpose()?;
    let Prepared { matrix, policy, mut options } = request.prepare(quiet, |matrix| match to {
        To::Runner(runner) => runner.prepare(matrix, listed),
        _ => Ok(Vec::new()),
    })?;
    destination.spare("-o", &matrix.opened)?;
    report.iter().try_for_each(|report| report.spare(&matrix))?;
    options.reduce.order = order;
    let reading = start.elapsed();
    let mut outcome = watched(&matrix, &policy, &options.reduce, quiet)?;

    let tests = if dropped { outcome.dropped() } else { outcome.kept.clone() };
    let (mut command, is_saved) = (None, destination.file().is_some());
    let is_read = match to {
        To::List => {
            let names: Vec<&str> = tests.iter().map(|&test| matrix.tests.get(test)).collect();
            outcome.warnings.extend(list::warning(&names));
            destination.write(|out| list::write(out, &names))?
        }
        To::Json => destination
            .write(|out| export::json::write(out, &matrix, &policy, &outcome, &options, dropped))?,
        To::Matrix => destination.write(|out| export::matrix::write(out, &matrix, &tests))?,
        To::Runner(runner) => {
            let runs = |&test: &_| policy.evidence.doubt(test) != Some(Doubt::RunsApart);
            let kept = &Vec::from_iter(outcome.kept.iter().copied().filter(runs));
            let (dropped, file) = (&outcome.dropped(), destination.file());
            let selection =
                runner.select(&Choice { matrix: &matrix, kept, dropped, listed, file })?;
            outcome.warnings.extend(selection.warnings);
            command = Some(selection.command);
            destination.write(|out| out.write_all(selection.text.as_bytes()))?
        }
    };
    if is_read {
        warn(outcome.warnings());
    }
    if let Some(report) = report {
        report.write(&matrix, &policy, &outcome, &options.reduce)?;
    }
    if is_read && !quiet {
        if verbose {
            tell(summary::details(&outcome, reading));
        }
        tell(summary::summary(&matrix, &policy, &outcome, &options.reduce, start.elapsed()));
        if let Some(command) = command {
            tell(summary::how_to_run(&command, listed, is_saved));
        }
    }
    Ok(done_or_interrupted())
}
