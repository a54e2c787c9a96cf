//! One of the built-in algorithms, on the clock.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::setting::{Setting, Submission};
use crate::reduce::bare::{self, Selection};
use crate::reduce::{Options, Watch};

/// With `fill`, the algorithm goes on past a full cover until the budget ends.
pub fn answer(options: &Options, fill: bool, setting: Setting<'_>) -> Submission {
    let Setting { shuffled, policy, stop, .. } = setting;
    let options = Options { seed: shuffled.seed, ..options.clone() };
    let (task, limit) = (&shuffled.task, policy.limit(shuffled.matrix));
    let trace = Mutex::new(Vec::<(f64, u64)>::new());
    let start = Instant::now();
    let on_progress = |cost, _| {
        let mut trace = trace.lock().expect("nothing panics under this lock");
        if trace.last().is_none_or(|&(_, last)| cost < last) {
            trace.push((start.elapsed().as_secs_f64(), cost));
        }
    };
    let selection = match limit {
        Some(limit) if fill => bare::fill(task, &options, limit, stop),
        Some(limit) => bare::select_in_budget(task, &options, limit, stop),
        None => bare::cover(task, &options, &Watch { stop, on_progress: &on_progress }),
    };
    let time = start.elapsed();
    let mut trace = trace.into_inner().unwrap_or_default();
    if options.is_search() && limit.is_none() {
        trace.push((time.as_secs_f64(), task.total(&selection.tests)));
    }
    Submission { trace, ..handed_in(selection, time, setting) }
}

pub fn rules_alone(setting: Setting<'_>) -> Submission {
    let Setting { shuffled, policy, stop, .. } = setting;
    let start = Instant::now();
    let mut selection = bare::rules_alone(&shuffled.task, stop);
    if let Some(limit) = policy.limit(shuffled.matrix) {
        selection = selection.cut(&shuffled.task, limit);
    }
    handed_in(selection, start.elapsed(), setting)
}

fn handed_in(
    selection: Selection,
    time: Duration,
    Setting { shuffled, .. }: Setting<'_>,
) -> Submission {
    let bound = selection.bound;
    let tests = selection.in_order(&shuffled.task).into_iter().map(|test| shuffled.order[test]);
    Submission { tests: Ok(tests.collect()), time, startup: None, bound, trace: Vec::new() }
}
