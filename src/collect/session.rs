//! One confirmation from start to end: what is reused, the estimate, the trials and the rehearsal.

use std::collections::BTreeSet;
use std::time::SystemTime;

use super::agenda::MutantTask;
use super::candidates::ImportReaders;
use super::confirm::{Aids, Confirmation};
use super::crew::Crew;
use super::identity::Identities;
use super::ranking::KillerRanking;
use super::records::Records;
use super::rehearse::Rehearsed;
use super::reuse::{Carried, Recalled, Scribe};
use super::table::CollectedTable;
use super::trials::ExpectedTimes;
use super::verdict::{KillEvidence, Verdicts};
use super::{Estimate, Run, isolate, reach, screen};
use crate::bits::{Mask, Per, SiteId, TestId};
use crate::error::Result;
use crate::import::collected::memory::Memory;
use crate::import::collected::project::Project;
use crate::matrix::Kills;

/// After the last mutant, the kept tests run about this often: in a last control, and in the rehearsal.
const CLOSING_RUNS: f64 = 1.5;
/// The first run, the screening and the rehearsal each take up to a run of the suite.
const ROOM_TO_PROGRESS: f64 = 4.0;
const SECONDS_TO_WRITE: f64 = 0.5;

/// What the first run has met besides the code and the tests.
pub struct Surroundings<'a> {
    pub project: Option<&'a Project>,
    pub variables: BTreeSet<String>,
    pub began: SystemTime,
}

pub struct Confirmed {
    pub verdicts: Verdicts,
    pub memory: Option<Memory>,
    pub rehearsed: Option<Rehearsed>,
    pub reuse: Reuse,
    /// What was wanted, and had no time.
    pub unfinished: Unfinished,
}

#[derive(Clone, Copy, Default)]
pub struct Unfinished {
    pub mutants: usize,
    /// If the run got nothing done, about the least time in which it would.
    pub seconds_needed: Option<f64>,
}

#[derive(Default)]
pub struct Reuse {
    pub verdicts: usize,
    pub was_interrupted: bool,
    /// A clause that says why nothing was reused.
    pub refusal: Option<String>,
}

