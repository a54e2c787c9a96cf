//! Fills a limit with the tests that gain most per cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::meter::Meter;
use crate::bits::{Mask, RequirementId, TestId};
use crate::problem::Model;
use crate::select::Ratio;

/// Takes each of `first` that fits, and goes on greedily until `meter` ends. Returns the tests
/// and what they cover.
pub fn greedy(
    model: &Model,
    limit: u64,
    first: &[TestId],
    meter: &mut Meter<'_>,
) -> (Vec<TestId>, u64) {
    let uncovered = Mask::full(model.requirement_count());
    let mut filling = Filling { model, uncovered, room: limit, tests: Vec::new(), covered: 0 };
    for &test in first {
        if filling.ratio(test, meter).is_some() {
            filling.take(test);
        }
    }
    // Gains only fall, so an entry may be stale until it reaches the top.
    let mut queue = BinaryHeap::new();
    for test in model.tests() {
        if !meter.is_running() {
            break;
        }
        queue.extend(filling.ratio(test, meter).map(|ratio| (ratio, Reverse(test))));
    }
    while let Some((known, Reverse(test))) = queue.pop().filter(|_| meter.spend(60).is_some()) {
        match filling.ratio(test, meter) {
            Some(ratio) if ratio == known => filling.take(test),
            Some(ratio) => queue.push((ratio, Reverse(test))),
            None => {}
        }
    }
    (filling.tests, filling.covered)
}

/// An order that reads no row, for when there is no time to be greedy.
pub fn by_size_per_cost(model: &Model, tests: impl Iterator<Item = TestId>) -> Vec<TestId> {
    let mut tests: Vec<TestId> = tests.filter(|&test| model.rows.size(test) > 0).collect();
    tests.sort_by_key(|&t| Reverse(Ratio { count: model.rows.size(t), cost: model.cost[t] }));
    tests
}

struct Filling<'m> {
    model: &'m Model,
    uncovered: Mask<RequirementId>,
    room: u64,
    tests: Vec<TestId>,
    covered: u64,
}

impl Filling<'_> {
    /// `None` for a test that does not fit or gains nothing.
    fn ratio(&self, test: TestId, meter: &mut Meter<'_>) -> Option<Ratio> {
        let (row, cost) = (self.model.row(test), self.model.cost[test]);
        if cost > self.room {
            return None;
        }
        let (mut count, mut seen) = (0, 0);
        row.within(&self.uncovered).for_each(|at| {
            count += self.model.copies[at];
            seen += 1;
        });
        meter.charge(20 + 2 * (row.ticks() + seen));
        (count > 0).then_some(Ratio { count, cost })
    }

    fn take(&mut self, test: TestId) {
        let hit: Vec<RequirementId> = self.model.row(test).within(&self.uncovered).collect();
        for at in hit {
            self.uncovered.remove(at);
            self.covered += u64::from(self.model.copies[at]);
        }
        self.room -= self.model.cost[test];
        self.tests.push(test);
    }
}
