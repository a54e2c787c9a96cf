//! Algorithms side by side on several subjects: the runs, their summaries and their statistics.

mod across;
mod built_in;
mod contrast;
pub mod csv;
mod digest;
mod evaluation;
mod external;
mod machine;
mod measure;
mod ranking;
mod run;
mod setting;
mod subject;
pub mod tables;
mod trial;

use std::time::Duration;

use serde::Serialize;

pub use across::Across;
pub use digest::{Digest, SubjectDigest};
pub use evaluation::{Evaluation, WHERE_FLAGS_GO};
pub use machine::Machine;
pub use measure::Measure;
pub use ranking::Ranking;
pub use subject::StudySubject;

use crate::error::Result;
use crate::message::{Warning, counted};
use crate::policy::CostLimit;
use crate::reduce::Options;
use crate::stop::Stop;

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Entrant {
    pub name: String,
    #[serde(flatten)]
    pub method: Method,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Method {
    /// Each run replaces the seed.
    #[serde(rename = "own")]
    BuiltIn {
        options: Box<Options>,
        /// Whether it goes on past a full cover until the budget ends.
        fill: bool,
    },
    /// Every test that the rules do not drop.
    Rules,
    External {
        command: String,
    },
}

#[derive(Serialize)]
pub struct StudyPlan {
    #[serde(rename = "algorithms")]
    pub entrants: Vec<Entrant>,
    /// The name of the entrant that the others are tested against.
    pub baseline: String,
    pub seeds: Vec<u64>,
    /// No two are equal.
    pub budgets: Vec<CostLimit>,
    /// What finds each subject's optimum or bound.
    pub reference: Options,
    /// For one run of an external reducer.
    #[serde(skip)]
    pub timeout: Duration,
}

#[derive(Serialize)]
pub struct Study {
    format_version: u32,
    pub version: &'static str,
    pub machine: Machine,
    #[serde(flatten)]
    pub plan: StudyPlan,
    /// Left to the caller, which shows some of them before the first run.
    pub warnings: Vec<Warning>,
    pub subjects: Vec<SubjectDigest>,
    /// Empty unless there are several subjects.
    pub across: Vec<Across>,
    pub rankings: Vec<Ranking>,
}

/// How a caller follows a study, and ends it early with the runs that are whole.
pub struct StudyObserver<'a> {
    pub stop: Stop<'a>,
    /// Gets the subject and the entrant before each timed run.
    pub on_run: &'a (dyn Fn(&str, &str) + Sync),
}

pub fn compare(
    subjects: &[StudySubject],
    plan: StudyPlan,
    observer: &StudyObserver<'_>,
) -> Result<Study> {
    let mut digests = Vec::new();
    for subject in subjects.iter().take_while(|_| !observer.stop.is_due()) {
        // From inside the pool, a short run does not pay for waking it.
        let trials = rayon::scope(|_| subject.trials(&plan, observer))?;
        digests.push(SubjectDigest::of(subject, &plan, trials));
    }
    let mut study = Study {
        format_version: FORMAT_VERSION,
        version: env!("CARGO_PKG_VERSION"),
        machine: Machine::this(),
        warnings: Vec::new(),
        across: across::across(&digests, &plan),
        rankings: Vec::new(),
        subjects: digests,
        plan,
    };
    let ranking = |measure| Ranking::of(&study.subjects, &study.plan, measure);
    study.rankings = study.measures().into_iter().filter_map(ranking).collect();
    Ok(study)
}

impl Study {
    /// A warning for each entrant and subject with a run that failed.
    pub fn failures(&self) -> impl Iterator<Item = Warning> {
        self.subjects.iter().flat_map(|subject| {
            self.plan.entrants.iter().enumerate().filter_map(|(at, Entrant { name, .. })| {
                let of_entrant = || subject.by_budget().map(|digests| &digests[at]);
                let reason = &of_entrant().find_map(Digest::first_failure)?.reason;
                let failed: usize = of_entrant().map(|digest| digest.failed).sum();
                let runs = counted(of_entrant().map(|digest| digest.runs.len()).sum(), "run");
                let message = format!("{name} failed in {failed} of {runs}: {reason}");
                Some(Warning::new("failed-runs", message).of(&subject.input))
            })
        })
    }

    pub fn is_evaluated(&self) -> bool {
        self.subjects.iter().any(|subject| subject.evaluated_on.is_some())
    }

    /// Those that tell this study's entrants apart.
    pub fn measures(&self) -> Vec<Measure> {
        let has_costs = self.subjects.iter().any(|subject| subject.has_costs);
        let is_told = |&measure: &Measure| match measure {
            Measure::Cost | Measure::Covered => measure == self.plan.goal(),
            Measure::Lost | Measure::Apfd => self.is_evaluated(),
            Measure::Apfdc => self.is_evaluated() && has_costs,
            Measure::Time | Measure::NetTime => measure == self.plan.time(),
        };
        Measure::ALL.into_iter().filter(is_told).collect()
    }
}

impl Entrant {
    pub fn is_external(&self) -> bool {
        matches!(self.method, Method::External { .. })
    }
}

impl StudyPlan {
    /// Each budget, or else the full cover.
    pub fn scenarios(&self) -> Vec<Option<CostLimit>> {
        let none = self.budgets.is_empty().then_some(None);
        self.budgets.iter().copied().map(Some).chain(none).collect()
    }

    pub fn is_sweep(&self) -> bool {
        self.budgets.len() > 1
    }

    pub fn has_external(&self) -> bool {
        self.entrants.iter().any(Entrant::is_external)
    }

    /// What the entrants try to be best at.
    pub fn goal(&self) -> Measure {
        if self.budgets.is_empty() { Measure::Cost } else { Measure::Covered }
    }

    /// The time that is fair to all entrants.
    pub fn time(&self) -> Measure {
        if self.has_external() { Measure::NetTime } else { Measure::Time }
    }

    fn baseline_position(&self) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.name == self.baseline)
    }
}
