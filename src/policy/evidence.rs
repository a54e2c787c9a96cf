//! A test is dropped only if it was judged, and only in favour of tests that can stand in for it.
//!
//! This is the only place that turns the facts of an input into constraints: which tests stay, and
//! which hits count.

use super::Doubt;
use crate::bits::{Id, Mask, Per, RequirementId, Sets, TestId, ids};
use crate::matrix::{Matrix, Selector, Silence, Suspects, TestDetails, TestOutcome, Unseen};

/// The default judges every test by its hits alone.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// It ends at the last test that has one. A forbidden test has its doubt too.
    doubts: Per<TestId, Option<Doubt>>,
    /// The hits that count, if they are not the matrix's.
    credited: Option<Sets<TestId, RequirementId>>,
    is_heeded: bool,
}

impl Evidence {
    pub fn of(matrix: &Matrix, forbidden: &Mask<TestId>) -> Self {
        let doubts = matrix.details.tests().map(|(test, facts)| doubt(matrix, test, facts));
        let mut evidence = Self { doubts: doubts.collect(), credited: None, is_heeded: true };
        let mut sure_kills = Per::<TestId, Vec<RequirementId>>::default();
        let mut is_any_test_suspect = false;
        for mutant in matrix.without_named_killer() {
            match matrix.details.suspects(mutant) {
                Some(Suspects::AnyOf(tests)) => {
                    tests.iter().for_each(|&test| sure_kills.grown_to(test).push(mutant));
                }
                Some(Suspects::AllOf(tests)) => evidence.suspect(tests.iter().copied()),
                None => is_any_test_suspect = true,
            }
        }
        if is_any_test_suspect {
            evidence.suspect(ids(matrix.tests.len()));
        }
        evidence.credit_hits(matrix, forbidden, sure_kills);
        evidence
    }

    /// What a result of format 1 claims: the bare cover, with the tests that `collect` marked.
    pub fn of_format_1(matrix: &Matrix) -> Self {
        let marked = |(_, facts): (_, &TestDetails)| match facts.outcome {
            Some(TestOutcome::NotRun) => Some(Doubt::NotRun),
            _ => facts.unseen.filter(|&unseen| unseen != Unseen::SkippedSubtest).map(Doubt::from),
        };
        Self { doubts: matrix.details.tests().map(marked).collect(), ..Self::default() }
    }

    /// With the same doubts, and every hit credited.
    pub(super) fn of_tests(&self) -> Self {
        Self { doubts: self.doubts.clone(), credited: None, is_heeded: self.is_heeded }
    }

    /// Whether anything but the hits counts.
    pub fn is_heeded(&self) -> bool {
        self.is_heeded
    }

    pub fn doubt(&self, test: TestId) -> Option<Doubt> {
        self.doubts.get(test.index()).copied().flatten()
    }

    /// In input order.
    pub fn doubts(&self) -> impl Iterator<Item = (TestId, Doubt)> {
        self.doubts.entries().filter_map(|(test, &doubt)| Some((test, doubt?)))
    }

    pub fn can_stand_in(&self, test: TestId) -> bool {
        self.doubt(test).is_none_or(Doubt::can_stand_in)
    }

    pub fn hits<'a>(&'a self, matrix: &'a Matrix) -> &'a Sets<TestId, RequirementId> {
        self.credited.as_ref().unwrap_or(&matrix.rows)
    }

    fn suspect(&mut self, tests: impl Iterator<Item = TestId>) {
        for test in tests {
            self.doubts.grown_to(test).get_or_insert(Doubt::UnnamedKiller);
        }
    }

    fn rank(&self, matrix: &Matrix, test: TestId) -> Rank {
        match matrix.details.test(test) {
            _ if !self.can_stand_in(test) => Rank::NoStandIn,
            Some(facts) if facts.checks_nothing => Rank::ChecksNothing,
            _ => Rank::Checks,
        }
    }

