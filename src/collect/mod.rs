//! Makes the matrix of a pytest project: weak kills from one run, and real ones on request.

mod confirm;
pub(crate) mod embedded;
pub(crate) mod events;
mod job;
mod journal;
mod launch;
pub(crate) mod measurement;
mod review;
mod summary;
pub(crate) mod table;

use std::ffi::OsString;
use std::path::PathBuf;

pub use summary::summary;

use self::job::{Mode, Work};
use self::launch::Launcher;
use self::measurement::Measurement;
use crate::error::Result;
use crate::import::collected::Companion;
use crate::matrix::{Kills, Matrix};
use crate::message::Warning;
use crate::stop::Stop;

pub struct Plan {
    /// Import names.
    pub sources: Vec<String>,
    /// Starts pytest. Never empty.
    pub command: Vec<OsString>,
    pub kills: Kills,
    /// For each worker.
    pub memory_bytes: u64,
    /// Where a confirmation keeps its progress. The caller removes it once the matrix is stored.
    pub journal: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub enum Stage {
    Alone,
    Mutants,
}

/// Is called after each step of a stage.
pub type OnDone = Box<dyn FnMut()>;

pub struct Observer<'a> {
    pub stop: Stop<'a>,
    /// Whether the output of the user's own run goes to standard error.
    pub shows_pytest: bool,
    /// Gets a stage as it begins, and its number of steps.
    pub on_stage: &'a dyn Fn(Stage, usize) -> OnDone,
}

pub struct Collected {
    pub matrix: Matrix,
    pub companion: Companion,
    pub warnings: Vec<Warning>,
    resumed: usize,
}

pub fn collect(plan: &Plan, observer: &Observer<'_>) -> Result<Collected> {
    plan.journal.as_deref().map(journal::check).transpose()?;
    let launcher = Launcher::new(plan, observer)?;
    let work =
        Work { mode: Mode::Record, events: &launcher.scratch("events"), tests: &[], mutants: &[] };
    let events = launcher.run(&work, &mut || {})?;
    let mut measured = Measurement::of(&events);
    let warnings = review::review(&launcher, &events, &measured)?;
    let (matrix, verdicts, resumed) = if plan.kills == Kills::Weak {
        (table::weak(&measured)?, None, 0)
    } else {
        let (verdicts, resumed) = confirm::confirm(&launcher, &mut measured, &events)?;
        (table::confirmed(&measured, &verdicts)?, Some(verdicts), resumed)
    };
    let companion = table::companion(&measured, &matrix, plan.kills, verdicts.as_ref());
    let mut collected = Collected { matrix, companion, warnings, resumed };
    let of_tests =
        summary::failing_tests(&collected).into_iter().chain(collected.companion.kept_tests());
    collected.warnings.extend(of_tests.collect::<Vec<_>>());
    Ok(collected)
}
