//! The GE baseline: essential tests once, then greedy.

use super::Tally;
use crate::problem::Task;
use crate::stop::Stop;

pub fn ge<'t>(task: &'t Task<'t>, stop: Stop<'_>) -> Tally<'t> {
    // What cannot get one test more than its cover needs every test that it has.
    let scarce = Tally::new(task, 1).filter().open;
    let mut tally = Tally::new(task, 0);
    tally.keep_each(|_, test| task.rows.get(test).count_within(&scarce) > 0);
    tally.greedy(stop)
}
