//! `suitecut generate paths`

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, value_parser};

use crate::cli::CHECK_FAILED;
use crate::cli::interrupt::{catch_interrupts, since_interrupt};
use crate::cli::output::{Destination, tell, warn};
use crate::cli::progress::steps_bar;
use crate::cli::solver::parse_time;
use crate::error::{Error, Result};
use crate::generate::paths::{
    self, Aim, Fitness, InputSpace, PathPlan, PathSettings, PathsLayout, Range,
};
use crate::stop::Stop;

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Search for the inputs of a Python function that take every branch, or one path
#[derive(Args)]
#[command(after_help = "Example:
  suitecut generate paths data/programs/triangle.py:triangle a=1..100 b=1..100 c=1..100")]
pub struct PathsArguments {
    /// The function, which is really called, many times
    #[arg(value_name = "FILE.py:FUNCTION", value_parser = function_in_file)]
    function: (PathBuf, String),
    /// For each parameter: n=1..100, x=0.0..1.5, or items=8x1..100 for a list of 8
    #[arg(value_name = "RANGE")]
    ranges: Vec<Range>,
    /// Search for a path that begins with these outcomes, such as "5F 7T"
    #[arg(long, value_name = "PATH", group = "aim")]
    target: Option<String>,
    /// Search for the path that these arguments take, such as "3, 4, 5"
    #[arg(long, value_name = "ARGUMENTS", group = "aim", allow_hyphen_values = true)]
    like: Option<String>,
    /// List the file's decisions, and search nothing
    #[arg(long, group = "aim", conflicts_with = "to")]
    decisions: bool,
    /// What guides the swarm
    #[arg(long, value_name = "NAME", default_value = "ordered")]
    fitness: Fitness,
    /// Give up on a path or a branch after this many calls
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..))]
    evaluations: u64,
    /// The same function, options and seed give the same inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The Python that runs the function
    #[arg(long, value_name = "PROGRAM", default_value = PYTHON)]
    python: OsString,
    /// Stop a call after this many decisions
    #[arg(long, hide_short_help = true, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    max_decisions: u32,
    /// Stop a call after this long
    #[arg(long, hide_short_help = true, value_name = "TIME", default_value = "2s", value_parser = parse_time)]
    timeout: Duration,
    /// What to write
    #[arg(long, value_name = "FORMAT", default_value = "list", help_heading = "Output")]
    to: PathsLayout,
    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Show no progress, and a summary only if something was not reached
    #[arg(short, long, help_heading = "Output")]
    quiet: bool,
}

fn function_in_file(text: &str) -> std::result::Result<(PathBuf, String), &'static str> {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '.')
    };
    // pytest's two colons do as well.
    match text.rsplit_once(':').map(|(file, name)| (file.trim_end_matches(':'), name)) {
        Some((file, name)) if file.ends_with(".py") && is_name(name) => {
            Ok((file.into(), name.into()))
        }
        _ => Err("write the file, a colon and the function, as in shapes.py:triangle"),
    }
}

pub fn run(arguments: PathsArguments) -> Result<ExitCode> {
    catch_interrupts();
    let PathsArguments {
        function: (file, function), fitness, evaluations, seed, to, quiet, ..
    } = arguments;
    if !file.is_file() {
        return Err(Error::new("there is no such file").in_file(file.display()));
    }
    let destination = Destination::open(arguments.output.as_deref(), &[Some(&file)])?;
    let test_folder = destination.file().and_then(Path::parent).unwrap_or(Path::new("")).into();
    let plan = PathPlan {
        file,
        function,
        python: arguments.python,
        space: InputSpace::new(arguments.ranges)?,
        most_decisions: arguments.max_decisions,
        timeout: arguments.timeout,
        test_folder,
    };
    let stop = Stop(&since_interrupt);
    if arguments.decisions {
        let table = paths::decisions(&plan, stop)?;
        destination.write(|out| out.write_all(table.as_bytes()))?;
        return Ok(ExitCode::SUCCESS);
    }
    let aim = arguments.target.map(Aim::Path).or(arguments.like.map(Aim::Like));
    let settings = PathSettings { fitness, seed, evaluations };
    let bar = steps_bar("branch", 0, quiet);
    let show = |reached: usize, all: usize| {
        bar.set_length(all as u64);
        bar.set_position(reached as u64);
    };
    let found = paths::generate(&plan, &aim.unwrap_or(Aim::Branches), &settings, to, stop, &show);
    bar.finish_and_clear();
    let found = found?;
    // A file of tests that is already there is worth more than an empty one.
    let is_read = (to != PathsLayout::Json && found.is_empty())
        || destination.write(|out| paths::write(out, to, &found, &plan, &settings))?;
    if is_read {
        warn(&found.warnings);
    }
    if is_read && !(quiet && found.is_complete()) {
        tell(found.summary(&plan.space));
    }
    Ok(if found.is_complete() { ExitCode::SUCCESS } else { CHECK_FAILED.into() })
}
