//! Adaptive random selection: of some random candidates, the one least like any kept test.
//!
//! This is Jiang's ART-D as Cruciani, Miranda, Verdecchia and Bertolino run it in "Scalable
//! Approaches for Test Suite Reduction" (ICSE 2019): `artdAdequacy` in `ICSE19-FAST-R/FAST-R`.
//! Dividing the distance by the cost is our addition, and changes nothing at equal costs.

use rand::RngExt;

use super::Tally;
use crate::bits::{Mask, TestId};
use crate::problem::Task;
use crate::random::stream;
use crate::stop::Stop;

pub fn art(task: &Task<'_>, seed: u64, stop: Stop<'_>) -> Vec<TestId> {
    let mut rng = stream(seed, 0);
    with_draws(task, |count| rng.random_range(0..count), stop)
}

struct Candidate {
    test: TestId,
    /// To the nearest of the first `compared` kept tests.
    distance: f64,
    compared: usize,
}

/// `draw` gives a position among this many tests.
fn with_draws(
    task: &Task<'_>,
    mut draw: impl FnMut(usize) -> usize,
    stop: Stop<'_>,
) -> Vec<TestId> {
    let mut tally = Tally::new(task, 0);
    // A test that hits nothing has no distance from another such.
    let is_waiting = |&test: &TestId| !task.forced.contains(test) && task.rows.size(test) > 0;
    let mut waiting: Vec<TestId> = task.eligible().filter(is_waiting).collect();
    let mut candidates = Vec::new();
    // The suite is whole once each test is kept or of no use.
    for test in waiting.clone() {
        while tally.is_useful(test) {
            if stop.is_due() {
                return tally.greedy(stop).order;
            }
            if candidates.is_empty() {
                candidates = drawn(task, &waiting, &mut draw);
            }
            candidates.iter_mut().for_each(|candidate| candidate.compare(task, &tally.order));
            let farthest = candidates.remove(farthest_per_cost(task, &candidates)).test;
            waiting.retain(|&other| other != farthest);
            tally.keep(farthest);
        }
    }
    tally.order
}

/// Draws, with replacement, until a test adds nothing to what those before it hit.
fn drawn(
    task: &Task<'_>,
    waiting: &[TestId],
    draw: &mut impl FnMut(usize) -> usize,
) -> Vec<Candidate> {
    let (mut candidates, mut hit) = (Vec::<Candidate>::new(), Mask::empty(task.rows.universe()));
    loop {
        let test = waiting[draw(waiting.len())];
        if task.rows.get(test).count_within(&hit) == task.rows.size(test) {
            candidates.sort_by_key(|candidate| candidate.test);
            return candidates;
        }
        task.rows.get(test).add_to(&mut hit);
        candidates.push(Candidate { test, distance: 1.0, compared: 0 });
    }
}

/// The position of the first such candidate.
fn farthest_per_cost(task: &Task<'_>, candidates: &[Candidate]) -> usize {
    let worth = |position: usize| match candidates[position] {
        Candidate { distance: 0.0, .. } => 0.0,
        Candidate { distance, test, .. } => distance / task.cost[test] as f64,
    };
    (1..candidates.len()).fold(0, |best, next| if worth(next) > worth(best) { next } else { best })
}

impl Candidate {
    /// By Jaccard's distance: the share of what either test hits that only one does.
    fn compare(&mut self, task: &Task<'_>, kept: &[TestId]) {
        let hits = task.rows.union([self.test]);
        for &other in &kept[self.compared..] {
            let both = task.rows.get(other).count_within(&hits);
            let either = task.rows.size(self.test) + (task.rows.size(other) - both);
            self.distance = self.distance.min(f64::from(either - both) / f64::from(either));
        }
        self.compared = kept.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Case, indices};

    fn order(tests: &[(u64, &str)], mut draws: impl Iterator<Item = usize>) -> Vec<usize> {
        let case = Case::of(tests);
        let task = Task::of(&case.matrix, &case.policy);
        indices(with_draws(&task, |count| draws.next().unwrap() % count, Stop::NEVER))
    }

    #[test]
    fn the_same_draws_give_the_order_of_the_published_code() {
        let tests = "abc abd cdef efg ah bgh ijk aik dj l abcdef ghm".split(' ');
        let tests: Vec<_> = tests.map(|hits| (1, hits)).collect();
        // From `artdAdequacy`, with these draws for its own and ties going to the first test.
        let published: [&[usize]; 3] =
            [&[1, 3, 9, 7, 11, 4, 2, 6], &[2, 6, 5, 0, 8, 7, 9, 4, 1, 11], &[3, 9, 0, 7, 11, 2, 6]];
        for (start, published) in (1..).zip(published) {
            let draws = std::iter::successors(Some(start), |draw| Some(draw * 75 % 65_537));
            assert_eq!(order(&tests, draws), published);
        }
    }

    #[test]
    fn a_dear_test_must_be_as_much_farther() {
        // After the first, the second is at a distance of 1/2 and the third at 1.
        let with_cost =
            |cost| order(&[(1, "abc"), (1, "abd"), (cost, "e")], [0, 1, 2, 2].into_iter());
        assert_eq!(with_cost(1), [0, 2, 1]);
        assert_eq!(with_cost(3), [0, 1, 2]);
    }
}
