//! Makes the matrix of a project: weak kills from one run of its tests, and real ones on request.
//!
//! A [`Runner`] runs tests. Which to run, and what the results mean, is decided here for all.

mod agenda;
mod bisect;
mod candidates;
#[cfg(unix)]
pub(crate) mod cargo;
mod command;
mod confirm;
mod controls;
mod crew;
mod exclusions;
mod identity;
mod isolate;
mod kills;
mod language;
mod node;
mod pairs;
pub(crate) mod pytest;
mod ranking;
mod reach;
mod records;
mod rehearse;
mod reuse;
mod runner;
#[cfg(unix)]
mod sandbox;
mod screen;
mod session;
mod subject;
pub mod summary;
pub(crate) mod survivors;
mod table;
mod trials;
mod uses;
mod verdict;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use agenda::{MutationScope, Shard};
pub use pairs::PairSampling;
pub use reuse::{Journal, Recalled, known_functions};
pub use runner::Settings;
pub use trials::Deadline;

use self::records::Records;
use self::rehearse::{Rehearsal, Rehearsed};
use self::runner::{Measurement, Runner, Start, Workers};
use self::session::{Reuse, Surroundings, Unfinished};
use self::subject::Subject;
use self::table::CollectedTable;
use self::verdict::Verdicts;
use crate::error::Result;
use crate::import::collected::memory::Finished;
use crate::import::collected::project::{Language, Project};
use crate::matrix::Kills;
use crate::message::Warning;

pub struct Plan {
    pub kills: Kills,
    /// Whether to run the reduced suite.
    pub rehearses: bool,
    pub workers: usize,
    /// Where the matrix will be. A confirmation keeps its [`Journal`] beside it, which the caller
    /// removes once the matrix is stored.
    pub matrix: Option<PathBuf>,
    pub scope: MutationScope,
    pub pairs: PairSampling,
    pub deadline: Deadline,
}

impl Plan {
    /// Equal for two runs that would write the same matrix of one project.
    pub fn request(&self) -> String {
        let Self { kills, rehearses, scope, pairs, .. } = self;
        let folder = std::env::current_dir().ok();
        identity::digest(format!(
            "{:?}",
            (kills, rehearses, scope.shard, scope.is_only_changed, pairs, folder)
        ))
    }
}

/// The one that the command starts.
pub fn runner<'a>(settings: Settings<'a>, kills: Kills) -> Result<Box<dyn Runner + 'a>> {
    exclusions::Exclusions::of(&settings.exclude)?;
    Ok(match language::of(&settings.command) {
        #[cfg(unix)]
        Language::Rust => Box::new(cargo::Cargo::new(settings)?),
        #[cfg(not(unix))]
        Language::Rust => {
            return Err(crate::error::Error::new(
                "collect runs Cargo's tests on Linux and macOS only",
            ));
        }
        Language::JavaScript if kills != Kills::Weak => return Err(node::no_mutants()),
        Language::JavaScript => Box::new(node::NodeRunner::new(settings)?),
        Language::Python => Box::new(pytest::Pytest::new(settings)?),
    })
}

/// Equal for two runs only if the verdicts of one can hold for the other.
pub fn conditions(runner: &dyn Runner) -> String {
    identity::digest((env!("CARGO_PKG_VERSION"), runner.conditions()))
}

#[derive(Clone, Copy)]
pub enum Stage {
    Screening,
    Mutants,
    Rehearsal,
}

/// Of a confirmation's long part.
pub struct Estimate {
    pub mutants: usize,
    pub reused: usize,
    pub workers: usize,
    pub seconds: f64,
}

/// Is called after each step of a stage.
pub type OnDone = Box<dyn Fn() + Sync>;

pub struct CollectObserver<'a> {
    /// Gets a stage as it begins, and its number of steps.
    pub on_stage: &'a dyn Fn(Stage, usize) -> OnDone,
    pub on_estimate: &'a dyn Fn(&Estimate),
}

pub struct Collected {
    pub table: CollectedTable,
    pub warnings: Vec<Warning>,
    reuse: Reuse,
    rehearsed: Option<Rehearsed>,
    unfinished: Unfinished,
}

