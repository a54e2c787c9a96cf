//! What counts as a kill.
//!
//! A test kills a mutant only if it fails twice with it, the second time after its prerequisites
//! and no other test, and passes in that same company without it. A test that ever fails with no
//! mutant kills nothing.

use std::cmp::Reverse;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::isolate::Isolated;
use super::records::Records;
use super::runner::{Code, Ending, Worker};
use crate::bits::{Mask, Per, SiteId, TestId};
use crate::error::Result;

/// Each of a test's first kills comes with a run that has no mutant.
const ROUTINE_CONTROLS: u32 = 5;
/// After a failure that did not come again, to see whether the test also fails by itself.
const CONTROLS_ON_SUSPICION: u32 = 6;
/// A test that has passed so often is suspected no more.
const MOST_CONTROLS: u32 = 24;
/// A test that takes longer waits for a batch of its own.
const SLOW_SECONDS: f64 = 0.05;

/// Each killer, with how it ended.
pub type Killers = Vec<(TestId, Ending)>;

pub struct Judge<'a> {
    records: &'a Records,
    isolated: &'a Isolated,
    wants_all_killers: bool,
    experience: Mutex<Experience>,
}

/// What the trials so far have shown, which all workers share.
pub struct Experience {
    /// The tests that have failed with no mutant.
    pub unreliable: Mask<TestId>,
    passed_controls: Per<TestId, u32>,
    /// A test that has killed joins these, so that kills gather on few tests.
    favoured: Mask<TestId>,
    last_kill: Per<TestId, Option<SiteId>>,
}

impl<'a> Judge<'a> {
    /// The `favoured` tests are tried first.
    pub fn new(
        records: &'a Records,
        isolated: &'a Isolated,
        favoured: Mask<TestId>,
        wants_all_killers: bool,
    ) -> Self {
        let count = records.tests.len();
        let experience = Experience {
            unreliable: Mask::empty(count),
            passed_controls: Per::filled(0, count),
            favoured,
            last_kill: Per::filled(None, count),
        };
        Self { records, isolated, wants_all_killers, experience: experience.into() }
    }

    pub fn experience(&self) -> MutexGuard<'_, Experience> {
        self.experience.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `candidates` are the tests that may infect the mutant, in the suite's order.
    pub fn killers(
        &self,
        worker: &mut dyn Worker,
        site: SiteId,
        candidates: &[TestId],
    ) -> Result<Killers> {
        let code = Code::Mutant { site, runs_on_import: self.records.at_import.contains(site) };
        let mut killers = Killers::new();
        for batch in self.batches(candidates) {
            self.try_batch(worker, code, batch, &mut killers)?;
        }
        let mut experience = self.experience();
        for &(test, _) in &killers {
            experience.favoured.insert(test);
            experience.last_kill[test] = Some(site);
        }
        Ok(killers)
    }

    /// Each keeps the suite's own order, since in another a test could be spared by what ran before.
    fn batches(&self, candidates: &[TestId]) -> Vec<Vec<TestId>> {
        if self.wants_all_killers {
            return vec![candidates.to_vec()];
        }
        let experience = self.experience();
        let is_slow = |test: TestId| self.isolated.times.0[test] > SLOW_SECONDS;
        // Mutants come in the order of the source, and neighbours tend to share a killer.
        let killers =
            candidates.iter().filter_map(|&test| Some((experience.last_kill[test]?, test)));
        let guess = killers.max().map(|(_, test)| test).filter(|&test| !is_slow(test));
        let rank = |&test: &TestId| {
            (
                Reverse(Some(test) == guess),
                Reverse(experience.favoured.contains(test)),
                is_slow(test),
            )
        };
        let mut tests = candidates.to_vec();
        tests.sort_by_key(rank);
        tests.chunk_by(|a, b| rank(a) == rank(b)).map(<[_]>::to_vec).collect()
    }

    fn try_batch(
        &self,
        worker: &mut dyn Worker,
        code: Code,
        mut open: Vec<TestId>,
        killers: &mut Killers,
    ) -> Result<()> {
        let is_settled = |killers: &Killers| !self.wants_all_killers && !killers.is_empty();
        loop {
            let unreliable = self.experience().unreliable.clone();
            open.retain(|&test| !unreliable.contains(test));
            if open.is_empty() || is_settled(killers) {
                return Ok(());
            }
            let tests = self.records.with_needs(open.iter().copied());
            let steps = self.isolated.times.run(worker, code, &tests, !self.wants_all_killers)?;
            for (&test, _) in tests.iter().zip(&steps).filter(|(_, step)| step.ending.is_failure())
            {
                let may_kill = self.records.tests[test].has_passed();
                if may_kill
                    && !is_settled(killers)
                    && killers.iter().all(|&(other, _)| other != test)
                {
                    killers.extend(self.confirm(worker, code, test)?.map(|ending| (test, ending)));
                }
            }
            // What needs the test that ended this run would only be stopped by it again.
            let last = tests[steps.len() - 1];
            open.retain(|&test| test > last && !self.records.with_needs([test]).contains(&last));
        }
    }

    /// For a test that has just failed with the mutant.
    fn confirm(&self, worker: &mut dyn Worker, code: Code, test: TestId) -> Result<Option<Ending>> {
        if !self.passes_controls(worker, test, 1, ROUTINE_CONTROLS)? {
            return Ok(None);
        }
        let again =
            self.isolated.times.last(worker, code, &self.records.with_needs([test]))?.ending;
        if !again.is_failure() {
            self.passes_controls(worker, test, CONTROLS_ON_SUSPICION, MOST_CONTROLS)?;
        }
        Ok(again.is_failure().then_some(again))
    }

    /// One more run with no mutant, after all its kills. A mutant may have broken something that
    /// no worker restores, such as a database.
    pub fn check_again(&self, worker: &mut dyn Worker, test: TestId) -> Result<()> {
        self.passes_controls(worker, test, 1, u32::MAX).map(drop)
    }

    /// Runs the test `count` times with no mutant, or until it has passed `enough` such runs in all.
    fn passes_controls(
        &self,
        worker: &mut dyn Worker,
        test: TestId,
        count: u32,
        enough: u32,
    ) -> Result<bool> {
        let is_open = || {
            let experience = self.experience();
            !experience.unreliable.contains(test) && experience.passed_controls[test] < enough
        };
        for _ in (0..count).take_while(|_| is_open()) {
            let tests = self.records.with_needs([test]);
            match self.isolated.times.last(worker, Code::Plain, &tests)?.has_passed() {
                true => self.experience().passed_controls[test] += 1,
                false => self.experience().unreliable.insert(test),
            }
        }
        Ok(!self.experience().unreliable.contains(test))
    }
}
