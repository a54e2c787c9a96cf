//! The flags that choose and limit the algorithm, and a reduction that a person watches.

use std::time::Duration;

use clap::Args;

use super::interrupt::{catch_interrupts, since_interrupt};
use super::progress::SearchLine;
use crate::error::Result;
use crate::matrix::{Cost, Matrix};
use crate::message::Warning;
use crate::policy::Policy;
use crate::reduce::{Algorithm, Options, Outcome, Watch, reduce_under};
use crate::select::FishOptions;
use crate::stop::Stop;

#[derive(Args)]
#[command(next_help_heading = "Solver")]
pub struct SolverFlags {
    /// Minimise the number of tests, whatever they cost
    #[arg(long)]
    unit_cost: bool,
    /// The method
    #[arg(long, value_name = "NAME", default_value = "auto")]
    algorithm: Algorithm,
    /// Run greedy, hgs or fish without the rules
    #[arg(long, hide_short_help = true)]
    no_simplify: bool,
    /// The same input, options and seed give the same suite
    #[arg(long, value_name = "N", default_value_t = 0, hide_short_help = true)]
    seed: u64,
    #[arg(long, value_name = "N", help = format!(
        "Search for about N million steps [default: {}]", Options::DEFAULT_EFFORT
    ), hide_short_help = true)]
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

impl SolverFlags {
    pub fn options(&self) -> Options {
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
            ..Options::default()
        }
    }
}

/// Reduces with a progress line, and ends early on Ctrl-C.
pub fn watched(
    matrix: &Matrix,
    policy: &Policy,
    options: &Options,
    quiet: bool,
) -> Result<Outcome> {
    let mut outcome =
        watching(quiet, policy.unit(matrix), |watch| reduce_under(matrix, policy, options, watch))?;
    if since_interrupt().is_some() {
        outcome
            .warnings
            .push(Warning::new("interrupted", "interrupted: this is the best suite so far"));
    }
    Ok(outcome)
}

/// Runs a search with a progress line, in multiples of `unit`, and tells it of Ctrl-C.
pub fn watching<T>(quiet: bool, unit: Cost, search: impl FnOnce(&Watch<'_>) -> T) -> T {
    catch_interrupts();
    let line = SearchLine::new(quiet);
    let on_progress = |cost, bound| line.show(unit.times(cost), unit.times(bound));
    search(&Watch { stop: Stop(&since_interrupt), on_progress: &on_progress })
}

/// A bare number is in seconds.
pub fn parse_time(text: &str) -> std::result::Result<Duration, humantime::DurationError> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.map_or_else(|| humantime::parse_duration(text), Ok)
}
