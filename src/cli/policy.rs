//! The flags that say what a suite must obey, and the files that they name.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::Args;

use super::input;
use crate::error::Result;
use crate::export::list;
use crate::matrix::Matrix;
use crate::policy::{Constraints, CostLimit, GroupBy, Policy, patterns};
use crate::reduce::Options;

#[derive(Args)]
#[command(next_help_heading = "Policy")]
pub struct PolicyFlags {
    /// Keep the tests in this file: names or globs, one a line
    #[arg(long, value_name = "FILE")]
    keep: Vec<PathBuf>,
    /// Keep the tests that hit nothing in the input
    #[arg(long, hide_short_help = true)]
    keep_unmeasured: bool,
    /// Never keep the tests in this file: names or globs, one a line
    #[arg(long, value_name = "FILE")]
    forbid: Vec<PathBuf>,
    /// Never keep a test that failed in the measured run
    #[arg(long, hide_short_help = true)]
    forbid_failing: bool,
    /// Hit each requirement with K tests, where it has that many [default: 1]
    #[arg(long, value_name = "K")]
    cover: Option<NonZeroU32>,
    /// Keep or drop only whole classes or files
    #[arg(long, value_name = "UNIT", hide_short_help = true)]
    group_by: Option<GroupBy>,
    /// Cover the most within a cost: 20, 60s or 10%
    #[arg(long, value_name = "COST")]
    budget: Option<CostLimit>,
    /// Solve the bare set cover: judge even failed, skipped and unmeasured tests by their hits
    #[arg(long, hide_short_help = true)]
    hits_only: bool,
}

/// The flags with their files read, which happens before the input so that a bad path is cheap.
pub struct ReadFlags<'a> {
    flags: &'a PolicyFlags,
    keep: Vec<Lines<'a>>,
    forbid: Vec<Lines<'a>>,
}

type Lines<'a> = (&'a Path, Vec<String>);

impl PolicyFlags {
    pub fn files(&self) -> impl Iterator<Item = Option<&Path>> {
        self.keep.iter().chain(&self.forbid).map(|path| input::file_or_pipe(path))
    }

    pub fn read(&self) -> Result<ReadFlags<'_>> {
        fn lines(paths: &[PathBuf]) -> Result<Vec<Lines<'_>>> {
            let read = |path| Ok(list::lines(&input::text(path)?).map(String::from).collect());
            paths.iter().map(|path| read(path).map(|lines| (path.as_path(), lines))).collect()
        }
        Ok(ReadFlags { flags: self, keep: lines(&self.keep)?, forbid: lines(&self.forbid)? })
    }
}

impl ReadFlags<'_> {
    /// The flags, and `defaults` where none is given.
    pub fn constraints(&self, defaults: Constraints) -> Constraints {
        let or = |files: &[Lines<'_>], default| {
            let lines = files.iter().flat_map(|(_, lines)| lines).filter(|line| !line.is_empty());
            if files.is_empty() { default } else { lines.cloned().collect() }
        };
        let flags = self.flags;
        Constraints {
            cover: flags.cover.unwrap_or(defaults.cover),
            keep: or(&self.keep, defaults.keep),
            keep_unmeasured: flags.keep_unmeasured || defaults.keep_unmeasured,
            forbid: or(&self.forbid, defaults.forbid),
            forbid_failing: flags.forbid_failing || defaults.forbid_failing,
            group_by: flags.group_by.or(defaults.group_by),
            budget: flags.budget.or(defaults.budget),
            hits_only: flags.hits_only || defaults.hits_only,
            is_of_format_1: defaults.is_of_format_1,
        }
    }

    /// The policy for a stored suite, whose `options` hold where no flag is given.
    pub fn over_stored(&self, matrix: &Matrix, options: &mut Options) -> Result<Policy> {
        self.check_lines(matrix)?;
        options.constraints = self.constraints(std::mem::take(&mut options.constraints));
        Policy::resolve(matrix, options.unit_cost, &options.constraints, Vec::new())
    }

    /// Fails with the file and the line that matches no test, which the constraints do not know.
    pub fn check_lines(&self, matrix: &Matrix) -> Result<()> {
        self.keep.iter().chain(&self.forbid).try_for_each(|(path, lines)| {
            patterns::matching(matrix, lines).map(drop).map_err(input::blame(path))
        })
    }
}
