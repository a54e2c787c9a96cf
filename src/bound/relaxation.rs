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

    /// Becomes a copy of `all` with only the tests at these positions.
    pub fn load_some(&mut self, all: &Self, tests: &[usize]) {
        self.requirements.clone_from(&all.requirements);
        self.demand.clone_from(&all.demand);
        self.clear_tests();
        for &test in tests {
            self.members.extend_from_slice(all.row(test));
            self.end_test(all.tests[test], all.cost[test]);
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

    /// Copies the values of its requirements from a vector over the model's.
    pub fn gather(&self, by_id: &Per<RequirementId, f64>, by_position: &mut Vec<f64>) {
        by_position.clear();
        by_position.extend(self.requirements.iter().map(|&at| by_id[at]));
    }

    pub fn scatter(&self, by_position: &[f64], by_id: &mut Per<RequirementId, f64>) {
        self.requirements.iter().zip(by_position).for_each(|(&at, &value)| by_id[at] = value);
    }

    /// Weights to start from: each requirement's least share of a test's cost. At unit cost that is
    /// 1 over the size of its largest test.
    pub fn fair_shares(&self) -> Vec<f64> {
        let mut shares = vec![f64::MAX; self.requirements.len()];
        for (row, &cost) in self.rows().zip(&self.cost) {
            let share = cost as f64 / row.len() as f64;
            row.iter().for_each(|&at| shares[at as usize] = shares[at as usize].min(share));
        }
        shares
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
