//! The suite that covers most within a budget.

use super::certify::Claim;
use super::{Solver, Watch};
use crate::bits::{Mask, Per, TestId, transpose};
use crate::budget::{Request, most_covered};
use crate::problem::Task;
use crate::simplify::{Removed, merge_requirements};
use crate::verify::Certificate;

impl Solver<'_> {
    /// `starts` are suites of the matrix that the search begins with.
    pub(super) fn within(
        &mut self,
        limit: u64,
        starts: &[&Mask<TestId>],
        watch: &Watch<'_>,
    ) -> Claim {
        let (task, policy) = (&self.task, self.policy);
        let eligible: Vec<TestId> = task.eligible().collect();
        let first_equal = transpose(&task.rows, &eligible).first_equals();
        let root = merge_requirements(task, eligible, &mut Removed::default());
        let in_root = |tests: &Mask<TestId>| -> Vec<TestId> {
            tests.iter().filter_map(|test| root.inner_test(test)).collect()
        };
        let starts: Vec<_> =
            starts.iter().map(|suite| in_root(&Task::inner(policy, suite))).collect();
        let request = Request {
            model: &root.model,
            forced: &in_root(&task.forced),
            limit,
            starts: &starts,
            seed: self.options.seed,
            ticks: self.options.ticks(),
            stop: watch.stop,
        };
        let answer = self.phases.time("budget", || most_covered(&request));

        let mut weight_of = Per::filled(0, first_equal.len());
        for (merged, &first) in root.outer_requirement.entries() {
            weight_of[first] = answer.weights[merged];
        }
        let weights = first_equal.entries().map(|(at, &first)| (at, weight_of[first]));
        let tests = root.outer_tests(&answer.tests);
        Claim {
            suite: Task::outer(self.matrix, policy, &tests),
            bound: answer.bound,
            certificate: Certificate {
                scale: answer.scale,
                weights: weights.filter(|&(_, weight)| weight > 0).collect(),
            },
        }
    }
}
