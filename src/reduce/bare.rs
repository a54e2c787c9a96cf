//! An algorithm alone, for timing: with no certificate, no check, and no bound that it does not use.

use super::core::Core;
use super::{Options, Phases, Watch, baseline, parts};
use crate::bits::TestId;
use crate::problem::Task;
use crate::stop::Stop;

/// The suite, and a lower bound on the cost that is zero unless the algorithm is a search.
pub fn select(task: &Task<'_>, options: &Options, watch: &Watch<'_>) -> (Vec<TestId>, u64) {
    if options.is_published_baseline() {
        return (baseline::select(task, options, watch.stop), 0);
    }
    let phases = &mut Phases::default();
    let core = Core::of(task, phases, watch.stop);
    let suites = parts::select(&core, None, options, watch.stop);
    if !options.is_search() {
        return (core.suite(task, &suites), 0);
    }
    let standings = parts::improve(&core, suites, options, phases, watch);
    (core.suite(task, standings.iter().map(|standing| &standing.best)), core.bound(&standings))
}

/// Every test that the rules do not drop.
pub fn rules_alone(task: &Task<'_>, stop: Stop<'_>) -> Vec<TestId> {
    let core = Core::of(task, &mut Phases::default(), stop);
    let open = core.parts.iter().flat_map(|part| part.outer_test.iter());
    core.kept.tests.iter().chain(open).copied().collect()
}
