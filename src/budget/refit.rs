//! Makes a suite that is good within one limit a start for another.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::BudgetRequest;
use super::best::Best;
use super::greedy::greedy;
use super::meter::Meter;
use crate::bits::{Mask, TestId};
use crate::problem::Cover;
use crate::select::Ratio;

/// Takes tests out by loss per cost until the suite fits, and fills the room by gain per cost.
pub fn refit(request: &BudgetRequest<'_>, suite: &[TestId]) -> Vec<TestId> {
    let BudgetRequest { model, forced, limit, stop, .. } = *request;
    let forced = Mask::of(model.test_count(), forced.iter().copied());
    let mut cover = Cover::of(model, suite);
    let loss = |cover: &Cover<'_>, test| {
        let covered_once = model.row(test).iter().filter(|&at| cover.spare(at) == 0);
        Ratio { count: covered_once.map(|at| model.copies[at]).sum(), cost: model.cost[test] }
    };
    let may_go = |test: &&TestId| model.cost[**test] > 0 && !forced.contains(**test);
    let entry = |&test: &TestId| Reverse((Ratio { count: 0, cost: 1 }, test));
    // Losses only rise, so an entry may be stale until it reaches the top.
    let mut queue: BinaryHeap<_> = suite.iter().filter(may_go).map(entry).collect();
    while let Some(Reverse((known, test))) = queue.pop().filter(|_| cover.cost() > limit) {
        match loss(&cover, test) {
            now if now == known => cover.remove(test),
            now => queue.push(Reverse((now, test))),
        }
    }
    let (tests, _) = greedy(model, limit, &cover.solution().tests, &mut Meter::new(u64::MAX, stop));
    Best::of(request, tests).suite.tests
}
