//! The GE baseline: essential tests once, then greedy.

use super::Greedy;
use crate::problem::Problem;
use crate::simplify::{Rules, Simplifier};
use crate::stop::Stop;

pub fn ge(problem: &mut Problem<'_>, stop: Stop<'_>) {
    // Keeping a test makes no other essential, so the rule's fixed point is one pass.
    Simplifier::new(problem, Rules::ESSENTIAL).run(problem, stop);
    Greedy::finish(problem, stop);
}
