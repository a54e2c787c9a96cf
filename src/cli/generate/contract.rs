//! `suitecut generate contract`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, value_parser};

use super::model::{ModelArguments, RowsArguments};
use crate::cli::interrupt::{catch_interrupts, done_or_interrupted, since_interrupt};
use crate::cli::output::{OutputFlags, tell, warn};
use crate::cli::solver::watched;
use crate::error::Result;
use crate::generate::contract::{CandidateSource, ContractKills, ContractReport};
use crate::generate::rows;
use crate::policy::Policy;
use crate::reduce::{Algorithm, Options};
use crate::stop::Stop;

/// Find the fewest inputs that tell a precondition from its mutants
///
/// The model's constraints are the precondition. An input kills a mutant when one of the two
/// accepts it and the other does not.
#[derive(Args)]
#[command(after_help = "Examples:
  suitecut generate contract data/lcm.txt
  suitecut generate contract data/lcm.txt --data data/lcm-data.tsv --algorithm sequential")]
pub struct ContractArguments {
    #[command(flatten)]
    model: ModelArguments,
    /// Take the candidates from this table [default: combinations of the model's values]
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// Keep only inputs that the precondition accepts
    #[arg(long)]
    valid_only: bool,
    /// Try at most this many combinations [default: up to a million, by the model's size]
    #[arg(long, value_name = "N", conflicts_with = "data")]
    #[arg(value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    candidates: Option<u64>,
    /// How inputs are selected, as in reduce; sequential is the classic filter
    #[arg(long, value_name = "NAME", default_value = "auto", hide_possible_values = true)]
    algorithm: Algorithm,
    /// Search for the fewest inputs for about N million steps
    #[arg(long, value_name = "N", default_value_t = Options::DEFAULT_EFFORT)]
    effort: u64,
    /// The same model, options and seed give the same inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    rows: RowsArguments,
}

pub fn run(arguments: ContractArguments) -> Result<ExitCode> {
    let ContractArguments {
        model: flags,
        data,
        valid_only,
        candidates,
        algorithm,
        effort,
        seed,
        rows,
    } = arguments;
    let RowsArguments { to, output: OutputFlags { output, quiet } } = rows;
    let (destination, model, table) = flags.open(data.as_deref(), output.as_deref())?;
    let mut warnings = model.warnings.clone();
    if let Some(table) = &table {
        warn(&table.warnings);
        warnings.extend_from_slice(&table.warnings);
    }
    let told = warnings.len();

    catch_interrupts();
    let origin =
        table.map_or(CandidateSource::Values { most: candidates, seed }, CandidateSource::Table);
    let kills = ContractKills::find(&model, origin, valid_only, Stop(&since_interrupt))?;
    let options = Options { algorithm, seed, effort: Some(effort), ..Options::default() };
    let outcome = watched(&kills.matrix, &Policy::plain(&kills.matrix, true), &options, quiet)?;
    let report = ContractReport::new(&kills, &outcome, warnings);

    if destination.write(|out| rows::write(out, to, &model, &report.rows, &report))? {
        warn(&report.warnings[told..]);
        if !quiet {
            tell(report.summary());
        }
    }
    Ok(done_or_interrupted())
}
