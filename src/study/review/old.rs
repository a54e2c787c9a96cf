//! The tests that were there before a change. They all stay, and only the others are reviewed.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::audit::StoredSuite;
use crate::bits::{Mask, RequirementId, TestId, ids};
use crate::error::{Error, Result};
use crate::matrix::Matrix;
use crate::message::examples;
use crate::policy::Policy;
use crate::study::rerun::pairing::partners;
use crate::verify::find_tests;

pub struct OldTests {
    /// The renamed ones included.
    pub tests: Mask<TestId>,
    /// Each with its earlier name, in input order.
    pub renamed: Vec<(TestId, String)>,
    /// Whether an old test that hit nothing may be missing.
    pub may_lack_some: bool,
}

impl OldTests {
    pub fn named(tests: Mask<TestId>) -> Self {
        Self { tests, renamed: Vec::new(), may_lack_some: false }
    }

    pub fn listed(stored: &StoredSuite, matrix: &Matrix) -> Result<Self> {
        stored.check_known(matrix)?;
        let StoredSuite::Result(result) = stored else {
            return Ok(Self::named(stored.tests(matrix)));
        };
        let dropped = result.dropped.iter().flatten();
        if result.selected.len() + dropped.clone().count() < result.tests {
            return Err(Error::new("this result names only the tests that it kept")
                .fix("give its matrix to --against, or write it with reduce --to json --dropped"));
        }
        Ok(Self::named(find_tests(matrix, result.selected.iter().chain(dropped)).0))
    }

    pub fn of_run(old: &Matrix, matrix: &Matrix) -> Result<Self> {
        let (mut tests, unknown) = find_tests(matrix, old.tests());
        let renamed = if unknown.is_empty() { Vec::new() } else { renamed(old, matrix, &tests) };
        renamed.iter().for_each(|&(test, _)| tests.insert(test));
        if tests.count() == 0 {
            let fault = format!("the input has none of these older tests: {}", examples(unknown));
            return Err(
                Error::new(fault).fix("give a matrix of the same suite, from the same tool")
            );
        }
        Ok(Self { tests, renamed, may_lack_some: old.omits_idle_tests })
    }

    /// Makes them stay, so that a new test is chosen only for what they lack.
    pub fn keep(&self, policy: &mut Policy) -> Result<()> {
        if policy.budget.is_some() {
            return Err(Error::new("the old tests all stay, so --budget has no meaning here")
                .fix("leave it out"));
        }
        let mut forced = policy.forced.clone();
        for test in self.tests.iter().filter(|&test| !policy.forbidden.contains(test)) {
            forced.insert(test);
        }
        policy.complete(&mut forced);
        policy.forced = forced;
        Ok(())
    }
}

/// Pairs each old test that is gone with a new one that has its hits.
fn renamed(old: &Matrix, matrix: &Matrix, known: &Mask<TestId>) -> Vec<(TestId, String)> {
    let partners = partners(old, matrix);
    let mut gone = FxHashMap::<Vec<RequirementId>, VecDeque<&str>>::default();
    for (test, name) in ids(old.tests.len()).zip(old.tests()) {
        if matrix.tests.find(name).is_none() {
            let mut hits = Vec::from_iter(old.rows.get(test).iter().filter_map(|at| partners[at]));
            hits.sort_unstable();
            gone.entry(hits).or_default().push_back(name);
        }
    }
    gone.remove(&Vec::new());
    let new = ids(matrix.tests.len()).filter(|&test| !known.contains(test));
    let with_earlier_name = |test| {
        let names = gone.get_mut(&Vec::from_iter(matrix.rows.get(test).iter()))?;
        Some((test, names.pop_front()?.to_owned()))
    };
    new.filter_map(with_earlier_name).collect()
}
