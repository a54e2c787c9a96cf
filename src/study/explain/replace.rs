//! A small cover of one test's requirements by kept tests, in time that does not grow with the suite.

use std::cmp::Reverse;

use crate::bits::{Mask, Per, RequirementId, Set, Sets, TestId, transpose};

/// How many of a requirement's kept tests are considered. Nearly every test hits the start-up code,
/// and comparing each dropped test with each kept one would be quadratic.
const MOST_CANDIDATES: usize = 256;

/// The kept tests of each requirement.
pub struct KeptColumns {
    /// Their members are positions in `tests`.
    columns: Sets<RequirementId, TestId>,
    /// Those that hit most come first, since they are the likeliest to replace another.
    tests: Per<TestId, TestId>,
    /// For each requirement, the first with the same kept tests, which stands for it.
    first_equal: Per<RequirementId, RequirementId>,
    /// For each test, the first kept one with the same hits.
    twins: Per<TestId, Option<TestId>>,
}

impl KeptColumns {
    pub fn of(rows: &Sets<TestId, RequirementId>, suite: &Mask<TestId>) -> Self {
        let mut tests: Vec<TestId> = suite.iter().collect();
        tests.sort_by_key(|&test| Reverse(rows.size(test)));
        let columns = transpose(rows, &tests);
        let equal_rows = rows.first_equals();
        let mut first_kept = Per::<TestId, _>::filled(None, rows.len());
        for test in suite.iter().filter(|&test| rows.size(test) > 0) {
            first_kept[equal_rows[test]].get_or_insert(test);
        }
        let twins = equal_rows.iter().map(|&first| first_kept[first]).collect();
        Self { first_equal: columns.first_equals(), columns, tests: tests.into(), twins }
    }

    pub fn count(&self, requirement: RequirementId) -> u32 {
        self.columns.size(requirement)
    }

    /// Kept tests other than `without` that hit all of its `row` that such tests can, each of them
    /// needed. One with the same hits is preferred. Those that take the rarest requirements come first.
    pub fn cover(&self, row: Set<'_, RequirementId>, without: TestId) -> Vec<TestId> {
        if let Some(twin) = self.twins[without].filter(|&twin| twin != without) {
            return vec![twin];
        }
        let others = |at| self.columns.get(at).iter().filter(|&kept| self.tests[kept] != without);
        let mut wanted: Vec<RequirementId> = row.iter().map(|at| self.first_equal[at]).collect();
        wanted.sort_unstable();
        wanted.dedup();
        wanted.retain(|&at| others(at).next().is_some());
        wanted.sort_by_key(|&at| self.count(at));

        let (mut open, mut picks) = (wanted.clone(), Vec::new());
        while let Some(&rarest) = open.first() {
            let pick = self.narrow(others(rarest).take(MOST_CANDIDATES).collect(), &open);
            open.retain(|&at| !self.hits(pick, at));
            picks.push((pick, rarest));
        }
        self.pruned(picks, &wanted).map(|pick| self.tests[pick]).collect()
    }

    fn hits(&self, kept: TestId, requirement: RequirementId) -> bool {
        self.columns.get(requirement).contains(kept)
    }

    /// Each requirement in turn rules out the candidates that miss it, unless all do. So one that
    /// hits all of `open` always stays. Of equals, the narrowest is the most like the test replaced.
    fn narrow(&self, mut candidates: Vec<TestId>, open: &[RequirementId]) -> TestId {
        for &at in open {
            if candidates.len() == 1 {
                break;
            }
            if candidates.iter().any(|&kept| self.hits(kept, at)) {
                candidates.retain(|&kept| self.hits(kept, at));
            }
        }
        candidates[candidates.len() - 1]
    }

    /// Each pick comes with the requirement that it was picked for, which mostly still needs it.
    fn pruned(
        &self,
        picks: Vec<(TestId, RequirementId)>,
        wanted: &[RequirementId],
    ) -> impl Iterator<Item = TestId> {
        let mut picked = Mask::of(self.tests.len(), picks.iter().map(|&(pick, _)| pick));
        picks.into_iter().filter_map(move |(pick, purpose)| {
            let is_shared = |at| self.columns.get(at).within(&picked).any(|other| other != pick);
            let is_spare = is_shared(purpose)
                && wanted.iter().all(|&at| !self.hits(pick, at) || is_shared(at));
            if is_spare {
                picked.remove(pick);
            }
            (!is_spare).then_some(pick)
        })
    }
}
