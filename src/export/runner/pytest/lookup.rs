//! The way back from a line of pytest's arguments to the tests that it selects.

use super::{node_id, writable};
use crate::bits::{TestId, ids};
use crate::export::list::Listed;
use crate::matrix::Matrix;

/// Sorted. A test that pytest cannot run is not among them.
pub struct NodeIds<'a>(Vec<(&'a str, TestId)>);

impl<'a> NodeIds<'a> {
    pub fn of(matrix: &'a Matrix, listed: Listed) -> Self {
        let entry = |test| Some((writable(node_id::of(matrix, test).ok()?, listed), test));
        let mut entries: Vec<_> = ids(matrix.tests.len()).filter_map(entry).collect();
        entries.sort_unstable();
        Self(entries)
    }

    pub fn equal_to(&self, argument: &str) -> Vec<TestId> {
        let id = argument.strip_prefix("./").unwrap_or(argument);
        self.run_from(id, |other| other == id)
    }

    /// As `--deselect` matches.
    pub fn starting_with(&self, start: &str) -> Vec<TestId> {
        self.run_from(start, |other| other.starts_with(start))
    }

    fn run_from(&self, first: &str, matches: impl Fn(&str) -> bool) -> Vec<TestId> {
        let rest = &self.0[self.0.partition_point(|&(id, _)| id < first)..];
        rest.iter().take_while(|(id, _)| matches(id)).map(|&(_, test)| test).collect()
    }
}
