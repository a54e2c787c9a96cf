//! A test that costs nothing can always be kept. The searches rely on there being none left.

use std::cmp::Reverse;

use crate::bits::TestId;
use crate::problem::Problem;

/// The open tests that cost nothing, the most useful first so that few of them are kept.
pub fn find(problem: &Problem<'_>) -> Vec<TestId> {
    let is_free = |&test: &TestId| problem.model.cost[test] == 0;
    let mut free: Vec<TestId> = problem.open_tests().iter().filter(is_free).collect();
    free.sort_by_key(|&test| Reverse(problem.gain(test)));
    free
}
