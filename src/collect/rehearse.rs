//! Runs the reduced suite, and mends what it lacks.
//!
//! A kept test may fail, or hit less, once the tests before it are gone. The ones that it needs are
//! found by bisection, and recorded so that every reduction keeps them with it.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::bisect;
use super::records::Records;
use super::runner::{AfterFailure, Instrumentation, TrialStep, Worker, Workers};
use super::subject::Subject;
use super::table::{CollectedTable, Promise};
use super::trials::{Deadline, Times, spread};
use super::verdict::Verdicts;
use crate::bits::{Id, Mask, SiteId, TestId, ids};
use crate::error::Result;
use crate::import::collected::RunOutcome;
use crate::matrix::Kills;

/// Each mend can bring in other tests, with needs of their own.
const MOST_ROUNDS: usize = 20;
/// Hits also vary by chance, so on a long suite only this share of its time goes into explaining them.
const SHARE_FOR_HITS: f64 = 0.15;
const SHORT_SUITE_SECONDS: f64 = 4.0;
const SECONDS_FOR_HITS_OF_A_SHORT_SUITE: f64 = 10.0;

pub struct Rehearsal<'a> {
    pub subject: &'a Subject,
    pub kills: Kills,
    pub verdicts: Option<&'a Verdicts>,
    /// Whether the workers run tests just as the user's command does.
    pub is_direct: bool,
    /// It bounds the search for lost hits. A failure is always mended.
    pub deadline: Deadline,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Rehearsed {
    /// The size of the suite that was last run, if any test is dropped.
    Green(Option<usize>),
    /// Each round found more.
    Unsettled,
    /// It was not run.
    OutOfTime,
    /// A test fails in these workers whatever runs before it.
    NeedsDirectRun,
}

/// The tests of one process, with their steps.
type Part = Vec<(TestId, TrialStep)>;

enum Cause {
    Needs(Vec<TestId>),
    /// It does not happen again.
    Chance,
    Unknown,
}

impl Rehearsal<'_> {
    pub fn run(&self, workers: &mut Workers<'_>, records: &mut Records) -> Result<Rehearsed> {
        let times = Times(records.generous_seconds());
        let mut time_for_hits = Duration::from_secs_f64(match records.test_seconds() {
            ..SHORT_SUITE_SECONDS => SECONDS_FOR_HITS_OF_A_SHORT_SUITE,
            seconds => SHARE_FOR_HITS * seconds,
        });
        let mut green: Option<Vec<TestId>> = None;
        for _ in 0..MOST_ROUNDS {
            let table = CollectedTable::of(self.subject, records, self.kills, self.verdicts)?;
            let (suite, promised) = table.reduced()?;
            if suite.len() == records.tests.len() || green.as_ref() == Some(&suite) {
                return Ok(Rehearsed::Green(
                    Some(suite.len()).filter(|&size| size < records.tests.len()),
                ));
            }
            let shares =
                suite.chunks(suite.len().div_ceil(records.processes.min(workers.len())).max(1));
            let shares: Vec<_> =
                shares.map(|tests| records.with_needs(tests.iter().copied())).collect();
            let parts = spread(workers, &shares, |worker, tests| {
                Ok(tests
                    .iter()
                    .copied()
                    .zip(times.run(
                        worker,
                        Instrumentation::Probed,
                        tests,
                        AfterFailure::Continue,
                    )?)
                    .collect())
            })?;
            let mut search =
                Search { worker: &mut *workers[0], times: &times, records, deadline: None };
            match self.mend_failures(&mut search, &parts)? {
                None => return Ok(Rehearsed::NeedsDirectRun),
                Some(0) => green = Some(suite),
                Some(_) => continue,
            }
            let left = Duration::try_from_secs_f64(self.deadline.seconds_left());
            time_for_hits = time_for_hits.min(left.unwrap_or(Duration::MAX));
            if !time_for_hits.is_zero() {
                let start = Instant::now();
                search.deadline = Some(start + time_for_hits);
                self.mend_hits(&mut search, &parts, &promised)?;
                time_for_hits = time_for_hits.saturating_sub(start.elapsed());
            }
        }
        Ok(Rehearsed::Unsettled)
    }

    /// How many tests ended worse than before. `None` if the workers may be at fault.
    fn mend_failures(&self, search: &mut Search<'_, '_>, parts: &[Part]) -> Result<Option<usize>> {
        let (mut failures, mut helpful) = (0, Vec::new());
        for part in parts {
            for &(test, ref step) in part {
                let is_good: fn(&TrialStep) -> bool = match search.records.tests[test].outcome {
                    // To be skipped now is to test nothing.
                    RunOutcome::Passed => TrialStep::has_passed,
                    RunOutcome::Skipped | RunOutcome::ExpectedFailure => {
                        |step| !step.ending.is_failure()
                    }
                    _ => continue,
                };
                if is_good(step) {
                    continue;
                }
                failures += 1;
                // Several tests often need the same one.
                let is_likely = |other| helpful.contains(&other);
                let has_company_changed = !helpful.is_empty();
                match search.cause(part, test, is_likely, &is_good)? {
                    Cause::Needs(needs) => {
                        helpful.extend(&needs);
                        search.records.tests[test].needs.extend(needs);
                    }
                    Cause::Chance if has_company_changed => {}
                    Cause::Unknown if !self.is_direct => return Ok(None),
                    Cause::Chance | Cause::Unknown => {
                        search.records.tests[test].outcome = RunOutcome::Flaky
                    }
                }
            }
        }
        Ok(Some(failures))
    }

    /// `promised` are the hits of the kept tests on which the reduction relied.
    fn mend_hits(
        &self,
        search: &mut Search<'_, '_>,
        parts: &[Part],
        promised: &[Promise],
    ) -> Result<()> {
        let sites = &self.subject.sites;
        let mut seen = search.records.at_import.clone();
        parts.iter().flatten().flat_map(|(_, step)| &step.hits).for_each(|&site| seen.insert(site));
        let is_measured = |site: SiteId| self.verdicts.is_none_or(|it| it[site].is_none());
        for (test, hits) in promised {
            let has_run =
                |part: &&Part| part.iter().any(|(ran, step)| ran == test && step.has_passed());
            let Some(part) = parts.iter().find(has_run) else { continue };
            let record = &search.records.tests[*test];
            let is_lost = |&site: &SiteId| {
                is_measured(site)
                    && !seen.contains(site)
                    && record.hits.binary_search(&site).is_ok()
            };
            let lost: Vec<SiteId> = hits.iter().copied().filter(is_lost).collect();
            if lost.is_empty() {
                continue;
            }
            // A cache is filled, as a rule, by the function that it serves.
            let units: FxHashSet<usize> = lost.iter().map(|&site| sites[site].unit).collect();
            let runs_them = |&other: &TestId| {
                search.records.tests[other]
                    .hits
                    .iter()
                    .any(|&site| units.contains(&sites[site].unit))
            };
            let likely = Mask::of(search.records.tests.len(), ids(test.index()).filter(runs_them));
            let hits_some =
                |step: &TrialStep| lost.iter().any(|site| step.hits.binary_search(site).is_ok());
            match search.cause(part, *test, |other| likely.contains(other), &hits_some)? {
                Cause::Needs(needs) => search.records.tests[*test].needs.extend(needs),
                Cause::Chance | Cause::Unknown => leave_to_others(search.records, *test, &lost),
            }
            lost.into_iter().for_each(|site| seen.insert(site));
        }
        Ok(())
    }
}

