//! Picks the test with the most uncovered requirements per cost; of equals, the first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Picker;
use super::ratio::Ratio;
use crate::bits::TestId;
use crate::problem::Problem;
use crate::stop::Stop;

/// Gains only fall, so an entry may be stale until it reaches the top.
pub struct Greedy(BinaryHeap<(Ratio, Reverse<TestId>)>);

impl Greedy {
    pub fn new(problem: &Problem<'_>) -> Self {
        let useful = problem.open_tests().iter().filter(|&test| problem.gain(test) > 0);
        Self(useful.map(|test| entry(problem, test)).collect())
    }

    /// Covers all that is still open, unless it is overdue first.
    pub fn finish(problem: &mut Problem<'_>, stop: Stop<'_>) {
        let mut greedy = None;
        while !problem.is_solved() && !stop.is_overdue() {
            let test = greedy.get_or_insert_with(|| Self::new(problem)).pick(problem);
            problem.keep(test);
        }
    }
}

impl Picker for Greedy {
    fn pick(&mut self, problem: &Problem<'_>) -> TestId {
        loop {
            let (ratio, Reverse(test)) = self.0.pop().expect("an open requirement has a test");
            if problem.open_tests().contains(test) && problem.gain(test) > 0 {
                if problem.gain(test) == ratio.count {
                    return test;
                }
                self.0.push(entry(problem, test));
            }
        }
    }
}

fn entry(problem: &Problem<'_>, test: TestId) -> (Ratio, Reverse<TestId>) {
    (Ratio { count: problem.gain(test), cost: problem.model.cost[test] }, Reverse(test))
}
