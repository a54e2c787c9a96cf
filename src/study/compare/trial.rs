//! One timed run of one entrant, and the check of its suite.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::evaluation::Kept;
use super::{Method, Subject, external};
use crate::bits::{Mask, Per, TestId};
use crate::error::Result;
use crate::message::{counted, examples};
use crate::policy::Policy;
use crate::problem::Task;
use crate::reduce::{Options, Watch, bare};
use crate::stop::Stop;
use crate::verify::Coverage;

/// A longer run gains nothing from warm caches.
const LONGEST_WARM_UP: Duration = Duration::from_millis(200);
const SHORT_SECONDS: f64 = 0.02;

/// A subject with its tests in the order of one seed.
pub struct Shuffled<'a> {
    pub subject: &'a Subject,
    pub policy: &'a Policy,
    pub seed: u64,
    /// The matrix's test for each of the task's.
    pub order: Per<TestId, TestId>,
    pub task: Task<'a>,
}

pub struct Trial {
    pub seed: u64,
    pub seconds: f64,
    pub result: std::result::Result<Passed, Failure>,
}

/// Costs are in the subject's units.
pub struct Passed {
    pub size: usize,
    pub cost: u64,
    pub bound: u64,
    pub kept: Option<Kept>,
    /// When a search first held each cost.
    pub trace: Vec<(f64, u64)>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    /// `crash`, `timeout`, `bad-output` or `non-cover`.
    pub status: &'static str,
    pub reason: String,
}

/// What an entrant hands in, not yet checked.
pub struct Answer {
    pub suite: std::result::Result<Mask<TestId>, Failure>,
    pub time: Duration,
    pub bound: u64,
    pub trace: Vec<(f64, u64)>,
}

impl Trial {
    pub fn of(
        method: &Method,
        shuffled: &Shuffled<'_>,
        timeout: Duration,
        stop: Stop<'_>,
    ) -> Result<Self> {
        let Answer { suite, time, bound, mut trace } = answer(method, shuffled, timeout, stop)?;
        let Shuffled { subject: Subject { matrix, evaluation, .. }, policy, seed, .. } = *shuffled;
        let seconds = time.as_secs_f64();
        let result = suite.and_then(|suite| {
            let Coverage { lost, cost, .. } = Coverage::of(matrix, policy, &suite);
            if !lost.is_empty() {
                let names = examples(lost.iter().map(|&at| matrix.requirements.get(at)));
                let reason = format!("it loses {}: {names}", counted(lost.len(), "requirement"));
                return Err(Failure { status: "non-cover", reason });
            }
            if matches!(method, Method::Own { options } if options.is_search()) {
                trace.push((seconds, cost));
            }
            let kept = evaluation.as_ref().map(|evaluation| evaluation.of(&suite));
            Ok(Passed { size: suite.count(), cost, bound, kept, trace })
        });
        Ok(Self { seed, seconds, result })
    }
}

/// Before the first run and every short one of our own, which would otherwise pay for the caches
/// that another entrant has used. What goes wrong here is reported by the timed run.
pub fn warm_up(method: &Method, shuffled: &Shuffled<'_>, last: Option<&Trial>, stop: Stop<'_>) {
    let is_external = matches!(method, Method::External { .. });
    if last.is_some_and(|last| is_external || last.seconds > SHORT_SECONDS) {
        return;
    }
    let start = Instant::now();
    let late = || stop.0().max(start.elapsed().checked_sub(LONGEST_WARM_UP));
    let _ = answer(method, shuffled, LONGEST_WARM_UP, Stop(&late));
}

fn answer(
    method: &Method,
    shuffled: &Shuffled<'_>,
    timeout: Duration,
    stop: Stop<'_>,
) -> Result<Answer> {
    let options = match method {
        Method::External { command } => return external::answer(command, shuffled, timeout, stop),
        Method::Own { options } => Some(Options { seed: shuffled.seed, ..Options::clone(options) }),
        Method::Rules => None,
    };
    let limit = options.as_ref().and_then(|options| options.time_limit);
    let trace = Mutex::new(Vec::<(f64, u64)>::new());
    let start = Instant::now();
    let late = || stop.0().max(limit.and_then(|limit| start.elapsed().checked_sub(limit)));
    let on_progress = |cost, _| {
        let mut trace = trace.lock().expect("nothing panics under this lock");
        if trace.last().is_none_or(|&(_, last)| cost < last) {
            trace.push((start.elapsed().as_secs_f64(), cost));
        }
    };
    let watch = Watch { stop: Stop(&late), on_progress: &on_progress };
    let (tests, bound) = match &options {
        Some(options) => bare::select(&shuffled.task, options, &watch),
        None => (bare::rules_alone(&shuffled.task, stop), 0),
    };
    let time = start.elapsed();
    let suite = Mask::of(shuffled.order.len(), tests.iter().map(|&test| shuffled.order[test]));
    Ok(Answer { suite: Ok(suite), time, bound, trace: trace.into_inner().unwrap_or_default() })
}
