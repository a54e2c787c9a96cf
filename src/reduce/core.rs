//! Simplifies the matrix down to its core, and puts a suite together from the core's parts.

use super::Phases;
use super::outcome::Statistics;
use crate::bits::TestId;
use crate::bound::Scale;
use crate::problem::{Part, Problem, Solution, Task, split};
use crate::search::Standing;
use crate::simplify::{Removed, Rules, Simplifier, Witness, merge_requirements, without_twins};
use crate::stop::Stop;

pub struct Core {
    /// The task after merging. Everything below is in its ids.
    pub root: Part,
    /// The forced tests, then those that the rules kept.
    pub kept: Solution,
    forced: usize,
    /// `kept` made a cover in haste, if there was no time to cut the core into parts.
    hasty: Option<Solution>,
    pub witnesses: Vec<Witness>,
    pub parts: Vec<Part>,
    pub scale: Scale,
    removed: Removed,
}

impl Core {
    pub fn of(task: &Task<'_>, phases: &mut Phases, stop: Stop<'_>) -> Self {
        let mut removed = Removed::default();
        let root = phases.time("merge", || {
            let tests = without_twins(task, &mut removed);
            merge_requirements(task, tests, &mut removed)
        });
        let (problem, simplifier) = phases.time("simplify", || {
            let mut problem = with_forced_kept(&root, task);
            let mut simplifier = Simplifier::new(&problem, Rules::ALL);
            simplifier.removed = removed;
            simplifier.run_keeping_free_tests(&mut problem, stop);
            (problem, simplifier)
        });
        let hasty = stop.is_overdue().then(|| problem.completed());
        Self {
            parts: phases
                .time("split", || if hasty.is_some() { Vec::new() } else { split(&problem) }),
            hasty,
            kept: problem.kept().clone(),
            forced: task.forced.count(),
            witnesses: simplifier.witnesses,
            scale: Scale::of(&root.model),
            removed: simplifier.removed,
            root,
        }
    }

    /// The kept tests and a suite of each part, by the task's ids.
    pub fn suite<'s>(&self, suites: impl IntoIterator<Item = &'s Solution>) -> Vec<TestId> {
        let mut suite = self.hasty.as_ref().unwrap_or(&self.kept).clone();
        for (part, own) in self.parts.iter().zip(suites) {
            for &test in &own.tests {
                suite.add(part.outer_test[test], &self.root.model);
            }
        }
        let suite = suite.pruned(&self.root.model, self.forced);
        suite.tests.iter().map(|&test| self.root.outer_test[test]).collect()
    }

    /// What the rules and the parts' bounds show that any suite costs.
    pub fn bound(&self, standings: &[Standing]) -> u64 {
        self.kept.cost + standings.iter().map(|standing| standing.bound).sum::<u64>()
    }

    pub fn statistics(&self) -> Statistics {
        let models = || self.parts.iter().map(|part| &part.model);
        Statistics {
            removed: self.removed,
            core_parts: self.parts.len(),
            core_tests: models().map(|model| model.test_count()).sum(),
            core_requirements: models().map(|model| model.requirement_count()).sum(),
        }
    }
}

pub fn with_forced_kept<'m>(root: &'m Part, task: &Task<'_>) -> Problem<'m> {
    let mut problem = Problem::new(&root.model);
    for test in task.forced.iter() {
        problem.keep(root.inner_test(test).expect("no rule drops a forced test"));
    }
    problem
}
