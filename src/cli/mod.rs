//! The command line: arguments, progress and exit codes, and no logic.

mod against;
mod budgets;
mod change;
mod collect;
mod compare;
mod completions;
mod convert;
mod entrants;
mod explain;
mod front;
mod generate;
mod input;
mod interrupt;
mod man;
mod output;
mod policy;
mod progress;
mod reduce;
mod report;
mod request;
mod review;
mod score;
mod select;
mod solver;
mod subjects;
mod suite;
mod verify;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{Error, Result};

const CHECK_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
const INTERRUPTED: u8 = 130;
const MOST_THREADS: usize = 1024;

/// Reduce a test suite to the smallest one that loses nothing, with a proof
#[derive(Parser)]
#[command(version, max_term_width = 100)]
#[command(after_help = "Examples:
  suitecut reduce kills.csv -o keep.txt
  suitecut verify kills.csv --suite keep.txt

Exit codes: 0 done, 1 a check failed, 2 bad usage or input, 130 interrupted")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Use this many threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 100, hide_short_help = true)]
    threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
enum Command {
    Reduce(Box<reduce::ReduceArguments>),
    Select(Box<select::SelectArguments>),
    Review(Box<review::ReviewArguments>),
    Verify(Box<verify::VerifyArguments>),
    Explain(Box<explain::ExplainArguments>),
    Score(Box<score::ScoreArguments>),
    Front(Box<front::FrontArguments>),
    Compare(Box<compare::CompareArguments>),
    Convert(Box<convert::ConvertArguments>),
    Collect(Box<collect::CollectArguments>),
    Generate(Box<generate::GenerateArguments>),
    Completions(completions::CompletionsArguments),
    Man(man::ManArguments),
}

/// Runs the `suitecut` program on this process's arguments.
///
/// Call it as the whole of a `main`: it handles Ctrl-C, and ends the process after `--help` or bad
/// usage.
pub fn run_cli() -> ExitCode {
    #[cfg(unix)]
    if let Some(code) = crate::collect::cargo::shim::run_if_called() {
        return code;
    }
    run(Arguments::parse()).unwrap_or_else(|error| {
        if interrupt::since_interrupt().is_some() {
            output::tell(error);
            return INTERRUPTED.into();
        }
        output::tell(format_args!("error: {error}"));
        BAD_INPUT.into()
    })
}

/// Runs a command line in this process. An error is its message.
#[cfg(feature = "internals")]
pub fn run_words(words: impl Iterator<Item = String>) -> std::result::Result<ExitCode, String> {
    thread_local! {
        // To build it takes longer than to run a command on a small input.
        static COMMAND: std::cell::RefCell<clap::Command> = Arguments::command().into();
    }
    let arguments = COMMAND
        .with_borrow_mut(|command| command.try_get_matches_from_mut(words))
        .and_then(|mut matches| clap::FromArgMatches::from_arg_matches_mut(&mut matches));
    run(arguments.map_err(|error| error.to_string())?).map_err(|error| error.to_string())
}

/// What is wrong with flags that were given inside a value, without the usage of a command.
fn cause_of(error: &clap::Error) -> String {
    let text = error.to_string();
    text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default().to_owned()
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    if let Some(threads) = arguments.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get().min(MOST_THREADS));
        pool.build_global()
            .map_err(|error| Error::new(error.to_string()).fix("lower --threads"))?;
    }
    match arguments.command {
        Command::Reduce(arguments) => reduce::run(*arguments),
        Command::Select(arguments) => select::run(*arguments),
        Command::Review(arguments) => review::run(*arguments),
        Command::Verify(arguments) => verify::run(*arguments),
        Command::Explain(arguments) => explain::run(*arguments),
        Command::Score(arguments) => score::run(*arguments),
        Command::Front(arguments) => front::run(*arguments),
        Command::Compare(arguments) => compare::run(*arguments),
        Command::Convert(arguments) => convert::run(*arguments),
        Command::Collect(arguments) => collect::run(*arguments),
        Command::Generate(arguments) => generate::run(*arguments),
        Command::Completions(arguments) => completions::run(arguments, Arguments::command()),
        Command::Man(_) => man::run(Arguments::command()),
    }
}
