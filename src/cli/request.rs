//! All the flags that decide a reduction, and the way from them to a matrix and its policy.

use std::path::{Path, PathBuf};

use clap::Args;

use super::input::{self, Input};
use super::policy::PolicyFlags;
use super::solver::SolverFlags;
use crate::audit::StoredSuite;
use crate::error::Result;
use crate::export::json::StoredOptions;
use crate::export::list::Listed;
use crate::import::ReadOptions;
use crate::matrix::Matrix;
use crate::policy::{Constraints, GroupLink, Policy};
use crate::reduce::require_hits;

#[derive(Args)]
pub struct Request {
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub policy: PolicyFlags,
    /// Of the best suites, take the closest to this list or JSON result
    #[arg(long, value_name = "FILE", help_heading = "Policy")]
    previous: Option<PathBuf>,
    /// The same, from a list of the tests that were dropped
    #[arg(
        long,
        value_name = "FILE",
        help_heading = "Policy",
        conflicts_with = "previous",
        hide_short_help = true
    )]
    previous_dropped: Option<PathBuf>,
    #[command(flatten)]
    pub solver: SolverFlags,
}

pub struct Prepared {
    pub matrix: Matrix,
    pub policy: Policy,
    pub options: StoredOptions,
}

impl Request {
    /// The files that no output may replace. The previous suite is not among them.
    pub fn files(&self) -> Vec<Option<&Path>> {
        self.input.files().into_iter().chain(self.policy.files()).collect()
    }

    pub fn previous_file(&self) -> Option<&Path> {
        self.previous().map(|(path, _)| path)
    }

    pub fn previous(&self) -> Option<(&Path, Listed)> {
        let dropped = self.previous_dropped.as_deref().map(|path| (path, Listed::Dropped));
        dropped.or(self.previous.as_deref().map(|path| (path, Listed::Kept)))
    }

    /// `links` gives the tests that must be kept together besides those of `--group-by`.
    pub fn prepare(
        &self,
        quiet: bool,
        links: impl FnOnce(&mut Matrix) -> Result<Vec<GroupLink>>,
    ) -> Result<Prepared> {
        let previous = self.previous_file();
        input::check_one_pipe(self.files().into_iter().chain(previous.map(input::file_or_pipe)))?;
        let flags = self.policy.read()?;
        let mut reduce = self.solver.options();
        reduce.constraints = flags.constraints(Constraints::default());
        reduce.check()?;
        let stored =
            self.previous().map(|(path, listed)| stored_suite(path, listed)).transpose()?;

        let read = self.input.options(ReadOptions::default());
        let mut matrix = self.input.read(&read, quiet)?;
        flags.check_lines(&matrix)?;
        if let Some((path, stored)) = previous.zip(stored.as_ref()) {
            stored.check_known(&matrix).map_err(input::blame(path))?;
        }
        let links = links(&mut matrix)?;
        let policy = Policy::resolve(&matrix, reduce.unit_cost, &reduce.constraints, links)?;
        require_hits(&matrix, &policy, &reduce.constraints)?;
        reduce.previous =
            stored.map(|suite| suite.names(&matrix).into_iter().map(String::from).collect());
        Ok(Prepared { matrix, policy, options: StoredOptions { read, reduce } })
    }
}

pub fn stored_suite(path: &Path, listed: Listed) -> Result<StoredSuite> {
    StoredSuite::parse(input::text(path)?, listed).map_err(input::blame(path))
}
