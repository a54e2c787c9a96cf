//! Turns weak kills into real ones: tries every mutant until its verdict rests on reliable tests.

use super::isolate::Isolated;
use super::journal::Journal;
use super::kills::{Judge, Killers};
use super::records::Records;
use super::runner::Workers;
use super::subject::Subject;
use super::trials::spread;
use super::{Observer, Stage};
use crate::bits::{Mask, Per, SiteId, TestId, ids};
use crate::error::Result;
use crate::import::collected::{Keep, Outcome};

/// `None` for what is no mutant, or has yet to be tried.
pub type Verdicts = Per<SiteId, Option<Killers>>;

pub struct Confirmation<'a> {
    pub subject: &'a Subject,
    pub isolated: Isolated,
    pub wants_all_killers: bool,
    /// The tests to try first.
    pub favoured: Mask<TestId>,
    pub journal: Journal,
    pub verdicts: Verdicts,
}

impl Confirmation<'_> {
    /// Says whether any mutant had to be tried. Afterwards every killer is a test that has only ever
    /// passed with no mutant.
    pub fn settle(
        &mut self,
        workers: &mut Workers<'_>,
        records: &mut Records,
        observer: &Observer<'_>,
    ) -> Result<bool> {
        let mut has_tried = false;
        loop {
            self.revoke_unsound_kills(records);
            let is_open = |&mutant: &SiteId| self.verdicts[mutant].is_none();
            let open: Vec<SiteId> = self.subject.mutants().filter(is_open).collect();
            if open.is_empty() {
                return Ok(has_tried);
            }
            has_tried = true;
            for test in self.try_mutants(workers, records, &open, observer)?.iter() {
                let record = &mut records.tests[test];
                match self.isolated.passed.contains(test) {
                    true => record.outcome = Outcome::Flaky,
                    false => record.keep = Some(Keep::NeedsOthers),
                }
            }
        }
    }

    fn revoke_unsound_kills(&mut self, records: &Records) {
        for verdict in self.verdicts.iter_mut() {
            if let Some(killers) = verdict.as_mut().filter(|killers| !killers.is_empty()) {
                killers.retain(|&(test, _)| may_kill(records, test));
                // With all killers wanted, every other test has had its turn.
                verdict.take_if(|killers| killers.is_empty() && !self.wants_all_killers);
            }
        }
    }

    /// Returns the tests that failed with no mutant.
    fn try_mutants(
        &mut self,
        workers: &mut Workers<'_>,
        records: &Records,
        mutants: &[SiteId],
        observer: &Observer<'_>,
    ) -> Result<Mask<TestId>> {
        let tests: Vec<TestId> =
            ids(records.tests.len()).filter(|&t| may_kill(records, t)).collect();
        let mut infecting =
            Per::<SiteId, Vec<TestId>>::filled(Vec::new(), self.subject.sites.len());
        for &test in &tests {
            records.tests[test].reached().for_each(|site| infecting[site].push(test));
        }
        let judge =
            Judge::new(records, &self.isolated, self.favoured.clone(), self.wants_all_killers);
        let on_done = (observer.on_stage)(Stage::Mutants, mutants.len());
        let verdicts = spread(workers, mutants, |worker, &mutant| {
            // Whatever an import computed, every test may depend on it.
            let candidates =
                if records.at_import.contains(mutant) { &tests } else { &infecting[mutant] };
            let killers = judge.killers(worker, mutant, candidates)?;
            self.journal.note(self.subject, mutant, &killers, &judge.experience().unreliable)?;
            on_done();
            Ok(killers)
        })?;
        let killers =
            Mask::of(records.tests.len(), verdicts.iter().flatten().map(|&(test, _)| test));
        let killers: Vec<TestId> = killers.iter().collect();
        spread(workers, &killers, |worker, &test| judge.check_again(worker, test))?;
        for (&mutant, killers) in mutants.iter().zip(verdicts) {
            self.verdicts[mutant] = Some(killers);
        }
        Ok(judge.experience().unreliable.clone())
    }
}

fn may_kill(records: &Records, test: TestId) -> bool {
    let record = &records.tests[test];
    record.has_passed() && record.keep != Some(Keep::NeedsOthers)
}
