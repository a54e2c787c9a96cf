//! Checks that a column of pairs that was set aside describes the test or the requirement.
//!
//! One that varies within both is about the pair: it may tell hits from misses, or be a part of
//! the requirement's name.

use crate::bits::{Id, Per, RequirementId, TestId};

/// Hashes of the first value that each test and each requirement had in one column.
#[derive(Default)]
pub struct LabelColumn {
    by_test: Firsts<TestId>,
    by_requirement: Firsts<RequirementId>,
}

#[derive(Default)]
struct Firsts<I> {
    values: Per<I, Option<u64>>,
    has_varied: bool,
}

impl LabelColumn {
    pub fn add(&mut self, test: TestId, requirement: RequirementId, value: u64) {
        self.by_test.add(test, value);
        self.by_requirement.add(requirement, value);
    }

    pub fn is_about_pairs(&self) -> bool {
        self.by_test.has_varied && self.by_requirement.has_varied
    }
}

impl<I: Id> Firsts<I> {
    fn add(&mut self, key: I, value: u64) {
        self.has_varied |= *self.values.grown_to(key).get_or_insert(value) != value;
    }
}
