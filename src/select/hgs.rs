//! Harrold, Gupta and Soffa's pick: the test in most uncovered requirements of the smallest size,
//! with ties recounted at each larger size.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Picker;
use super::ratio::Ratio;
use crate::bits::{Mask, TestId};
use crate::problem::{Problem, Step};

/// A test's count per cost at each size where it has one, smallest size first. Comparing two
/// profiles is exactly the recounting of ties.
type Profile = Vec<(Reverse<u32>, Ratio)>;

pub struct Hgs {
    /// Every useful test has an entry that is at least as good as its true profile.
    heap: BinaryHeap<(Profile, Reverse<TestId>)>,
    seen: usize,
}

impl Hgs {
    pub fn new(problem: &Problem<'_>) -> Self {
        let mut hgs = Self { heap: BinaryHeap::new(), seen: problem.trail().len() };
        problem.open_tests().iter().for_each(|test| hgs.push(test, profile(problem, test)));
        hgs
    }

    fn push(&mut self, test: TestId, profile: Profile) {
        if !profile.is_empty() {
            self.heap.push((profile, Reverse(test)));
        }
    }

    /// Covering makes profiles worse, which can wait. A requirement that shrinks makes them better.
    fn refresh_improved(&mut self, problem: &Problem<'_>) {
        let mut shrunk = Vec::new();
        for step in &problem.trail()[self.seen..] {
            if let Step::Kept(test) | Step::Dropped(test) = *step {
                shrunk.extend(problem.requirements_of(test));
            }
        }
        self.seen = problem.trail().len();
        if shrunk.is_empty() {
            return;
        }
        shrunk.sort_unstable();
        shrunk.dedup();
        let tests = shrunk.into_iter().flat_map(|requirement| problem.tests_of(requirement));
        let improved = Mask::of(problem.model.test_count(), tests);
        if self.heap.len() > 2 * problem.model.test_count() {
            *self = Self::new(problem);
        } else {
            improved.iter().for_each(|test| self.push(test, profile(problem, test)));
        }
    }
}

impl Picker for Hgs {
    fn pick(&mut self, problem: &Problem<'_>) -> TestId {
        self.refresh_improved(problem);
        loop {
            let (stored, Reverse(test)) = self.heap.pop().expect("an open requirement has a test");
            if problem.open_tests().contains(test) {
                let current = profile(problem, test);
                if current == stored {
                    return test;
                }
                self.push(test, current);
            }
        }
    }
}

fn profile(problem: &Problem<'_>, test: TestId) -> Profile {
    let (copies, cost) = (&problem.model.copies, problem.model.cost[test]);
    let mut sizes = Vec::new();
    problem.requirements_of(test).for_each(|at| sizes.push((problem.choices(at), copies[at])));
    sizes.sort_unstable();
    let entry = |same: &[(u32, u32)]| {
        (Reverse(same[0].0), Ratio { count: same.iter().map(|&(_, copies)| copies).sum(), cost })
    };
    sizes.chunk_by(|a, b| a.0 == b.0).map(entry).collect()
}
