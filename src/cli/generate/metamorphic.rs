//! `suitecut generate metamorphic`

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::model::ModelArguments;
use super::pairwise::parse_strength;
use crate::child::Orphans;
use crate::cli::CHECK_FAILED;
use crate::cli::interrupt::{catch_interrupts, since_interrupt};
use crate::cli::output::{Destination, OutputFlags, tell, warn};
use crate::cli::progress::steps_bar;
use crate::cli::solver::parse_time;
use crate::error::Result;
use crate::export::json::write_pretty;
use crate::generate::metamorphic::{ProgramUnderTest, require_relations, try_relations};
use crate::generate::pairwise::{self, PairwiseOptions};
use crate::reduce::Watch;
use crate::stop::Stop;

/// Test a program that has no oracle, by relations between its runs
///
/// The model's pairwise rows are the source tests. Each relation makes a follow-up of a source row,
/// and says how the two outputs compare. A violation exits 1.
#[derive(Args)]
#[command(after_help = "A relation, below the model's parameters:
  RELATION \"odd\" SET [x] = -[x] EXPECT followup = -source WITHIN 1e-9;

Example:
  suitecut generate metamorphic data/sine.txt --run 'python3 data/sine.py'")]
pub struct MetamorphicArguments {
    #[command(flatten)]
    model: ModelArguments,
    /// The program. Values follow as arguments, or take the place of {Name}; no shell is used
    #[arg(long, value_name = "COMMAND")]
    run: String,
    /// How long one run may take
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_time)]
    timeout: Duration,
    /// The source rows combine the values of N parameters, or of all with max [default: 2]
    #[arg(long, value_name = "N", value_parser = parse_strength)]
    strength: Option<usize>,
    /// The same model, options and seed give the same source rows
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// What to write
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    to: To,
    #[command(flatten)]
    output: OutputFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum To {
    /// The violations
    Text,
    /// The violations, the dropped rows and the counts
    Json,
}

pub fn run(arguments: MetamorphicArguments) -> Result<ExitCode> {
    let MetamorphicArguments { model: flags, run, timeout, strength, seed, to, output } = arguments;
    let OutputFlags { output, quiet } = output;
    let (model, stop) = (flags.read()?, Stop(&since_interrupt));
    let program = ProgramUnderTest::new(&run, &model, timeout, stop)?;
    require_relations(&model, &program)?;
    let files = program.words().map(|word| Some(Path::new(word)));
    let destination =
        Destination::open(output.as_deref(), &Vec::from_iter(files.chain([flags.input()])))?;

    catch_interrupts();
    let options = PairwiseOptions { strength, seed, ..PairwiseOptions::default() };
    let sources = pairwise::generate(&model, &options, &Watch { stop, ..Watch::NONE })?;
    stop.check()?;
    warn(&sources.warnings);
    let mut report = {
        let (_orphans, bar) = (Orphans::adopt(), steps_bar("row", sources.rows.len(), quiet));
        try_relations(&model, &sources.rows, &program, || bar.inc(1))?
    };
    report.warnings.extend(sources.warnings);
    let doubts = report.note_doubts();
    report.require_checks(&model)?;
    warn(&doubts);

    let is_read = destination.write(|out| match to {
        To::Text => report.write_text(out),
        To::Json => write_pretty(out, &report),
    })?;
    if is_read && !quiet {
        tell(report.summary());
    }
    Ok(if report.violations.is_empty() { ExitCode::SUCCESS } else { CHECK_FAILED.into() })
}
