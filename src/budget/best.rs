//! The best suite so far. Every candidate is recounted here, on the request's own model.

use std::cmp::Reverse;

use super::Request;
use crate::bits::{Mask, TestId};
use crate::problem::Solution;

#[derive(Clone)]
pub struct Best<'a> {
    request: &'a Request<'a>,
    /// The forced tests come first.
    pub suite: Solution,
    pub covered: u64,
}

impl<'a> Best<'a> {
    /// The forced tests, and in turn each of `tests` that fits and covers something new; then
    /// without those that became redundant.
    pub fn of(request: &'a Request<'a>, tests: impl IntoIterator<Item = TestId>) -> Self {
        let Request { model, forced, limit, .. } = *request;
        let mut suite = Solution::default();
        let mut uncovered = Mask::full(model.requirement_count());
        let (mut covered, mut left, mut hit) = (0, model.requirement_count(), Vec::new());
        for (position, test) in forced.iter().copied().chain(tests).enumerate() {
            let is_forced = position < forced.len();
            if is_forced || (left > 0 && model.cost[test] <= limit.saturating_sub(suite.cost)) {
                model.row(test).within(&uncovered).for_each(|at| hit.push(at));
            }
            if is_forced || !hit.is_empty() {
                suite.add(test, model);
            }
            left -= hit.len();
            for at in hit.drain(..) {
                uncovered.remove(at);
                covered += u64::from(model.copies[at]);
            }
        }
        Self { request, suite: suite.pruned(model, forced.len()), covered }
    }

    pub fn offer(&mut self, tests: impl IntoIterator<Item = TestId>) {
        self.improve(Self::of(self.request, tests));
    }

    /// Becomes `other` if that covers more, or as much for less.
    pub fn improve(&mut self, other: Self) {
        if other.merit() > self.merit() {
            *self = other;
        }
    }

    pub fn merit(&self) -> (u64, Reverse<u64>) {
        (self.covered, Reverse(self.suite.cost))
    }
}
