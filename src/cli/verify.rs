//! `suitecut verify`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::input::{self, Input};
use super::output::{Destination, tell, warn};
use super::policy::PolicyFlags;
use super::request::stored_suite;
use super::{CHECK_FAILED, against};
use crate::audit::{Audit, StoredSuite, findings};
use crate::error::{Error, Result};
use crate::export::json::StoredOptions;
use crate::export::list::Listed;
use crate::reduce::mend;

/// Check that a suite loses nothing, and recheck the proof of a JSON result
#[derive(Args)]
#[command(after_help = "Examples:
  suitecut verify kills.csv --suite keep.txt
  suitecut verify trimmed.csv --against kills.csv")]
#[command(mut_arg("budget", |flag| flag.help("The most that the suite may cost: 20, 60s or 10%")))]
pub struct VerifyArguments {
    /// A list of test names, one a line, or a result of `reduce --to json`; - reads a pipe
    #[arg(long, value_name = "FILE", required_unless_present = "against")]
    suite: Option<PathBuf>,
    /// INPUT measures the trimmed suite again: check it against this run of the whole suite
    #[arg(long, value_name = "OLD")]
    #[arg(conflicts_with_all = ["keep", "keep_unmeasured", "cover"])]
    against: Vec<PathBuf>,
    /// The list names the dropped tests, and the suite is all the others
    #[arg(long, requires = "suite")]
    dropped: bool,
    /// Count tests, whatever they cost
    #[arg(long)]
    unit_cost: bool,
    /// Show no summary and no progress; findings and warnings remain
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    policy: PolicyFlags,
}

pub fn run(arguments: VerifyArguments) -> Result<ExitCode> {
    let VerifyArguments { suite, against, dropped, unit_cost, quiet, input, policy } = arguments;
    let files = input.files().into_iter().chain(policy.files());
    let own_files = suite.iter().chain(&against).map(|path| input::file_or_pipe(path));
    input::check_one_pipe(files.chain(own_files))?;
    let listed = if dropped { Listed::Dropped } else { Listed::Kept };
    let stored = suite.as_deref().map(|path| stored_suite(path, listed)).transpose()?;
    let flags = policy.read()?;
    let (path, stored) = match suite.as_deref().zip(stored.as_ref()) {
        Some(suite) if against.is_empty() => suite,
        suite => return against::run(&input, &against, suite, &flags, quiet),
    };
    if matches!(stored, StoredSuite::Result(result) if result.for_change) {
        let fault = "this is a selection for one change, which need not cover the whole matrix";
        return Err(Error::new(fault).in_file(path.display()).fix("give a result of reduce"));
    }
    let StoredOptions { read, mut reduce } = stored.options();
    let matrix = input.read(&input.options(read), quiet)?;
    stored.check_dropped(&matrix).map_err(input::blame(path))?;
    reduce.unit_cost |= unit_cost;
    let policy = flags.over_stored(&matrix, &mut reduce)?;
    let audit = Audit::of(&matrix, &policy, stored);
    let has_loss = !audit.coverage.lost.is_empty() && policy.budget.is_none();
    let mending = has_loss.then(|| mend(&matrix, &policy, &audit.suite)).transpose()?;
    warn(matrix.warnings());
    warn(&policy.warnings);
    warn(findings::unchecked(&audit).as_slice());
    let added = mending.as_ref().map_or(&[][..], |mending| &mending.added);
    let is_read = Destination::StandardOutput
        .write(|out| findings::write(out, &matrix, &policy, &audit, added))?;
    if is_read && !quiet {
        tell(findings::summary(&matrix, &policy, &audit));
        if mending.is_some_and(|mending| !mending.is_fewest) {
            tell("The tests to add are not proven to be the fewest.");
        }
    }
    Ok(if audit.has_passed() { ExitCode::SUCCESS } else { CHECK_FAILED.into() })
}