/// The test is no longer relied on for these sites, except where no other test has them.
fn leave_to_others(records: &mut Records, test: TestId, sites: &[SiteId]) {
    let has_another = |site: &&SiteId| {
        let mut others = records.tests.entries().filter(|&(other, _)| other != test);
        others.any(|(_, record)| record.has_passed() && record.hits.binary_search(site).is_ok())
    };
    let replaceable: Vec<SiteId> = sites.iter().filter(has_another).copied().collect();
    records.tests[test].hits.retain(|site| !replaceable.contains(site));
}

struct Search<'a, 'w> {
    worker: &'a mut (dyn Worker + 'w),
    times: &'a Times,
    records: &'a mut Records,
    /// After it, nothing works any more.
    deadline: Option<Instant>,
}

impl Search<'_, '_> {
    /// Why the test's step in this part was not good.
    fn cause(
        &mut self,
        part: &Part,
        test: TestId,
        is_likely: impl Fn(TestId) -> bool,
        is_good: &dyn Fn(&TrialStep) -> bool,
    ) -> Result<Cause> {
        let Self { worker, times, records, deadline } = self;
        let mut works = |company: &[TestId], others: &[TestId]| {
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Ok(false);
            }
            let tests = records.with_needs([company, others, &[test]].concat());
            times.last(*worker, Instrumentation::Probed, &tests).map(|step| is_good(&step))
        };
        // If it works alone, a kept test is in its way, and a dropped one had put that right.
        let mut company = Vec::new();
        if works(&[], &[])? {
            company.extend(part.iter().map(|&(other, _)| other).take_while(|&other| other < test));
            if company.is_empty() || works(&company, &[])? {
                return Ok(Cause::Chance);
            }
        }
        let present = records.with_needs([&company[..], &[test]].concat());
        let absent = ids(test.index()).rev().filter(|other| present.binary_search(other).is_err());
        let mut candidates: Vec<TestId> = absent.collect();
        candidates.sort_by_key(|&other| !is_likely(other));
        let needs = bisect::needed(&candidates, |others| works(&company, others))?;
        let is_in_time = deadline.is_none_or(|deadline| Instant::now() <= deadline);
        Ok(needs.filter(|_| is_in_time).map_or(Cause::Unknown, Cause::Needs))
    }
}
