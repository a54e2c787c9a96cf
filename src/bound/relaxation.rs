//! A compact copy of what is left to decide, for the many passes that a Lagrangian bound makes.

use crate::bits::{Per, RequirementId, TestId};
use crate::problem::Problem;

/// Tests and requirements are numbered by their position here.
#[derive(Clone, Debug, Default)]
pub struct Relaxation {
    pub tests: Vec<TestId>,
    pub requirements: Vec<RequirementId>,
    pub cost: Vec<u64>,
    pub demand: Vec<u32>,
    starts: Vec<usize>,
    members: Vec<u32>,
    position: Per<RequirementId, u32>,
}

impl Relaxation {
    pub fn of(problem: &Problem<'_>) -> Self {
        let mut relaxation = Self::default();
        relaxation.load(problem);
        relaxation
    }

    /// Becomes a copy of `problem`, reusing its buffers.
    pub fn load(&mut self, problem: &Problem<'_>) {
        self.position.resize(problem.model.requirement_count(), 0);
        self.requirements.clear();
        self.demand.clear();
        problem.open_requirements().iter().for_each(|requirement| {
            self.position[requirement] = self.requirements.len() as u32;
            self.requirements.push(requirement);
            self.demand.push(problem.demand(requirement));
        });
        self.clear_tests();
        for test in problem.open_tests().iter().filter(|&test| problem.gain(test) > 0) {
            problem.requirements_of(test).for_each(|at| self.members.push(self.position[at]));
            self.end_test(test, problem.model.cost[test]);
        }
    }

    #[inline]
    pub fn row(&self, test: usize) -> &[u32] {
        &self.members[self.starts[test]..self.starts[test + 1]]
    }

    #[inline]
    pub fn rows(&self) -> impl Iterator<Item = &[u32]> {
        self.starts.windows(2).map(|span| &self.members[span[0]..span[1]])
    }

    /// The work of one pass over all rows.
    pub fn ticks(&self) -> u64 {
        (self.members.len() + 4 * (self.tests.len() + self.requirements.len())) as u64
    }

    fn clear_tests(&mut self) {
        self.tests.clear();
        self.cost.clear();
        self.members.clear();
        self.starts.clear();
        self.starts.push(0);
    }

    fn end_test(&mut self, test: TestId, cost: u64) {
        self.tests.push(test);
        self.cost.push(cost);
        self.starts.push(self.members.len());
    }
}
