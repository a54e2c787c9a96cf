//! The rows that `--skip-rows` names.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::cell;
use crate::error::{Error, Result};
use crate::message::quoted;

/// Each name, and whether a row has had it.
pub struct SkippedRows(Vec<(String, AtomicBool)>);

impl SkippedRows {
    pub fn new(names: &[String]) -> Self {
        // The flag was cut at its commas, which may have been those of one name.
        let whole = (names.len() > 1).then(|| names.join(","));
        let entry = |name: &String| (name.trim().to_owned(), AtomicBool::new(false));
        Self(names.iter().chain(&whole).map(entry).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, field: &[u8]) -> bool {
        self.matches(field).next().is_some()
    }

    /// Whether the row is to be left out, by its first cell or by its name.
    pub fn takes<'c>(&self, cells: impl Iterator<Item = &'c [u8]>, name_column: usize) -> bool {
        let cells = cells.take(name_column + 1).enumerate();
        let names = cells.filter(|&(column, _)| column == 0 || column == name_column);
        let found = names.flat_map(|(_, field)| self.matches(field));
        found.fold(false, |_, is_found| {
            is_found.store(true, Relaxed);
            true
        })
    }

    /// A misspelt name would leave its row in, unnoticed.
    pub fn refuse_unmatched(&self) -> Result<()> {
        let parts = match &self.0[..] {
            [_, .., (_, is_whole_found)] if is_whole_found.load(Relaxed) => &[],
            [parts @ .., _] if !parts.is_empty() => parts,
            all => all,
        };
        parts.iter().find(|(_, is_found)| !is_found.load(Relaxed)).map_or(Ok(()), |(name, _)| {
            Err(Error::new(format!("there is no row {} to skip", quoted(name))).fix(
                "--skip-rows takes whole names, in their own letter case, separated by commas",
            ))
        })
    }

    fn matches(&self, field: &[u8]) -> impl Iterator<Item = &AtomicBool> {
        let is_it = move |name: &str| cell::name(field).is_ok_and(|found| found == name);
        self.0.iter().filter(move |(name, _)| is_it(name)).map(|(_, is_found)| is_found)
    }
}
