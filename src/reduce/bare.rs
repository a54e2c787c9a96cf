//! An algorithm alone, for timing: with no certificate, no check, and no bound that it does not use.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use super::budgeted::Attempt;
use super::core::Core;
use super::{Options, Phases, Watch, baseline, parts};
use crate::bits::{Mask, TestId};
use crate::problem::Task;
use crate::select::Tally;
use crate::simplify::{Removed, merge_requirements};
use crate::stop::Stop;

pub struct Selection {
    pub tests: Vec<TestId>,
    /// Whether the algorithm chose them one at a time, in this order.
    is_ordered: bool,
    /// What a search proved of the cost or, within a limit, of the requirements covered.
    pub bound: Option<u64>,
}

impl Selection {
    fn whole(tests: Vec<TestId>, bound: Option<u64>) -> Self {
        Self { tests, is_ordered: false, bound }
    }

    /// The order of choice. A suite that was made as a whole has none, and gets the order in which
    /// greedy would pick from it.
    pub fn in_order(self, task: &Task<'_>) -> Vec<TestId> {
        if self.is_ordered {
            return self.tests;
        }
        let mut others = Mask::full(task.rows.len());
        self.tests.iter().for_each(|&test| others.remove(test));
        let restricted = without(task, others);
        let Tally { mut order, kept, .. } = Tally::new(&restricted, 0).greedy(Stop::NEVER);
        order.extend(restricted.eligible().filter(|&test| !kept.contains(test)));
        order
    }

    /// Up to the first test that does not fit.
    pub fn cut(self, task: &Task<'_>, limit: u64) -> Self {
        let (mut tests, mut spent) = (self.in_order(task), 0);
        tests.retain(|&test| {
            spent += task.cost[test];
            spent <= limit
        });
        Self { tests, is_ordered: true, bound: None }
    }
}

/// A suite that covers everything.
pub fn cover(task: &Task<'_>, options: &Options, watch: &Watch<'_>) -> Selection {
    timed(watch.stop, options.time_limit, |stop| {
        select(task, options, u64::MAX, &Watch { stop, ..*watch })
    })
}

/// A suite that costs at most `limit`. A search seeks the one that covers most, in the two stages
/// that `reduce` takes.
pub fn select_in_budget(
    task: &Task<'_>,
    options: &Options,
    limit: u64,
    stop: Stop<'_>,
) -> Selection {
    timed(stop, options.time_limit, |stop| one_pass(task, options, limit, stop).0)
}

/// As [`within`], but after each full cover it starts afresh on the tests that are left.
pub fn fill(task: &Task<'_>, options: &Options, limit: u64, stop: Stop<'_>) -> Selection {
    timed(stop, options.time_limit, |stop| {
        let (mut rest, mut tests) = (without(task, task.forbidden.clone()), Vec::new());
        loop {
            let (pass, is_cover) = one_pass(&rest, options, limit - task.total(&tests), stop);
            let picks = pass.in_order(&rest);
            picks.iter().for_each(|&test| rest.forbidden.insert(test));
            tests.extend(&picks);
            if !is_cover || picks.is_empty() || stop.is_due() {
                return Selection { tests, is_ordered: true, bound: None };
            }
        }
    })
}

/// Every test that the rules do not drop.
pub fn rules_alone(task: &Task<'_>, stop: Stop<'_>) -> Selection {
    let core = Core::of(task, &mut Phases::default(), stop);
    let open = core.parts.iter().flat_map(|part| part.outer_test.iter());
    Selection::whole(core.kept.tests.iter().chain(open).copied().collect(), None)
}

/// Also tells whether a full cover fitted.
fn one_pass(task: &Task<'_>, options: &Options, limit: u64, stop: Stop<'_>) -> (Selection, bool) {
    let first_time = options.time_limit.filter(|_| options.is_search()).map(|time| time / 2);
    let first = |stop: Stop<'_>| select(task, options, limit, &Watch { stop, ..Watch::NONE });
    let cover = timed(stop, first_time, first);
    if task.total(&cover.tests) <= limit {
        return (Selection { bound: None, ..cover }, true);
    }
    if !options.is_search() {
        return (cover.cut(task, limit), false);
    }
    let start = Mask::of(task.rows.len(), cover.tests);
    let root = merge_requirements(task, task.eligible().collect(), &mut Removed::default());
    let answer = Attempt::new(limit, &[&start], options, stop).on(task, &root);
    (Selection::whole(root.outer_tests(&answer.tests), Some(answer.bound)), false)
}

/// A full cover, unless the algorithm picks one test at a time and passes `limit` first.
fn select(task: &Task<'_>, options: &Options, limit: u64, watch: &Watch<'_>) -> Selection {
    if options.is_published_baseline() {
        let is_ordered = baseline::picks_in_order(options);
        let limited = (is_ordered && limit < task.limit)
            .then(|| Task { limit, ..without(task, task.forbidden.clone()) });
        let tests = baseline::select(limited.as_ref().unwrap_or(task), options, watch.stop);
        return Selection { tests, is_ordered, bound: None };
    }
    let phases = &mut Phases::default();
    let core = Core::of(task, phases, watch.stop);
    let suites = parts::select(&core, None, options, watch.stop);
    if !options.is_search() {
        return Selection::whole(core.suite(task, &suites), None);
    }
    let (incumbents, _) = parts::improve(&core, suites, options, phases, watch);
    let tests = core.suite(task, incumbents.iter().map(|incumbent| &incumbent.best));
    Selection::whole(tests, Some(core.bound(&incumbents)))
}

fn timed<T>(stop: Stop<'_>, time: Option<Duration>, work: impl FnOnce(Stop<'_>) -> T) -> T {
    let start = Instant::now();
    work(Stop(&|| stop.0().max(time.and_then(|time| start.elapsed().checked_sub(time)))))
}

fn without<'t>(task: &'t Task<'_>, forbidden: Mask<TestId>) -> Task<'t> {
    Task {
        rows: Cow::Borrowed(&task.rows),
        cost: task.cost.clone(),
        shared: task.shared.clone(),
        cover: task.cover,
        own_cover: task.own_cover.clone(),
        forced: task.forced.clone(),
        forbidden,
        limit: task.limit,
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::reduce::Algorithm;
    use crate::testing::Case;

    #[test]
    fn stopping_at_a_limit_changes_no_pick_before_it() {
        for seed in 0..60 {
            let case = Case::hard(25, 40, 0.15, 1 + seed % 9, seed);
            let task = Task::of(&case.matrix, &case.policy);
            for &algorithm in Algorithm::value_variants() {
                let options = Options { algorithm, simplify: false, seed, ..Options::default() };
                if options.is_search() || !baseline::picks_in_order(&options) {
                    continue;
                }
                let whole = cover(&task, &options, &Watch::NONE);
                let limit = task.total(&whole.tests) * (seed % 6) / 5;
                let stopped = select_in_budget(&task, &options, limit, Stop::NEVER);
                assert_eq!(
                    stopped.tests,
                    whole.cut(&task, limit).tests,
                    "{algorithm}, seed {seed}"
                );
            }
        }
    }

    #[test]
    fn greedy_makes_no_pick_after_the_one_that_passes_the_limit() {
        let case = Case::of(&[(1, "a"), (1, "b"), (1, "c"), (1, "d")]);
        let options =
            Options { algorithm: Algorithm::Greedy, simplify: false, ..Options::default() };
        let task = Task::of(&case.matrix, &case.policy);
        assert_eq!(select(&task, &options, 1, &Watch::NONE).tests.len(), 2);
    }
}
