//! A test is dropped only if it was judged, and only in favour of tests that can stand in for it.
//!
//! This is the only place that turns the facts of an input into constraints: which tests stay, and
//! which hits count.

use super::Doubt;
use crate::bits::{Id, Mask, Per, RequirementId, Sets, TestId, ids};
use crate::matrix::{Matrix, Silence, Suspects, TestDetails, TestOutcome, Unseen};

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
        evidence.credited = evidence.credited_hits(matrix, forbidden, sure_kills);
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

    /// A test that cannot stand in is credited only with what no test that can would cover. It
    /// stays, so that is covered, and it replaces nothing.
    fn credited_hits(
        &self,
        matrix: &Matrix,
        forbidden: &Mask<TestId>,
        mut sure_kills: Per<TestId, Vec<RequirementId>>,
    ) -> Option<Sets<TestId, RequirementId>> {
        let could_mislead = |(test, _)| !self.can_stand_in(test) && matrix.rows.size(test) > 0;
        if sure_kills.is_empty() && !self.doubts().any(could_mislead) {
            return None;
        }
        sure_kills.resize(matrix.tests.len(), Vec::new());
        let hits = |test| matrix.rows.get(test).iter().chain(sure_kills[test].iter().copied());
        let tests = || ids(matrix.tests.len());
        let stand_ins =
            tests().filter(|&test| self.can_stand_in(test) && !forbidden.contains(test));
        let by_stand_ins = Mask::of(matrix.requirements.len(), stand_ins.flat_map(hits));
        let mut credited = Sets::new(matrix.requirements.len());
        for test in tests() {
            let can_stand_in = self.can_stand_in(test);
            let counted = hits(test).filter(|&at| can_stand_in || !by_stand_ins.contains(at));
            credited.push_unsorted(&mut counted.collect());
        }
        Some(credited)
    }
}

fn doubt(matrix: &Matrix, test: TestId, facts: &TestDetails) -> Option<Doubt> {
    let by_outcome = match facts.outcome {
        None | Some(TestOutcome::Passed) => None,
        Some(TestOutcome::Unclear) => Some(Doubt::UnclearOutcome),
        Some(TestOutcome::Skipped) => Some(Doubt::Skipped),
        Some(TestOutcome::NotRun) => Some(Doubt::NotRun),
        Some(TestOutcome::ExpectedFailure) => Some(Doubt::ExpectedFailure),
        Some(TestOutcome::Flaky) => Some(Doubt::Flaky),
        Some(TestOutcome::Failed) => Some(Doubt::Failed),
    };
    let by_reach = || match facts.silence? {
        _ if matrix.has_own_hits(test) || matrix.mutants_run_by(test).next().is_some() => None,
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
            Unseen::NeedsOthers => Self::NeedsOthers,
        }
    }
}
