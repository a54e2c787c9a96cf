//! `suitecut collect`

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum, value_parser};

use super::INTERRUPTED;
use super::interrupt::{catch_interrupts, since_interrupt};
use super::output::{Destination, tell, warn};
use super::progress::steps_bar;
use super::solver::parse_time;
use crate::bits::ids;
use crate::collect::{
    self, CollectObserver, Deadline, Estimate, Journal, MutationScope, OnDone, PairSampling, Plan,
    Recalled, Settings, Shard, Stage, summary,
};
use crate::error::{Error, Result};
use crate::export;
use crate::import::collected::Companion;
use crate::import::{ReadOptions, gzip};
use crate::matrix::Kills;
use crate::message::printable;
use crate::stop::Stop;

const CONFIRMING: &str = "With --confirm";

/// Make the matrix of a pytest, Cargo, Vitest or Jest project, from one run of its tests
#[derive(Args)]
#[command(
    after_help = "Examples:\n  suitecut collect --source mypkg -o matrix.csv -- pytest tests/\n  suitecut collect --confirm all -o matrix.csv -- cargo test\n  suitecut collect --source src -o matrix.csv -- npx vitest run"
)]
pub struct CollectArguments {
    /// What to measure: a Python import name or a JavaScript folder; for Cargo, optionally, a package or path
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    source: Vec<String>,
    /// Run the mutants, for real kills
    #[arg(long, value_name = "KILLERS", num_args = 0..=1, default_missing_value = "first")]
    confirm: Option<Confirm>,
    #[command(flatten)]
    confirming: Confirming,
    /// Make no requirements of the code in these files or lines, such as '*_pb2.py'
    #[arg(long, value_name = "PLACE")]
    exclude: Vec<String>,
    /// Make no requirements of the code that is marked `# pragma: no cover`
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
    /// Show no output of the tests, no summary and no progress; warnings remain
    #[arg(short, long)]
    quiet: bool,
    /// Any command that starts pytest, Vitest or Jest; or cargo test, or cargo nextest run
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

#[derive(Args)]
struct Confirming {
    /// Reuse no verdict of the matrix that is there
    #[arg(long, requires = "confirm", help_heading = CONFIRMING)]
    fresh: bool,
    /// End within this time, such as 10m; the next run goes on from there
    #[arg(long, value_name = "TIME", value_parser = parse_time, requires = "confirm", help_heading = CONFIRMING)]
    time_limit: Option<Duration>,
    /// Confirm only the Kth of N parts of the mutants; reduce --shards joins them
    #[arg(long, value_name = "K/N", requires = "confirm", help_heading = CONFIRMING)]
    shard: Option<Shard>,
    /// Confirm only the functions that differ from this matrix [default: that of -o]
    #[arg(long, value_name = "MATRIX", requires = "confirm", help_heading = CONFIRMING)]
    only_changed: Option<Option<PathBuf>>,
    /// Also try up to N pairs of mutants, each within one function
    #[arg(long, value_name = "N", requires = "confirm", help_heading = CONFIRMING)]
    pairs: Option<usize>,
    /// The same code and seed give the same pairs
    #[arg(long, value_name = "N", default_value_t = 0, requires = "pairs", help_heading = CONFIRMING)]
    seed: u64,
}

impl Confirming {
    /// The matrix that tells which functions have changed.
    fn baseline<'a>(&'a self, matrix: Option<&'a Path>) -> Option<&'a Path> {
        self.only_changed.as_ref().and_then(Option::as_deref).or(matrix)
    }