impl Collected {
    /// Once the matrix is in its file, so that the same request need not be carried out again.
    pub fn note_stored(&mut self, plan: &Plan, matrix: &Path) {
        let is_whole = self.unfinished.mutants == 0 && self.rehearsed != Some(Rehearsed::OutOfTime);
        if let Some(memory) = self.table.companion.memory.as_mut().filter(|_| is_whole) {
            let warnings = self.warnings.iter().map(|warning| warning.message.clone()).collect();
            memory.finished = reuse::digest_of_file(matrix).map(|matrix| Finished {
                request: plan.request(),
                matrix,
                warnings,
            });
        }
    }
}

pub fn collect(
    runner: &mut dyn Runner,
    plan: &Plan,
    recalled: Recalled,
    observer: &CollectObserver<'_>,
) -> Result<Collected> {
    let began = SystemTime::now();
    let Measurement { mut subject, mut records, unmeasured, variables, project, mut warnings } =
        runner.measure()?;
    uses::leave_alone(&mut subject, &mut records, &unmeasured.0, &unmeasured.1);
    plan.pairs.add(&mut subject, &mut records);
    let run = Run { runner, plan, observer, subject: &subject };
    let (verdicts, memory, rehearsed, reuse, unfinished) = match plan.kills {
        Kills::Weak => {
            (None, None, run.rehearse_alone(&mut records)?, Reuse::default(), Unfinished::default())
        }
        _ => {
            let met = Surroundings { project: project.as_ref(), variables, began };
            let it = run.confirm(&mut records, met, recalled)?;
            (Some(it.verdicts), it.memory, it.rehearsed, it.reuse, it.unfinished)
        }
    };
    let mut table = CollectedTable::of(&subject, &records, plan.kills, verdicts.as_ref())?;
    let units = reach::units(&subject, &records, verdicts.as_ref());
    table.companion.project = project.map(|project| Project { units, ..project });
    table.companion.memory = memory;
    warnings.extend(summary::warnings(&table.companion, rehearsed.as_ref(), unfinished));
    Ok(Collected { table, warnings, reuse, rehearsed, unfinished })
}

struct Run<'a> {
    runner: &'a dyn Runner,
    plan: &'a Plan,
    observer: &'a CollectObserver<'a>,
    subject: &'a Subject,
}

impl Run<'_> {
    fn rehearse_alone(&self, records: &mut Records) -> Result<Option<Rehearsed>> {
        let Self { runner, plan, subject, .. } = *self;
        if !plan.rehearses {
            return Ok(None);
        }
        if CollectedTable::of(subject, records, Kills::Weak, None)?.reduced()?.0.len()
            == records.tests.len()
        {
            return Ok(Some(Rehearsed::Green(None)));
        }
        let count = records.processes.min(plan.workers);
        // With no mutant, workers only save time. Whatever keeps them from running is no fault.
        let workers = runner
            .prefers_workers()
            .then(|| runner.workers(subject, count, Start::Faithful).ok())
            .flatten();
        self.rehearse(workers.unwrap_or_default().as_mut(), records, None).map(Some)
    }

    fn rehearse(
        &self,
        workers: &mut Workers<'_>,
        records: &mut Records,
        verdicts: Option<&Verdicts>,
    ) -> Result<Rehearsed> {
        let _shown = (self.observer.on_stage)(Stage::Rehearsal, 1);
        let Plan { kills, deadline, .. } = *self.plan;
        let rehearsal =
            Rehearsal { subject: self.subject, kills, verdicts, is_direct: false, deadline };
        match (!workers.is_empty()).then(|| rehearsal.run(workers, records)) {
            None | Some(Ok(Rehearsed::NeedsDirectRun) | Err(_)) => {
                let direct = &mut vec![self.runner.direct(self.subject)];
                Rehearsal { is_direct: true, ..rehearsal }.run(direct, records)
            }
            Some(rehearsed) => rehearsed,
        }
    }
}

#[cfg(test)]
mod tests;
