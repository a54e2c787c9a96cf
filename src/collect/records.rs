//! What the runs of a project have shown of its tests.

use crate::bits::{Mask, Per, SiteId, TestId};
use crate::import::collected::{Keep, Outcome};

#[derive(Clone, Debug, Default)]
pub struct TestRecord {
    pub outcome: Outcome,
    /// Without what it shares with other tests.
    pub seconds: f64,
    /// What it and its fixtures reached or may have infected, ascending.
    pub hits: Vec<SiteId>,
    /// What threads reached meanwhile that were running before it began, ascending.
    pub stray: Vec<SiteId>,
    pub has_checked: bool,
    pub keep: Option<Keep>,
    /// The earlier tests without which it fails or hits less.
    pub needs: Vec<TestId>,
}

/// A set-up that is paid for once if any of its tests runs.
pub struct Shared {
    pub tests: Vec<TestId>,
    pub seconds: f64,
}

pub struct Records {
    pub tests: Per<TestId, TestRecord>,
    /// What ran before the first test.
    pub at_import: Mask<SiteId>,
    /// What ran in an import that a test set off.
    pub at_late_import: Mask<SiteId>,
    /// What these statements ran as their module loaded. With none, what the runner had run before the tests.
    pub loads: Vec<(Vec<usize>, Vec<SiteId>)>,
    /// The mutants that some evaluation infected for certain.
    pub sure: Mask<SiteId>,
    pub shared: Vec<Shared>,
    /// What a run takes with no test at all.
    pub fixed_seconds: f64,
    /// How many ran tests at once.
    pub processes: usize,
}

impl TestRecord {
    pub fn has_passed(&self) -> bool {
        self.outcome == Outcome::Passed
    }

    pub fn add_hits(&mut self, hits: &[SiteId]) {
        self.hits.extend(hits);
        self.hits.sort_unstable();
        self.hits.dedup();
        self.stray.retain(|site| self.hits.binary_search(site).is_err());
    }

    pub fn reached(&self) -> impl Iterator<Item = SiteId> {
        self.hits.iter().chain(&self.stray).copied()
    }
}

impl Records {
    pub fn empty(tests: usize, sites: usize) -> Self {
        let none = Mask::empty(sites);
        Self {
            tests: Per::filled(TestRecord::default(), tests),
            at_import: none.clone(),
            at_late_import: none.clone(),
            loads: Vec::new(),
            sure: none,
            shared: Vec::new(),
            fixed_seconds: 0.0,
            processes: 1,
        }
    }

    /// These tests and all that they need, in the suite's order.
    pub fn with_needs(&self, tests: impl IntoIterator<Item = TestId>) -> Vec<TestId> {
        let (mut all, mut open) = (Mask::empty(self.tests.len()), Vec::from_iter(tests));
        while let Some(test) = open.pop() {
            if !all.contains(test) {
                all.insert(test);
                open.extend(&self.tests[test].needs);
            }
        }
        all.iter().collect()
    }

    /// What each test may take in any company: it may have to set up every fixture, and to fill a
    /// cache that the slowest test filled.
    pub fn generous_seconds(&self) -> Per<TestId, f64> {
        let slowest = self.tests.iter().map(|test| test.seconds).fold(0.0, f64::max);
        let shared: f64 = self.shared.iter().map(|shared| shared.seconds).sum();
        self.tests.iter().map(|test| test.seconds + slowest + shared + 1.0).collect()
    }

    pub fn test_seconds(&self) -> f64 {
        let shared = self.shared.iter().map(|shared| shared.seconds);
        self.tests.iter().map(|test| test.seconds).chain(shared).sum()
    }
}