    fn scope(&self, matrix: Option<&Path>) -> Result<MutationScope> {
        let none = || Error::new("--only-changed has no matrix to compare with");
        let known = self.baseline(matrix).ok_or_else(none).and_then(collect::known_functions);
        let is_only_changed = self.only_changed.is_some();
        let known = match is_only_changed {
            true => known
                .map_err(|it| it.fix("give it a matrix that collect -o made before the change"))?,
            false => known.unwrap_or_default(),
        };
        Ok(MutationScope { shard: self.shard, known, is_only_changed })
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Confirm {
    /// Stop at each mutant's first killer
    First,
    /// Run every test that may kill it
    All,
}

pub fn run(arguments: CollectArguments) -> Result<ExitCode> {
    let CollectArguments {
        source,
        confirm,
        confirming,
        exclude,
        exclude_no_cover,
        no_rerun,
        memory_limit,
        output,
        quiet,
        command,
    } = arguments;
    let deadline =
        Deadline(confirming.time_limit.and_then(|limit| Instant::now().checked_add(limit)));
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
    let matrix = destination.file().filter(|_| confirm.is_some()).map(Path::to_owned);
    let journal = matrix.as_deref().map(Journal::path_for);
    journal.as_deref().map(Journal::check).transpose()?;
    let plan = Plan {
        kills,
        rehearses: !no_rerun,
        workers: rayon::current_num_threads(),
        scope: confirming.scope(matrix.as_deref())?,
        matrix,
        pairs: PairSampling { most: confirming.pairs.unwrap_or(0), seed: confirming.seed },
        deadline,
    };
    let settings = Settings {
        sources: source,
        command,
        exclude,
        excludes_no_cover: exclude_no_cover,
        memory_bytes: confirm.map(|_| u64::from(memory_limit) << 20),
        shows_output: !quiet,
        stop: Stop(&since_interrupt),
    };

    catch_interrupts();
    let mut runner = collect::runner(settings, kills)?;
    let matrix = plan.matrix.as_deref();
    let stores = matrix.into_iter().chain(confirming.baseline(None)).filter(|_| !confirming.fresh);
    let recalled = Recalled::from(&Vec::from_iter(stores), &collect::conditions(&*runner));
    if let (Recalled::Found(earlier), Some(matrix)) = (&recalled, matrix)
        && let Some(finished) = earlier.finished(&plan.request(), matrix)
        && let Ok(companion) =
            Companion::read(&Companion::path_for(matrix), &ReadOptions::default())
    {
        finished.warnings.iter().for_each(|it| tell(format_args!("warning: {}", printable(it))));
        if !quiet {
            tell(summary::unchanged(&companion));
        }
        return Ok(ExitCode::SUCCESS);
    }

    let on_estimate = |estimate: &Estimate| {
        if !quiet {
            tell(summary::estimate(estimate, deadline));
        }
    };
    let observer = CollectObserver {
        on_stage: &|stage, steps| progress(stage, steps, quiet),
        on_estimate: &on_estimate,
    };
    let mut collected = match collect::collect(&mut *runner, &plan, recalled, &observer) {
        Err(error) if since_interrupt().is_some() => {
            let next = match (journal.is_some_and(|journal| journal.exists()), confirming.fresh) {
                (false, _) => "",
                (true, false) => "; the same command resumes",
                (true, true) => "; the same command resumes, without --fresh",
            };
            tell(format_args!("{error}{next}"));
            return Ok(INTERRUPTED.into());
        }
        collected => collected?,
    };

    let tests: Vec<_> = ids(collected.table.matrix.tests.len()).collect();
    let is_read =
        destination.write(|out| export::matrix::write(out, &collected.table.matrix, &tests))?;
    if let Some(matrix) = matrix {
        collected.note_stored(&plan, matrix);
    }
    if let Some(beside) = beside {
        beside.write(|out| export::json::write_pretty(out, &collected.table.companion))?;
    }
    // One that is left only resumes to the same matrix.
    let _ = journal.map(std::fs::remove_file);
    if is_read {
        warn(&collected.warnings);
    }
    if is_read && !quiet {
        tell(summary::collected(&collected));
    }
    Ok(ExitCode::SUCCESS)
}

fn progress(stage: Stage, steps: usize, quiet: bool) -> OnDone {
    let step = match stage {
        Stage::Screening => "group of tests",
        Stage::Mutants => "mutant",
        Stage::Rehearsal => "reduced suite",
    };
    let bar = steps_bar(step, steps, quiet);
    bar.tick();
    Box::new(move || bar.inc(1))
}
