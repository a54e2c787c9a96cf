//! `suitecut generate pairwise`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Args;

use super::model::{ModelArguments, RowsArguments};
use crate::cli::interrupt::done_or_interrupted;
use crate::cli::output::{OutputFlags, tell, warn};
use crate::cli::solver::{parse_time, watching};
use crate::error::Result;
use crate::generate::pairwise::{PairwiseDetails, PairwiseOptions, generate, summary};
use crate::generate::rows;
use crate::matrix::Cost;

/// Write few rows that cover every valid pair of a model's values
#[derive(Args)]
#[command(after_help = "Example:\n  suitecut generate pairwise checkout.pict > cases.tsv")]
pub struct PairwiseArguments {
    #[command(flatten)]
    model: ModelArguments,
    /// Combine the values of N parameters, or of all with max (PICT's /o) [default: 2]
    #[arg(long, value_name = "N", value_parser = parse_strength)]
    strength: Option<usize>,
    /// Start from these rows, which may be partial (PICT's /e)
    #[arg(long, value_name = "FILE")]
    seed_rows: Option<PathBuf>,
    /// The same model, options and seed give the same rows
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Search")]
    seed: u64,
    #[arg(long, value_name = "N", help_heading = "Search", help = format!(
        "Search for about N million steps [default: up to {}]", PairwiseOptions::DEFAULT_EFFORT
    ))]
    effort: Option<u64>,
    /// Search for this long, such as 30s or 2m
    #[arg(long, value_name = "TIME", value_parser = parse_time, help_heading = "Search")]
    time_limit: Option<Duration>,
    #[command(flatten)]
    rows: RowsArguments,
    /// List every combination that the constraints rule out
    #[arg(short, long, help_heading = "Output", conflicts_with = "quiet")]
    verbose: bool,
}

pub fn run(arguments: PairwiseArguments) -> Result<ExitCode> {
    let PairwiseArguments {
        model: source,
        strength,
        seed_rows,
        seed,
        effort,
        time_limit,
        rows,
        verbose,
    } = arguments;
    let RowsArguments { to, output: OutputFlags { output, quiet } } = rows;
    let (destination, model, table) = source.open(seed_rows.as_deref(), output.as_deref())?;
    let (seeds, seed_warnings) = table.map(|table| table.into_seeds(&model)).unwrap_or_default();
    warn(&seed_warnings);
    let options = PairwiseOptions { strength, seed, effort, time_limit, seeds };
    let outcome = watching(quiet, Cost::ONE, |watch| generate(&model, &options, watch))?;
    let warnings = [&model.warnings[..], &seed_warnings, &outcome.warnings].concat();
    let (spelt, details) = (
        rows::spell(&model, &outcome.rows),
        PairwiseDetails::new(&model, &outcome, seed, &warnings),
    );
    if destination.write(|out| rows::write(out, to, &model, &spelt, &details))? {
        warn(&outcome.warnings);
        if !quiet {
            tell(summary(&model, &outcome, &options, verbose));
        }
    }
    Ok(done_or_interrupted())
}

pub fn parse_strength(text: &str) -> std::result::Result<usize, &'static str> {
    match text {
        "max" => Ok(PairwiseOptions::MAX_STRENGTH),
        _ => text
            .parse()
            .map(NonZeroUsize::get)
            .map_err(|_| "expected a whole number from 1, or max"),
    }
}
