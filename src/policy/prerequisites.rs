//! The tests that have to be kept with others: those of a group, and those that a test needs.

use super::Policy;
use crate::bits::{Mask, TestId};

impl Policy {
    /// Adds all that has to be kept if these tests are.
    pub fn complete(&self, tests: &mut Mask<TestId>) {
        self.spread(tests, |&(dependent, prerequisite)| (dependent, prerequisite));
    }

    /// Adds all that cannot be kept without these tests.
    pub fn add_dependents(&self, tests: &mut Mask<TestId>) {
        self.spread(tests, |&(dependent, prerequisite)| (prerequisite, dependent));
    }

    /// The tests that need this one.
    pub fn dependents_of(&self, test: TestId) -> impl Iterator<Item = TestId> {
        let needing = self.prerequisites.iter().filter(move |&&(_, other)| other == test);
        needing.map(|&(dependent, _)| dependent)
    }

    fn spread(&self, tests: &mut Mask<TestId>, way: fn(&(TestId, TestId)) -> (TestId, TestId)) {
        loop {
            if let Some(groups) = &self.groups {
                groups.complete(tests);
            }
            let before = tests.count();
            for (from, to) in self.prerequisites.iter().map(way) {
                if tests.contains(from) {
                    tests.insert(to);
                }
            }
            if tests.count() == before {
                return;
            }
        }
    }
}
