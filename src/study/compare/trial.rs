//! One timed run of one entrant, and the check of its suite.

use std::time::{Duration, Instant};

use super::evaluation::{Detection, Evaluation};
use super::setting::{EntrantFailure, Setting, Shuffled, Submission};
use super::{Entrant, Method, built_in, external};
use crate::bits::{Mask, TestId};
use crate::error::Result;
use crate::message::{counted, examples, grouped};
use crate::stop::Stop;
use crate::verify::Coverage;

/// A longer run gains nothing from warm caches.
const LONGEST_WARM_UP: Duration = Duration::from_millis(200);
const SHORT_SECONDS: f64 = 0.02;

pub struct EntrantTrial {
    pub seed: u64,
    pub seconds: f64,
    pub startup_seconds: Option<f64>,
    pub result: std::result::Result<Passed, EntrantFailure>,
}

/// Costs are in the subject's units.
pub struct Passed {
    pub tests: Vec<TestId>,
    pub cost: u64,
    pub covered: usize,
    pub bound: Option<u64>,
    pub detection: Option<Detection>,
    pub trace: Vec<(f64, u64)>,
}

impl EntrantTrial {
    pub fn of(
        entrant: &Entrant,
        setting: Setting<'_>,
        evaluation: Option<&Evaluation>,
    ) -> Result<Self> {
        let Submission { tests, time, startup, bound, trace } = answer(entrant, setting)?;
        let Shuffled { matrix, seed, .. } = *setting.shuffled;
        let result = tests.and_then(|tests| {
            let coverage = check(&tests, setting)?;
            let cost_of = |test| setting.policy.units(matrix, test);
            let detection = evaluation.map(|evaluation| evaluation.of(&tests, cost_of));
            let (cost, covered) = (coverage.cost, coverage.covered());
            Ok(Passed { tests, cost, covered, bound, detection, trace })
        });
        let startup_seconds = startup.map(|time| time.as_secs_f64());
        Ok(Self { seed, seconds: time.as_secs_f64(), startup_seconds, result })
    }
}

fn check(tests: &[TestId], setting: Setting<'_>) -> std::result::Result<Coverage, EntrantFailure> {
    let (matrix, policy) = (setting.shuffled.matrix, setting.policy);
    let suite = Mask::of(matrix.tests.len(), tests.iter().copied());
    let coverage = Coverage::of(matrix, policy, &suite);
    if coverage.is_acceptable() {
        return Ok(coverage);
    }
    Err(match policy.budget {
        Some(budget) => {
            let cost = grouped(policy.unit(matrix).times(coverage.cost));
            let reason = format!("it costs {cost}, with a SUITECUT_BUDGET of {}", grouped(budget));
            EntrantFailure { status: "over-budget", reason }
        }
        None => {
            let names = examples(coverage.lost.iter().map(|&at| matrix.requirements.get(at)));
            let lost = counted(coverage.lost.len(), "requirement");
            EntrantFailure { status: "non-cover", reason: format!("it loses {lost}: {names}") }
        }
    })
}

/// Before the first run and every short one of our own, which would otherwise pay for the caches
/// that another entrant has used. What goes wrong here is reported by the timed run.
pub fn warm_up(entrant: &Entrant, setting: Setting<'_>, last: Option<&EntrantTrial>) {
    if last.is_some_and(|last| entrant.is_external() || last.seconds > SHORT_SECONDS) {
        return;
    }
    let start = Instant::now();
    let late = || setting.stop.0().max(start.elapsed().checked_sub(LONGEST_WARM_UP));
    let _ = answer(entrant, Setting { timeout: LONGEST_WARM_UP, stop: Stop(&late), ..setting });
}

fn answer(entrant: &Entrant, setting: Setting<'_>) -> Result<Submission> {
    match &entrant.method {
        Method::External { command } => external::answer(command, setting),
        Method::BuiltIn { options, fill } => Ok(built_in::answer(options, *fill, setting)),
        Method::Rules => Ok(built_in::rules_alone(setting)),
    }
}
