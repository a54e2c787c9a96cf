//! `suitecut reduce`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};

use super::INTERRUPTED;
use super::input::Input;
use super::output::{Destination, tell, warn};
use super::progress::{SearchLine, catch_interrupts, since_interrupt};
use crate::error::Result;
use crate::export::json::StoredOptions;
use crate::export::{self, list, summary};
use crate::import::ReadOptions;
use crate::matrix::{Matrix, Policy};
use crate::message::{Warning, counted};
use crate::reduce::{Algorithm, Options, Outcome, Watch, reduce_under};
use crate::select::FishOptions;
use crate::stop::Stop;

/// Find the smallest or cheapest suite that covers all that the whole suite covers
#[derive(Args)]
#[command(after_help = "Example:\n  suitecut reduce kills.csv > keep.txt")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    solver: Solver,
    /// What to write
    #[arg(long, value_name = "FORMAT", default_value = "list", help_heading = "Output")]
    to: To,
    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Also show what each rule removed, and the time of each phase
    #[arg(short, long, help_heading = "Output", conflicts_with = "quiet")]
    verbose: bool,
    /// Show no summary and no progress; warnings remain
    #[arg(short, long, help_heading = "Output")]
    quiet: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum To {
    /// The kept names, one a line
    List,
    /// The whole result, with its bound and certificate
    Json,
    /// The kept rows, as CSV
    Matrix,
}

#[derive(Args)]
#[command(next_help_heading = "Solver")]
struct Solver {
    /// Minimise the number of tests, whatever they cost
    #[arg(long)]
    unit_cost: bool,
    /// How tests are selected
    #[arg(long, value_name = "NAME", default_value = "auto")]
    algorithm: Algorithm,
    /// Run greedy, hgs or fish without the rules
    #[arg(long)]
    no_simplify: bool,
    /// The same input, options and seed give the same suite
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[arg(long, value_name = "N", help = format!(
        "Search for about N million steps [default: {}]", Options::DEFAULT_EFFORT
    ))]
    effort: Option<u64>,
    /// Search for this long, such as 30s or 2m, counted from the end of reading
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    fish: Fish,
}

#[derive(Args)]
#[command(next_help_heading = "Fish swarm")]
struct Fish {
    /// The number of fish
    #[arg(long, hide_short_help = true, value_name = "N", default_value_t = FishOptions::default().count)]
    fish_count: usize,
    /// How far a fish sees, in differing tests
    #[arg(long, hide_short_help = true, value_name = "N", default_value_t = FishOptions::default().visual)]
    fish_visual: usize,
    /// The most tests that one move changes
    #[arg(long, hide_short_help = true, value_name = "N", default_value_t = FishOptions::default().step)]
    fish_step: usize,
    /// How many places a fish tries when it preys
    #[arg(long, hide_short_help = true, value_name = "N", default_value_t = FishOptions::default().tries)]
    fish_tries: usize,
    /// The share of the swarm that makes a place crowded
    #[arg(long, hide_short_help = true, value_name = "SHARE", default_value_t = FishOptions::default().crowding)]
    fish_crowding: f64,
    /// End a swarm after this many steps without a better cover
    #[arg(long, hide_short_help = true, value_name = "N", default_value_t = FishOptions::default().patience)]
    fish_patience: usize,
}

impl Solver {
    fn options(&self) -> Options {
        let fish = &self.fish;
        Options {
            algorithm: self.algorithm,
            simplify: !self.no_simplify,
            unit_cost: self.unit_cost,
            seed: self.seed,
            effort: self.effort,
            time_limit: self.time_limit,
            fish: FishOptions {
                count: fish.fish_count,
                visual: fish.fish_visual,
                step: fish.fish_step,
                tries: fish.fish_tries,
                crowding: fish.fish_crowding,
                patience: fish.fish_patience,
            },
        }
    }
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let start = Instant::now();
    let read = arguments.input.options(ReadOptions::default());
    let options = StoredOptions { read, reduce: arguments.solver.options() };
    options.reduce.check()?;
    let destination = Destination::open(arguments.output.as_deref(), &arguments.input.files())?;
    let matrix = arguments.input.read(&options.read, arguments.quiet)?;
    let reading = start.elapsed();
    let outcome = watched(&matrix, &options.reduce, arguments.quiet)?;
    let is_read = destination.write(|out| match arguments.to {
        To::List => list::write(out, outcome.selected()),
        To::Json => export::json::write(out, &matrix, &outcome, &options),
        To::Matrix => export::matrix::write(out, &matrix, &outcome.kept),
    })?;
    warn(outcome.warnings());
    let quoted = outcome.selected().iter().filter(|name| list::needs_quotes(name)).count();
    if arguments.to == To::List && quoted > 0 {
        let message = format!(
            "{} would not fit on a line, so the list has them as JSON strings",
            counted(quoted, "name")
        );
        warn(&[Warning::new("quoted-name", message)]);
    }
    if is_read && !arguments.quiet {
        if arguments.verbose {
            tell(summary::details(&outcome, reading));
        }
        tell(summary::summary(&matrix, &outcome, &options.reduce, start.elapsed()));
    }
    Ok(if since_interrupt().is_some() { INTERRUPTED.into() } else { ExitCode::SUCCESS })
}

fn watched(matrix: &Matrix, options: &Options, quiet: bool) -> Result<Outcome> {
    catch_interrupts();
    let (policy, line) = (Policy::plain(matrix, options.unit_cost), SearchLine::new(quiet));
    let unit = policy.unit(matrix);
    let on_progress = |cost, bound| line.show(unit.times(cost), unit.times(bound));
    let watch = Watch { stop: Stop(&since_interrupt), on_progress: &on_progress };
    let mut outcome = reduce_under(matrix, &policy, options, &watch)?;
    if since_interrupt().is_some() {
        outcome
            .warnings
            .push(Warning::new("interrupted", "interrupted: this is the best suite so far"));
    }
    Ok(outcome)
}

/// A bare number is in seconds.
fn parse_time(text: &str) -> std::result::Result<Duration, humantime::DurationError> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.map_or_else(|| humantime::parse_duration(text), Ok)
}
