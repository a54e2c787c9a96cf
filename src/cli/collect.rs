//! `suitecut collect`

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum, value_parser};

use super::INTERRUPTED;
use super::interrupt::{catch_termination, since_interrupt};
use super::output::{Destination, tell, warn};
use super::progress::steps_bar;
use crate::bits::ids;
use crate::collect::pytest::{Pytest, Settings};
use crate::collect::{self, Observer, OnDone, Plan, Stage};
use crate::error::{Error, Result};
use crate::export;
use crate::import::collected::Companion;
use crate::import::gzip;
use crate::matrix::Kills;
use crate::stop::Stop;

/// Make the kill matrix of a pytest project, from one run of its tests
#[derive(Args)]
#[command(
    after_help = "Example:\n  suitecut collect --source mypkg -o matrix.csv -- pytest tests/"
)]
pub struct Arguments {
    /// The import name of a package or module to measure
    #[arg(long, value_name = "NAME", required = true, value_delimiter = ',', value_parser = import_name)]
    source: Vec<String>,
    /// Run the mutants, for real kills
    #[arg(long, value_name = "KILLERS", num_args = 0..=1, default_missing_value = "first")]
    confirm: Option<Confirm>,
    /// Make no requirements of the code in these files or lines, such as '*_pb2.py'
    #[arg(long, value_name = "PLACE")]
    exclude: Vec<String>,
    /// Nor of the code that is marked `# pragma: no cover`
    #[arg(long)]
    exclude_no_cover: bool,
    /// Do not run the reduced suite, which finds the tests that need others
    #[arg(long)]
    no_rerun: bool,
    /// The most memory that a worker of --confirm may take, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 2048, value_parser = value_parser!(u32).range(1..))]
    memory_limit: u32,
    /// Write the matrix to this file, and what else is known to FILE.meta.json
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show no output of pytest, no summary and no progress; warnings remain
    #[arg(short, long)]
    quiet: bool,
    /// Any command that starts pytest
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Confirm {
    /// Stop at each mutant's first killer
    First,
    /// Run every test that may kill it
    All,
}

fn import_name(text: &str) -> std::result::Result<String, &'static str> {
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_');
    let name = text.trim_end_matches('/');
    match name.split('.').all(is_word) && !name.ends_with(".py") {
        true => Ok(name.to_owned()),
        false => {
            Err("write it as in an import statement, such as mypkg or mypkg.core, not as a path")
        }
    }
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments {
        source,
        confirm,
        exclude,
        exclude_no_cover,
        no_rerun,
        memory_limit,
        output,
        quiet,
        command,
    } = arguments;
    if confirm.is_some() && !cfg!(unix) {
        return Err(Error::new("--confirm needs fork, which this system lacks"));
    }
    let destination = Destination::open(output.as_deref(), &[])?;
    if let Some(plain) = destination.file().and_then(gzip::unpacked_name)
        && plain.is_file()
        && Companion::path_for(&plain).is_file()
    {
        return Err(Error::new("the result would overwrite the .meta.json file of this matrix")
            .in_file(plain.display())
            .fix("give -o another name, or remove this matrix"));
    }
    let beside = destination.file().map(Companion::path_for);
    let beside = beside.map(|path| Destination::open(Some(&path), &[])).transpose()?;
    let kills = match confirm {
        None => Kills::Weak,
        Some(Confirm::First) => Kills::First,
        Some(Confirm::All) => Kills::All,
    };
    let journal = destination.file().filter(|_| confirm.is_some()).map(journal_for);
    let plan = Plan { kills, rehearses: !no_rerun, workers: rayon::current_num_threads(), journal };
    let settings = Settings {
        sources: source,
        command,
        exclude,
        excludes_no_cover: exclude_no_cover,
        memory_bytes: confirm.map(|_| u64::from(memory_limit) << 20),
        shows_output: !quiet,
        stop: Stop(&since_interrupt),
    };

    catch_termination();
    let on_stage = |stage, steps| -> OnDone {
        let step = match stage {
            Stage::Alone => "test alone",
            Stage::Mutants => "mutant",
            Stage::Rehearsal => "reduced suite",
        };
        let bar = steps_bar(step, steps, quiet);
        bar.tick();
        Box::new(move || bar.inc(1))
    };
    let observer = Observer { on_stage: &on_stage };
    let collected = match collect::collect(&mut Pytest::new(settings)?, &plan, &observer) {
        Err(error) if since_interrupt().is_some() => {
            let can_resume = plan.journal.is_some_and(|journal| journal.exists());
            tell(format_args!(
                "{error}{}",
                if can_resume { "; the same command resumes" } else { "" }
            ));
            return Ok(INTERRUPTED.into());
        }
        collected => collected?,
    };

    let tests: Vec<_> = ids(collected.table.matrix.tests.len()).collect();
    let is_read =
        destination.write(|out| export::matrix::write(out, &collected.table.matrix, &tests))?;
    if let Some(beside) = beside {
        beside.write(|out| export::json::write_pretty(out, &collected.table.companion))?;
    }
    // One that is left only resumes to the same matrix.
    let _ = plan.journal.map(std::fs::remove_file);
    if is_read {
        warn(&collected.warnings);
    }
    if is_read && !quiet {
        tell(collect::summary(&collected));
    }
    Ok(ExitCode::SUCCESS)
}

fn journal_for(matrix: &Path) -> PathBuf {
    let mut name = matrix.as_os_str().to_owned();
    name.push(".resume");
    name.into()
}
