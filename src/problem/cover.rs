//! A candidate suite: as a plain list, and with a count of its hits on each requirement.

use std::cmp::Reverse;

use super::Model;
use crate::bits::{Mask, Per, RequirementId, TestId};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Solution {
    pub tests: Vec<TestId>,
    pub cost: u64,
}

impl Solution {
    pub fn of(tests: Vec<TestId>, model: &Model) -> Self {
        Self { cost: tests.iter().map(|&test| model.cost[test]).sum(), tests }
    }

    pub fn add(&mut self, test: TestId, model: &Model) {
        self.tests.push(test);
        self.cost += model.cost[test];
    }

    /// Becomes `other` if that is cheaper, and says whether it was.
    pub fn improve(&mut self, other: Self) -> bool {
        let is_cheaper = other.cost < self.cost;
        if is_cheaper {
            *self = other;
        }
        is_cheaper
    }

    /// Without the tests that the others make redundant. The first `fixed` tests stay.
    pub fn pruned(mut self, model: &Model, fixed: usize) -> Self {
        let mut cover = Cover::of(model, &self.tests);
        let optional = &mut self.tests[fixed..];
        optional.sort_by_key(|&test| (Reverse(model.cost[test]), model.rows.size(test)));
        cover.prune(optional);
        self.tests.retain(|&test| cover.tests.contains(test));
        Self { tests: self.tests, cost: cover.cost }
    }
}

#[derive(Clone, Debug)]
pub struct Cover<'m> {
    pub model: &'m Model,
    tests: Mask<TestId>,
    /// Hits less demand: negative while the requirement is unmet.
    spare: Per<RequirementId, i32>,
    cost: u64,
}

impl<'m> Cover<'m> {
    pub fn of(model: &'m Model, tests: &[TestId]) -> Self {
        let spare = model.demand.iter().map(|&demand| -(demand as i32)).collect();
        let mut cover = Self { model, tests: Mask::empty(model.test_count()), spare, cost: 0 };
        tests.iter().for_each(|&test| cover.add(test));
        cover
    }

    pub fn tests(&self) -> &Mask<TestId> {
        &self.tests
    }

    pub fn cost(&self) -> u64 {
        self.cost
    }

    #[inline]
    pub fn spare(&self, requirement: RequirementId) -> i32 {
        self.spare[requirement]
    }

    pub fn unmet(&self) -> impl Iterator<Item = RequirementId> {
        self.spare.entries().filter(|&(_, &spare)| spare < 0).map(|(requirement, _)| requirement)
    }

    pub fn add(&mut self, test: TestId) {
        debug_assert!(!self.tests.contains(test));
        self.tests.insert(test);
        self.cost += self.model.cost[test];
        self.model.row(test).iter().for_each(|requirement| self.spare[requirement] += 1);
    }

    pub fn remove(&mut self, test: TestId) {
        debug_assert!(self.tests.contains(test));
        self.tests.remove(test);
        self.cost -= self.model.cost[test];
        self.model.row(test).iter().for_each(|requirement| self.spare[requirement] -= 1);
    }

    pub fn is_redundant(&self, test: TestId) -> bool {
        self.model.row(test).iter().all(|requirement| self.spare[requirement] > 0)
    }

    /// Removes each of these tests, in this order, unless a requirement needs it.
    pub fn prune(&mut self, order: &[TestId]) {
        for &test in order {
            if self.is_redundant(test) {
                self.remove(test);
            }
        }
    }

    pub fn solution(&self) -> Solution {
        Solution { tests: self.tests.iter().collect(), cost: self.cost }
    }
}
