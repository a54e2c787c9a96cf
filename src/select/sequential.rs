//! The classic filter: in input order, keep each test that covers something new.

use crate::problem::Problem;

pub fn sequential(problem: &mut Problem<'_>) {
    for test in problem.model.tests() {
        if problem.open_tests().contains(test) && problem.gain(test) > 0 {
            problem.keep(test);
        }
    }
}
