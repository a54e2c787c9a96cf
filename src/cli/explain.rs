//! `suitecut explain`

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::{ArgGroup, Args, ValueEnum};
use serde_json::json;

use super::change::{ChangeFlags, ChangeSelection};
use super::input;
use super::interrupt::done_or_interrupted;
use super::output::{Destination, OutputFlags, tell, warn};
use super::request::{Prepared, Request, stored_suite};
use super::solver::watched;
use crate::audit::{Audit, StoredSuite, findings};
use crate::error::{Error, Result};
use crate::export::json::StoredOptions;
use crate::export::list::Listed;
use crate::export::summary::summary;
use crate::impact;
use crate::reduce::Order;
use crate::study::explain::{self, Explainer, Question};
use crate::study::json;

/// The flags that mean nothing when there is no solving.
const SOLVER_FLAGS: [&str; 8] = [
    "algorithm",
    "no_simplify",
    "seed",
    "effort",
    "time_limit",
    "Fish",
    "previous",
    "previous_dropped",
];

/// Say why a test is kept or which tests replace it, and who covers a requirement
#[derive(Args)]
#[command(
    group = ArgGroup::new("question").required(true).multiple(true),
    after_help = "Example:\n  suitecut explain kills.csv --suite keep.txt --test test_rounding"
)]
pub struct ExplainArguments {
    /// Explain this test; repeat the flag for more
    #[arg(long = "test", value_name = "NAME", group = "question", allow_hyphen_values = true)]
    tests: Vec<String>,
    /// List the tests that hit this requirement; repeat the flag for more
    #[arg(
        long = "requirement",
        value_name = "NAME",
        group = "question",
        allow_hyphen_values = true
    )]
    requirements: Vec<String>,
    /// Explain this list or JSON result, not a new suite; - reads a pipe
    #[arg(long, value_name = "FILE", conflicts_with_all = SOLVER_FLAGS)]
    suite: Option<PathBuf>,
    /// The list names the dropped tests, and the suite is all the others
    #[arg(long, requires = "suite")]
    dropped: bool,
    /// Explain what select chooses for the project's changes
    #[arg(long, conflicts_with_all = ["suite", "requirements"], hide_short_help = true)]
    select: bool,
    #[command(flatten)]
    request: Request,
    #[command(flatten)]
    change: ChangeFlags,
    /// What to write
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    to: To,
    #[command(flatten)]
    output: OutputFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum To {
    /// Sentences, with long lists cut
    Text,
    /// Everything
    Json,
}

pub fn run(arguments: ExplainArguments) -> Result<ExitCode> {
    let ExplainArguments {
        tests,
        requirements,
        suite,
        dropped,
        select,
        request,
        change,
        to,
        output,
    } = arguments;
    let OutputFlags { output, quiet } = output;
    let start = Instant::now();
    let mut files = request.files();
    files.extend(suite.as_deref().or(request.previous_file()).map(input::file_or_pipe));
    input::check_one_pipe(files.iter().copied())?;
    let listed = if dropped { Listed::Dropped } else { Listed::Kept };
    let read = |path: &Path| stored_suite(path, listed);
    let stored = suite.as_deref().map(read).transpose()?;
    let destination = Destination::open(output.as_deref(), &files)?;
    if select {
        return explain_selection(
            &change.select(&request, Order::default(), quiet, |_| Ok(Vec::new()))?,
            &tests,
            to,
            destination,
            quiet,
        );
    }
    if change.all_affected || change.python.is_some() {
        return Err(
            Error::new("--all-affected and --python are about a change").fix("add --select")
        );
    }
    let Prepared { matrix, policy, options: StoredOptions { reduce: options, .. } } = match &stored
    {
        Some(stored) => prepare_for(stored, &request, quiet)?,
        None => request.prepare(quiet, |_| Ok(Vec::new()))?,
    };
    destination.refuse_overwrite("-o", &matrix.opened)?;
    if let Some((path, stored)) = suite.as_deref().zip(stored.as_ref()) {
        stored.check_dropped(&matrix).map_err(input::blame(path))?;
    }
    let question = Question::of(&matrix, &tests, &requirements)?;

    let (suite, warnings, summary) = match &stored {
        Some(stored) => (
            stored.tests(&matrix),
            [matrix.warnings(), &policy.warnings].concat(),
            findings::summary(&matrix, &policy, &Audit::of(&matrix, &policy, stored)),
        ),
        None => {
            let outcome = watched(&matrix, &policy, &options, quiet)?;
            let summary = summary(&matrix, &policy, &outcome, &options, start.elapsed());
            (outcome.suite(), outcome.warnings, summary)
        }
    };
    let explainer = Explainer::new(&matrix, &policy, &options.constraints, suite)?;
    let is_read = destination.write(|out| match to {
        To::Text => explain::text::write(out, &explainer, &question),
        To::Json => explain::json::write(out, &explainer, &question, &warnings),
    })?;
    if is_read {
        warn(&warnings);
    }
    if is_read && !quiet {
        tell(summary);
    }
    Ok(done_or_interrupted())
}

fn explain_selection(
    selection: &ChangeSelection,
    tests: &[String],
    to: To,
    destination: Destination,
    quiet: bool,
) -> Result<ExitCode> {
    let ChangeSelection { collected, impacts, demands, outcome } = selection;
    destination.refuse_overwrite("-o", &collected.matrix.opened)?;
    let (suite, question) = (outcome.suite(), Question::of(&demands.matrix, tests, &[])?);
    let answers = Vec::from_iter(
        question.tests.iter().map(|&test| impact::explain::answer(impacts, demands, &suite, test)),
    );
    let is_read = destination.write(|out| match to {
        To::Text => impact::explain::write_text(out, &answers),
        To::Json => json::write(out, json!({"tests": answers}), outcome.warnings()),
    })?;
    if is_read {
        warn(outcome.warnings());
    }
    if is_read && !quiet {
        tell(impact::summary::summary(impacts, demands, outcome));
    }
    Ok(done_or_interrupted())
}

/// The flags, and the suite's own options where none is given.
fn prepare_for(stored: &StoredSuite, request: &Request, quiet: bool) -> Result<Prepared> {
    let StoredOptions { read, mut reduce } = stored.options();
    let flags = request.policy.read()?;
    let read = request.input.options(read);
    let matrix = request.input.read(&read, quiet)?;
    reduce.unit_cost |= request.solver.options().unit_cost;
    let policy = flags.over_stored(&matrix, &mut reduce)?;
    Ok(Prepared { matrix, policy, options: StoredOptions { read, reduce } })
}
