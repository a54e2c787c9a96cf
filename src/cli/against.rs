//! `--against`: reading an older run, and `suitecut verify` against one.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::CHECK_FAILED;
use super::input::{self, Input};
use super::output::{Destination, tell, warn};
use super::policy::ReadFlags;
use crate::audit::StoredSuite;
use crate::error::Result;
use crate::import::ReadOptions;
use crate::matrix::Matrix;
use crate::message::Warning;
use crate::policy::{Constraints, Policy};
use crate::study::rerun::{RerunMeasurements, findings};

pub fn read_old(paths: &[PathBuf], options: &ReadOptions, quiet: bool) -> Result<Matrix> {
    input::read(paths.iter().map(|path| input::file_or_pipe(path)), options, quiet)
}

pub fn run(
    input: &Input,
    against: &[PathBuf],
    suite: Option<(&Path, &StoredSuite)>,
    flags: &ReadFlags<'_>,
    quiet: bool,
) -> Result<ExitCode> {
    let mut options = suite.map(|(_, stored)| stored.options()).unwrap_or_default();
    let read = input.options(options.read);
    let old = read_old(against, &read, quiet)?;
    let new = input.read(&read.without_costs(), quiet)?;
    let policy = flags.over_stored(&old, &mut options.reduce)?;

    let constraints =
        Constraints { hits_only: !policy.evidence.is_heeded(), ..Constraints::default() };
    let new_evidence = Policy::resolve(&new, true, &constraints, Vec::new())?.evidence;
    let mut runs = RerunMeasurements::whole(&old, &new, &policy, &new_evidence);
    if let Some((path, stored)) = suite {
        stored.check_dropped(&old).map_err(input::blame(path))?;
        runs.unknown = stored.unknown(&old);
        runs.measured = stored.tests(&new);
        runs.kept = stored.tests(&old);
    }
    let rerun = runs.compare()?;
    let of_old = [old.warnings(), &policy.warnings].concat();
    warn(&Warning::merged([("old run", &of_old[..]), ("new run", new.warnings())]));
    warn(findings::warning(&runs).as_slice());
    let is_read = Destination::StandardOutput.write(|out| findings::write(out, &old, &rerun))?;
    if is_read && !quiet {
        tell(findings::summary(&runs, &rerun));
    }
    Ok(if rerun.lost.is_empty() { ExitCode::SUCCESS } else { CHECK_FAILED.into() })
}