    /// A test is credited only with what no test of a better rank would cover, so it replaces none
    /// of those. What a thread reached that the test did not start is credited to no test.
    fn credit_hits(
        &mut self,
        matrix: &Matrix,
        forbidden: &Mask<TestId>,
        mut sure_kills: Per<TestId, Vec<RequirementId>>,
    ) {
        let could_mislead = |(test, facts): (_, &TestDetails)| {
            facts.has_stray_reach
                || self.rank(matrix, test) > Rank::Checks && matrix.rows.size(test) > 0
        };
        if sure_kills.is_empty() && !matrix.details.tests().any(could_mislead) {
            return;
        }
        sure_kills.resize(matrix.tests.len(), Vec::new());
        let hits = |test| matrix.rows.get(test).iter().chain(sure_kills[test].iter().copied());
        // For each requirement, the best rank among the allowed tests that hit it.
        let mut best = Per::<RequirementId, _>::filled(Rank::NoStandIn, matrix.requirements.len());
        for test in ids(matrix.tests.len()).filter(|&test| !forbidden.contains(test)) {
            let rank = self.rank(matrix, test);
            hits(test).for_each(|at| best[at] = rank.min(best[at]));
        }
        let mut credited = Sets::new(matrix.requirements.len());
        for test in ids(matrix.tests.len()) {
            let rank = self.rank(matrix, test);
            let facts = matrix.details.test(test);
            credited.push_unsorted(&mut hits(test).filter(|&at| rank <= best[at]).collect());
            let mut stray =
                matrix.reached_by(test).filter(|_| facts.is_some_and(|it| it.has_stray_reach));
            if stray.any(|at| rank < best[at]) {
                self.doubts.grown_to(test).get_or_insert(Doubt::Thread);
            }
        }
        self.credited = Some(credited);
    }
}

/// Whom a test may replace: those of its own rank or a later one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Checks,
    ChecksNothing,
    /// It stays, so it replaces none.
    NoStandIn,
}

fn doubt(matrix: &Matrix, test: TestId, facts: &TestDetails) -> Option<Doubt> {
    let by_outcome = match facts.outcome {
        None | Some(TestOutcome::Passed) => None,
        Some(TestOutcome::Unclear) => Some(Doubt::UnclearOutcome),
        Some(TestOutcome::Skipped) => Some(Doubt::Skipped),
        Some(TestOutcome::NotRun) => match &facts.selector {
            Some(Selector::Rust { binary, .. }) if binary == "doc:" => Some(Doubt::DocTest),
            _ => Some(Doubt::NotRun),
        },
        Some(TestOutcome::ExpectedFailure) => Some(Doubt::ExpectedFailure),
        Some(TestOutcome::Flaky) => Some(Doubt::Flaky),
        Some(TestOutcome::Failed) => Some(Doubt::Failed),
    };
    let by_reach = || match facts.silence? {
        _ if matrix.has_own_hits(test) || matrix.reached_by(test).next().is_some() => None,
        _ if matrix.rows.size(test) > 0 => Some(Doubt::OnlyImports),
        Silence::ReachUnknown => Some(Doubt::ReachUnknown),
        Silence::ReachedNothing => Some(Doubt::ReachedNothing),
    };
    // No selection may name a test that runs apart, whatever else holds of it.
    (facts.runs_apart.then_some(Doubt::RunsApart))
        .or(by_outcome)
        .or(facts.is_container.then_some(Doubt::Container))
        .or(facts.unseen.map(Doubt::from))
        .or_else(by_reach)
}

impl From<Unseen> for Doubt {
    fn from(unseen: Unseen) -> Self {
        match unseen {
            Unseen::SkippedSubtest => Self::SkippedSubtest,
            Unseen::Subprocess => Self::Subprocess,
            Unseen::Cache => Self::Cache,
            Unseen::Import => Self::Import,
            Unseen::Uninstrumented => Self::Uninstrumented,
            Unseen::NeedsOthers => Self::NeedsOthers,
            Unseen::Concurrent => Self::Concurrent,
        }
    }
}
