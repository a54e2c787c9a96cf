//! Makes the matrix of a project: weak kills from one run of its tests, and real ones on request.
//!
//! A [`Runner`] runs tests. Which to run, and what the results mean, is decided here for all.

mod bisect;
mod confirm;
pub(crate) mod embedded;
mod isolate;
mod journal;
mod kills;
pub(crate) mod pytest;
mod reach;
mod records;
mod rehearse;
mod runner;
#[cfg(unix)]
mod sandbox;
mod subject;
mod summary;
pub(crate) mod table;
mod trials;
mod uses;

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::json;
pub use summary::summary;

use self::confirm::{Confirmation, Verdicts};
use self::journal::Journal;
use self::records::Records;
use self::rehearse::{Rehearsal, Rehearsed};
use self::runner::{Measurement, Runner, Workers};
use self::subject::Subject;
use self::table::Table;
use crate::bits::{Mask, Per, ids};
use crate::error::Result;
use crate::import::collected::project::Project;
use crate::matrix::Kills;
use crate::message::Warning;

pub struct Plan {
    pub kills: Kills,
    /// Whether to run the reduced suite.
    pub rehearses: bool,
    pub workers: usize,
    /// Where a confirmation keeps its progress. The caller removes it once the matrix is stored.
    pub journal: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub enum Stage {
    Alone,
    Mutants,
    Rehearsal,
}

/// Is called after each step of a stage.
pub type OnDone = Box<dyn Fn() + Sync>;

pub struct Observer<'a> {
    /// Gets a stage as it begins, and its number of steps.
    pub on_stage: &'a dyn Fn(Stage, usize) -> OnDone,
}

pub struct Collected {
    pub table: Table,
    pub warnings: Vec<Warning>,
    resumed: usize,
    rehearsed: Option<Rehearsed>,
}

pub fn collect(runner: &mut dyn Runner, plan: &Plan, observer: &Observer<'_>) -> Result<Collected> {
    if let Some(path) = &plan.journal {
        Journal::check(path)?;
    }
    let Measurement { mut subject, mut records, unmeasured, environment, project, mut warnings } =
        runner.measure()?;
    uses::leave_alone(&mut subject, &mut records, &unmeasured.0, &unmeasured.1);
    let run = Run { runner, plan, observer, subject: &subject };
    let (verdicts, resumed, rehearsed) = match plan.kills {
        Kills::Weak => (None, 0, run.rehearse_alone(&mut records)?),
        _ => {
            let (verdicts, resumed, rehearsed) = run.confirm(&mut records, &environment)?;
            (Some(verdicts), resumed, rehearsed)
        }
    };
    let mut table = Table::of(&subject, &records, plan.kills, verdicts.as_ref())?;
    let units = reach::units(&subject, &records, verdicts.as_ref());
    table.companion.project = project.map(|project| Project { units, ..project });
    warnings.extend(summary::warnings(&table.companion, rehearsed.as_ref()));
    Ok(Collected { table, warnings, resumed, rehearsed })
}

struct Run<'a> {
    runner: &'a dyn Runner,
    plan: &'a Plan,
    observer: &'a Observer<'a>,
    subject: &'a Subject,
}

impl Run<'_> {
    fn rehearse_alone(&self, records: &mut Records) -> Result<Option<Rehearsed>> {
        let Self { runner, plan, subject, .. } = *self;
        if !plan.rehearses {
            return Ok(None);
        }
        if Table::of(subject, records, Kills::Weak, None)?.reduced()?.0.len() == records.tests.len()
        {
            return Ok(Some(Rehearsed::Green(None)));
        }
        let count = records.processes.min(plan.workers);
        // With no mutant, workers only save time. Whatever keeps them from running is no fault.
        let workers =
            runner.prefers_workers().then(|| runner.workers(subject, count).ok()).flatten();
        self.rehearse(workers.unwrap_or_default().as_mut(), records, None).map(Some)
    }

    fn rehearse(
        &self,
        workers: &mut Workers<'_>,
        records: &mut Records,
        verdicts: Option<&Verdicts>,
    ) -> Result<Rehearsed> {
        let _shown = (self.observer.on_stage)(Stage::Rehearsal, 1);
        let rehearsal =
            Rehearsal { subject: self.subject, kills: self.plan.kills, verdicts, is_direct: false };
        match (!workers.is_empty()).then(|| rehearsal.run(workers, records)) {
            None | Some(Ok(Rehearsed::NeedsDirectRun) | Err(_)) => {
                let direct = &mut vec![self.runner.direct(self.subject)];
                Rehearsal { is_direct: true, ..rehearsal }.run(direct, records)
            }
            Some(rehearsed) => rehearsed,
        }
    }

    /// Also returns how many verdicts were resumed.
    fn confirm(
        &self,
        records: &mut Records,
        environment: &str,
    ) -> Result<(Verdicts, usize, Option<Rehearsed>)> {
        let Self { runner, plan, observer, subject } = *self;
        let workers = &mut runner.workers(subject, plan.workers)?;
        let isolated = isolate::isolate(workers, subject, records, observer)?;
        let (journal, verdicts) = match &plan.journal {
            Some(path) => Journal::open(path, &self.key(environment), subject, records)?,
            None => (Journal::default(), Per::filled(None, subject.sites.len())),
        };
        let resumed = subject.mutants().filter(|&mutant| verdicts[mutant].is_some()).count();
        let (favoured, _) = Table::of(subject, records, Kills::Weak, None)?.reduced()?;
        let mut confirmation = Confirmation {
            subject,
            isolated,
            wants_all_killers: plan.kills == Kills::All,
            favoured: Mask::of(records.tests.len(), favoured),
            journal,
            verdicts,
        };
        confirmation.settle(workers, records, observer)?;
        let rehearsed = loop {
            let verdicts = Some(&confirmation.verdicts);
            let rehearsed = plan.rehearses.then(|| self.rehearse(workers, records, verdicts));
            let rehearsed = rehearsed.transpose()?;
            // A test that proved flaky there loses its kills, and other tests may then be kept.
            if !confirmation.settle(workers, records, observer)? {
                break rehearsed;
            }
        };
        Ok((confirmation.verdicts, resumed, rehearsed))
    }

    /// Equal for two runs only if the verdicts of one hold for the other.
    fn key(&self, environment: &str) -> serde_json::Value {
        let subject = self.subject;
        json!({
            "version": env!("CARGO_PKG_VERSION"),
            "kills": self.plan.kills,
            "environment": environment,
            "files": Vec::from_iter(subject.files.iter().map(|file| [&file.name, &file.digest])),
            "tests": BTreeSet::from_iter(ids(subject.tests.len()).map(|test| subject.tests.get(test))),
        })
    }
}

#[cfg(test)]
mod tests;
