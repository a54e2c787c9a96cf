//! A partition of the tests into groups that are kept or dropped whole.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::bits::{DisjointSets, Id, Mask, Per, TestId, ids};

/// Two tests that belong to one group.
pub type GroupLink = (TestId, TestId);

/// The links that join the tests with equal keys.
pub fn links_by<K: Hash + Eq>(keys: impl IntoIterator<Item = (TestId, K)>) -> Vec<GroupLink> {
    let mut firsts = FxHashMap::default();
    let links = keys.into_iter().map(|(test, key)| (*firsts.entry(key).or_insert(test), test));
    links.filter(|(first, test)| first != test).collect()
}

/// Groups are in the order of their first tests, and each holds its tests in input order.
#[derive(Clone, Debug)]
pub struct Groups {
    position: Per<TestId, u32>,
    members: Vec<Vec<TestId>>,
}

impl Groups {
    /// `None` if there is no link.
    pub fn joining(tests: usize, links: &[GroupLink]) -> Option<Self> {
        if links.is_empty() {
            return None;
        }
        let mut joined = DisjointSets::new(tests);
        links.iter().for_each(|&(a, b)| joined.join(a.index(), b.index()));
        let mut groups = Self { position: Per::default(), members: Vec::new() };
        for test in ids::<TestId>(tests) {
            let first = TestId::new(joined.least(test.index()));
            if first == test {
                groups.position.push(groups.members.len() as u32);
                groups.members.push(vec![test]);
            } else {
                let position = groups.position[first];
                groups.position.push(position);
                groups.members[position as usize].push(test);
            }
        }
        Some(groups)
    }

    pub fn all(&self) -> &[Vec<TestId>] {
        &self.members
    }

    pub fn position_of(&self, test: TestId) -> usize {
        self.position[test] as usize
    }

    /// The test's group, itself included.
    pub fn fellows(&self, test: TestId) -> &[TestId] {
        &self.members[self.position_of(test)]
    }

    /// Adds the rest of every group that has a test in `tests`.
    pub fn complete(&self, tests: &mut Mask<TestId>) {
        for group in &self.members {
            if group.iter().any(|&test| tests.contains(test)) {
                group.iter().for_each(|&test| tests.insert(test));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_join_through_other_tests() {
        let links = [(4, 5), (1, 3), (5, 3)].map(|(a, b)| (TestId::new(a), TestId::new(b)));
        let groups = Groups::joining(6, &links).unwrap();
        let numbers = |group: &Vec<TestId>| group.iter().map(|test| test.index()).collect();
        let all: Vec<Vec<usize>> = groups.all().iter().map(numbers).collect();
        assert_eq!(all, [vec![0], vec![1, 3, 4, 5], vec![2]]);
    }
}
