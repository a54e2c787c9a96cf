//! The tests that the lines of a list stand for: names, or the arguments of `--to pytest`.

use std::cell::LazyCell;

use crate::bits::{Mask, TestId};
use crate::export::list::{self, Listed};
use crate::export::runner::{DESELECT, NodeIds};
use crate::matrix::Matrix;

/// The tests, and the lines that stand for none.
pub fn find_listed(text: &str, listed: Listed, matrix: &Matrix) -> (Mask<TestId>, Vec<String>) {
    let node_ids = LazyCell::new(|| NodeIds::of(matrix, listed));
    let (mut tests, mut unknown) = (Mask::empty(matrix.tests.len()), Vec::new());
    for line in list::names(text) {
        // Spaces round a typed name do not matter, unless a test is named with them.
        let name = line.trim();
        let named = matrix.tests.find(&*line).or_else(|| matrix.tests.find(name));
        let found = match (named, name.strip_prefix(DESELECT)) {
            (Some(test), _) => vec![test],
            (None, Some(start)) if listed == Listed::Dropped => node_ids.starting_with(start),
            (None, _) => node_ids.equal_to(name),
        };
        if found.is_empty() {
            unknown.push(name.to_owned());
        }
        found.into_iter().for_each(|test| tests.insert(test));
    }
    (tests, unknown)
}
