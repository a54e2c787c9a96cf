//! What is stored of the mutants that no test kills, so that `score` can say where a test is wanted.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::records::Records;
use super::subject::Subject;
use crate::bits::{Id, Per, SiteId, TestId};
use crate::import::collected::Runs;
use crate::message::excerpt;

pub struct Survivors<'a> {
    subject: &'a Subject,
    records: &'a Records,
    infecting: Option<Per<SiteId, Vec<TestId>>>,
    /// By path. A file that cannot be read has none.
    lines: FxHashMap<&'a str, Vec<String>>,
}

impl<'a> Survivors<'a> {
    pub fn of(subject: &'a Subject, records: &'a Records) -> Self {
        Self { subject, records, infecting: None, lines: FxHashMap::default() }
    }

    pub fn source_line(&mut self, mutant: SiteId) -> Option<String> {
        let path = &self.subject.file_of(mutant).path;
        let lines = self.lines.entry(path).or_insert_with(|| {
            let bytes = std::fs::read(path).unwrap_or_default();
            String::from_utf8_lossy(&bytes).lines().map(excerpt).collect()
        });
        lines.get(self.subject.sites[mutant].line.checked_sub(1)? as usize).cloned()
    }

    /// `None` if it acts on import, which may reach any test.
    pub fn infected(&mut self, mutant: SiteId) -> Option<Runs> {
        let (records, parts) = (self.records, self.subject.parts(mutant));
        if parts.iter().any(|&part| records.runs_in_import(part)) {
            return None;
        }
        let sites = self.subject.sites.len();
        let infecting = self.infecting.get_or_insert_with(|| records.infecting(sites));
        let tests = parts.iter().flat_map(|&part| &infecting[part]).map(|test| test.index());
        Some(BTreeSet::from_iter(tests).into_iter().collect())
    }
}
