//! The classic filter: in input order, keep each test that covers something new.

use crate::problem::{Problem, Solution};

pub fn sequential(problem: &Problem<'_>) -> Solution {
    problem.completed()
}
