//! A covering problem as it is handed to the solvers, before anything is merged.

use std::borrow::Cow;

use crate::bits::{Id, Mask, Per, RequirementId, Sets, TestId, ids};
use crate::matrix::{Matrix, SharedCost};
use crate::policy::Policy;

/// Its tests are the matrix's, or one for each group of them.
#[derive(Clone)]
pub struct Task<'m> {
    pub rows: Cow<'m, Sets<TestId, RequirementId>>,
    pub cost: Per<TestId, u64>,
    /// At their positions in the matrix. One that a single test has is in that test's cost, and is
    /// left here with no tests.
    pub shared: Vec<SharedCost>,
    /// A requirement's demand is the lesser of this and the number of its eligible tests.
    pub cover: u32,
    /// What takes the place of `cover` for each requirement: from 1 to `cover`.
    pub own_cover: Option<Per<RequirementId, u32>>,
    pub forced: Mask<TestId>,
    pub forbidden: Mask<TestId>,
    /// An algorithm that picks one test at a time may stop once its picks cost more than this.
    pub limit: u64,
}

impl<'m> Task<'m> {
    pub fn of(matrix: &'m Matrix, policy: &'m Policy) -> Self {
        let hits = policy.hits(matrix);
        let (rows, mut cost): (_, Per<TestId, u64>) = match &policy.groups {
            None => {
                let cost = |test| policy.units(matrix, test);
                (Cow::Borrowed(hits), ids(matrix.tests.len()).map(cost).collect())
            }
            Some(groups) => {
                let mut rows = Sets::new(matrix.requirements.len());
                groups.all().iter().for_each(|group| rows.push_union(hits, group));
                let cost = |group: &Vec<TestId>| policy.total(matrix, group.iter().copied());
                (Cow::Owned(rows), groups.all().iter().map(cost).collect())
            }
        };
        let inner = |&test: &TestId| {
            policy.groups.as_ref().map_or(test, |groups| TestId::new(groups.position_of(test)))
        };
        let among_inner = |SharedCost { units, tests }: &SharedCost| {
            let mut tests = Vec::from_iter(tests.iter().filter(|_| *units > 0).map(inner));
            tests.sort_unstable();
            tests.dedup();
            if tests.len() > 1 {
                return SharedCost { units: *units, tests };
            }
            if let Some(only) = tests.pop() {
                cost[only] += units;
            }
            SharedCost { units: 0, tests }
        };
        Self {
            rows,
            shared: policy.shared_costs(matrix).iter().map(among_inner).collect(),
            cost,
            cover: policy.cover,
            own_cover: None,
            forced: Self::inner(policy, &policy.forced),
            forbidden: Self::inner(policy, &policy.forbidden),
            limit: u64::MAX,
        }
    }

    /// The task's tests that hold any of these tests of the matrix.
    pub fn inner(policy: &Policy, tests: &Mask<TestId>) -> Mask<TestId> {
        let Some(groups) = &policy.groups else { return tests.clone() };
        let numbered = ids(groups.all().len()).zip(groups.all());
        let touched = numbered.filter(|(_, group)| group.iter().any(|&test| tests.contains(test)));
        Mask::of(groups.all().len(), touched.map(|(inner, _)| inner))
    }

    /// The tests of the matrix that one of the task's stands for.
    pub fn members<'a>(policy: &'a Policy, inner: &'a TestId) -> &'a [TestId] {
        match &policy.groups {
            Some(groups) => &groups.all()[inner.index()],
            None => std::slice::from_ref(inner),
        }
    }

    pub fn outer(matrix: &Matrix, policy: &Policy, inner: &[TestId]) -> Mask<TestId> {
        let tests = inner.iter().flat_map(|inner| Self::members(policy, inner));
        Mask::of(matrix.tests.len(), tests.copied())
    }

    pub fn eligible(&self) -> impl Iterator<Item = TestId> {
        ids(self.rows.len()).filter(|&test| !self.forbidden.contains(test))
    }

    pub fn cover_of(&self, requirement: RequirementId) -> u32 {
        self.own_cover.as_ref().map_or(self.cover, |demands| demands[requirement])
    }

    /// With the shared costs that they pay.
    pub fn total(&self, tests: &[TestId]) -> u64 {
        let of_tests: u64 = tests.iter().map(|&test| self.cost[test]).sum();
        if !self.has_shared_costs() {
            return of_tests;
        }
        of_tests
            + self.shared_total(&self.paid_by(&Mask::of(self.rows.len(), tests.iter().copied())))
    }

    pub fn has_shared_costs(&self) -> bool {
        self.shared.iter().any(|shared| !shared.tests.is_empty())
    }

    /// For each shared cost, whether the suite pays it.
    pub fn paid_by(&self, suite: &Mask<TestId>) -> Vec<bool> {
        self.shared.iter().map(|shared| shared.is_paid_by(suite)).collect()
    }

    pub fn shared_total(&self, is_paid: &[bool]) -> u64 {
        self.shared
            .iter()
            .zip(is_paid)
            .filter(|&(_, &is_paid)| is_paid)
            .map(|(it, _)| it.units)
            .sum()
    }

    /// Each test's cost with the whole of each of its shared costs that is not paid yet.
    pub fn priced(&self, is_paid: &[bool]) -> Per<TestId, u64> {
        let mut cost = self.cost.clone();
        for (shared, _) in self.shared.iter().zip(is_paid).filter(|&(_, &is_paid)| !is_paid) {
            shared.tests.iter().for_each(|&test| cost[test] += shared.units);
        }
        cost
    }

    /// The positions of each test's shared costs.
    pub fn shared_of_each(&self) -> Per<TestId, Vec<usize>> {
        let mut shared_of = Per::filled(Vec::new(), self.rows.len());
        for (at, shared) in self.shared.iter().enumerate() {
            shared.tests.iter().for_each(|&test| shared_of[test].push(at));
        }
        shared_of
    }
}
