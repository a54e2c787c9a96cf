//! Which tests may have detected a mutant that hung or aborted a run.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::bits::{Per, TestId, WordId};

/// A sighting's position, and one of its tests.
type Sighted = (usize, WordId);

/// What one log shows in place of a failure.
#[derive(Default)]
pub struct Unexplained {
    /// The tests that were running when nextest ended them.
    pub terminated: Vec<Sighted>,
    /// libtest does not say which tests it has started, so any without a result is in doubt.
    pub cut_runs: Vec<CutRun>,
    pub ended: Vec<Sighted>,
}

pub struct CutRun {
    pub sighting: usize,
    /// How many of its tests have no result.
    pub unfinished: usize,
}

impl Unexplained {
    pub fn has_leads(&self) -> bool {
        !self.terminated.is_empty() || !self.cut_runs.is_empty()
    }

    /// Tests among which one detected the mutant; empty if it may be any. `tests` and `binaries`
    /// are by sighting, and `ran` has the tests that are not ignored.
    pub fn suspects(
        &self,
        tests: &[Per<WordId, TestId>],
        binaries: &[String],
        ran: &FxHashSet<TestId>,
    ) -> Vec<TestId> {
        let id = |&(sighting, position): &Sighted| tests[sighting][position];
        if !self.terminated.is_empty() {
            return self.terminated.iter().map(id).collect();
        }
        let ended: FxHashSet<TestId> = self.ended.iter().map(id).collect();
        let in_doubt = |run: &CutRun| {
            let builds =
                tests.iter().zip(binaries).filter(|(_, binary)| **binary == binaries[run.sighting]);
            let all = builds.flat_map(|(tests, _)| tests.iter().copied());
            let open: BTreeSet<TestId> = all.filter(|test| !ended.contains(test)).collect();
            // Without a baseline, the test that hung may be one that no log names.
            let are_all_known = open.len() >= run.unfinished;
            are_all_known
                .then(|| Vec::from_iter(open.into_iter().filter(|test| ran.contains(test))))
        };
        // Each of these runs detected the mutant by itself, so one of them is enough.
        let candidates = self.cut_runs.iter().filter_map(in_doubt).filter(|open| !open.is_empty());
        candidates.min_by_key(Vec::len).unwrap_or_default()
    }
}