impl Run<'_> {
    pub(super) fn confirm(
        &self,
        records: &mut Records,
        met: Surroundings<'_>,
        recalled: Recalled,
    ) -> Result<Confirmed> {
        let Self { runner, plan, observer, subject } = *self;
        let identities = Identities::of(subject);
        let mut scribe =
            Scribe::new((subject, &identities), records, plan.matrix.as_deref().zip(met.project));
        scribe.note_surroundings(super::conditions(runner), met.variables, met.began)?;
        let (Carried { mut evidence, suspects, killers }, mut reuse) =
            carry(recalled, &scribe, met.project, records);
        evidence.resize(subject.sites.len(), KillEvidence::default());

        let mut confirmation = self.prepare(records, met.project, evidence, &identities)?;
        let (tasks, due) = (confirmation.tasks(records), screen::due(subject, records));
        let has_run = |&site: &SiteId| {
            !confirmation.evidence[site].killers.is_empty()
                || !confirmation.evidence[site].spared.is_empty()
        };
        reuse.verdicts = confirmation.settled(records).filter(has_run).count();
        let progress = |confirmation: &Confirmation<'_>, records: &Records| {
            (confirmation.progress(), screen::due(subject, records).len())
        };
        let before = progress(&confirmation, records);
        confirmation.wanted.iter().for_each(|site| confirmation.evidence[site].is_taken_on = true);
        let estimate = self.estimate(records, &tasks, &due, reuse.verdicts);
        let crew = &mut Crew::new(runner, subject, estimate.workers);
        (observer.on_estimate)(&estimate);

        isolate::examine_suspects(crew, records, &suspects)?;
        isolate::screen_all(crew, records, &due, confirmation.deadline, observer)?;
        // Otherwise the time is as good as up.
        if !screen::due(subject, records).is_empty() {
            confirmation.deadline =
                confirmation.deadline.earlier_by(confirmation.deadline.seconds_left());
        }
        let favoured = Mask::of(records.tests.len(), self.favoured(records)?);
        let ranking = KillerRanking::new(subject, favoured, killers);
        let aids = Aids { ranking: &ranking, scribe: &scribe, observer };
        let rehearsed = self.settle_and_rehearse(&mut confirmation, crew, records, aids)?;
        let verdicts = confirmation.verdicts(records);

        let unfinished =
            Vec::from_iter(confirmation.wanted.iter().filter(|&site| verdicts[site].is_none()));
        let pending = self.pending(&unfinished);
        let memory = scribe
            .memory(records, &confirmation.evidence)
            .map(|memory| Memory { pending, ..memory });
        let seconds_needed = (progress(&confirmation, records) == before).then(|| {
            let slowest = records.tests.iter().map(|test| test.seconds).fold(0.0, f64::max);
            ROOM_TO_PROGRESS * (records.test_seconds() + slowest + 2.0 * records.fixed_seconds)
        });
        Ok(Confirmed {
            verdicts,
            memory,
            rehearsed,
            reuse,
            unfinished: Unfinished { mutants: unfinished.len(), seconds_needed },
        })
    }

    fn settle_and_rehearse(
        &self,
        confirmation: &mut Confirmation<'_>,
        crew: &mut Crew<'_>,
        records: &mut Records,
        aids: Aids<'_>,
    ) -> Result<Option<Rehearsed>> {
        confirmation.settle(crew, records, aids)?;
        loop {
            let verdicts = confirmation.verdicts(records);
            let rehearsed = match (self.plan.rehearses, self.plan.deadline.has_room_for(0.0)) {
                (false, _) => None,
                (true, false) => Some(Rehearsed::OutOfTime),
                (true, true) => {
                    Some(crew.attempt(|workers| self.rehearse(workers, records, Some(&verdicts)))?)
                }
            };
            // A test that proved flaky there loses its kills, and other tests may then be kept.
            if !confirmation.settle(crew, records, aids)? {
                return Ok(rehearsed);
            }
        }
    }

    /// The fingerprints of the changed functions that still have mutants to run.
    fn pending(&self, unfinished: &[SiteId]) -> BTreeSet<String> {
        let (scope, subject) = (&self.plan.scope, self.subject);
        let changed = unfinished
            .iter()
            .filter(|&&site| scope.has_changed(subject, site) && !scope.known.is_empty());
        changed
            .map(|&site| subject.units[subject.sites[site].unit].outline.fingerprint.clone())
            .collect()
    }

    fn prepare(
        &self,
        records: &Records,
        project: Option<&Project>,
        evidence: Per<SiteId, KillEvidence>,
        identities: &Identities<'_>,
    ) -> Result<Confirmation<'_>> {
        let Self { plan, subject, .. } = *self;
        let closing = CLOSING_RUNS * ExpectedTimes::of(records).together(&self.favoured(records)?)
            + SECONDS_TO_WRITE;
        // A pair is compared with its parts by all their killers.
        let in_full = subject.mutants().flat_map(|site| match subject.sites[site].parts {
            Some([first, second]) => vec![site, first, second],
            None => Vec::from_iter((plan.kills == Kills::All).then_some(site)),
        });
        let with_units = |project: &Project| Project {
            units: reach::units(subject, records, None),
            ..project.clone()
        };
        Ok(Confirmation {
            subject,
            scope: &plan.scope,
            wanted: plan.scope.mutants(subject, identities),
            in_full: Mask::of(subject.sites.len(), in_full),
            readers: project
                .map(|it| ImportReaders::of(subject, records, with_units(it)))
                .unwrap_or_default(),
            evidence,
            deadline: plan.deadline.earlier_by(closing.min(plan.deadline.seconds_left() / 2.0)),
        })
    }

    /// The tests that weak kills would keep.
    fn favoured(&self, records: &Records) -> Result<Vec<TestId>> {
        CollectedTable::of(self.subject, records, Kills::Weak, None)?.roughly_reduced()
    }

    fn estimate(
        &self,
        records: &Records,
        tasks: &[MutantTask],
        due: &[TestId],
        reused: usize,
    ) -> Estimate {
        let work = tasks.iter().map(|task| task.seconds).sum::<f64>()
            + ExpectedTimes::of(records).together(due);
        // A worker is started only for a few times as much work as its start takes.
        let start = records.fixed_seconds;
        let workers = ((work / start / 4.0) as usize).clamp(1, self.plan.workers);
        Estimate { mutants: tasks.len(), reused, workers, seconds: start + work / workers as f64 }
    }
}

/// What still holds of an earlier confirmation.
fn carry(
    recalled: Recalled,
    scribe: &Scribe<'_>,
    project: Option<&Project>,
    records: &mut Records,
) -> (Carried, Reuse) {
    let (carried, was_interrupted) = match recalled {
        Recalled::Nothing => (Ok(Carried::default()), false),
        Recalled::Refused(why) => (Err(why), false),
        Recalled::Found(earlier) => {
            let carried = project.and_then(|project| earlier.carry(scribe, project, records));
            let why = || "the command has changed the project or its packages".into();
            (carried.ok_or_else(why), earlier.was_interrupted)
        }
    };
    let reuse = Reuse { verdicts: 0, was_interrupted, refusal: carried.as_ref().err().cloned() };
    (carried.unwrap_or_default(), reuse)
}
