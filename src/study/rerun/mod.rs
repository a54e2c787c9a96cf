//! What a trimmed suite lost when it was measured again, and the fewest tests that bring it back.
//!
//! A test's hits can depend on the tests before it, on caches and on chance, so the measurement
//! of the whole suite only predicts that of the trimmed one.

pub mod findings;
mod pairing;

use crate::bits::{Mask, Per, RequirementId, Sets, TestId, ids};
use crate::error::Result;
use crate::matrix::Matrix;
use crate::policy::Policy;
use crate::reduce::{Options, Watch, reduce_under};
use crate::verify::find_tests;

/// The two measurements of one program.
pub struct Runs<'a> {
    pub old: &'a Matrix,
    pub new: &'a Matrix,
    /// The old run's. Under a budget, the suite owes only what it covered then.
    pub policy: &'a Policy,
    /// The suite, as tests of the new run.
    pub measured: Mask<TestId>,
    /// The suite, as tests of the old run.
    pub kept: Mask<TestId>,
}

/// All ids are those of the old run.
pub struct Rerun {
    pub owed: usize,
    pub lost: Vec<RequirementId>,
    /// The lost ones that the new run does not list.
    pub unlisted: usize,
    /// The lost ones that no eligible dropped test hit.
    pub beyond_repair: usize,
    /// The kept tests that hit something lost in the old run.
    pub changed: Vec<TestId>,
    pub added: Vec<TestId>,
    /// Whether it is proven that no fewer tests would do.
    pub is_fewest: bool,
    pub shares_labels: bool,
}

impl<'a> Runs<'a> {
    /// The suite is every test of the new run.
    pub fn whole(old: &'a Matrix, new: &'a Matrix, policy: &'a Policy) -> Self {
        let (measured, kept) = (Mask::full(new.tests.len()), find_tests(old, new.tests()).0);
        Self { old, new, policy, measured, kept }
    }

    pub fn compare(&self) -> Result<Rerun> {
        let Self { old, policy, kept, .. } = self;
        let partners = pairing::partners(old, self.new);
        let (owed, reached) = (self.owed(&partners), self.reached());
        let lost = owed.iter().filter(|&at| !partners[at].is_some_and(|at| reached.contains(at)));
        let lost = Mask::of(old.requirements.len(), lost);
        let hits_lost = |&test: &TestId| old.rows.get(test).within(&lost).next().is_some();

        let repair = Policy {
            groups: policy.groups.clone(),
            forbidden: policy.forbidden.clone(),
            ..Policy::plain(old, true)
        };
        let outcome =
            reduce_under(&self.offers(&lost), &repair, &Options::default(), &Watch::NONE)?;
        Ok(Rerun {
            owed: owed.count(),
            unlisted: lost.iter().filter(|&at| partners[at].is_none()).count(),
            beyond_repair: lost.count() - outcome.covered(),
            changed: kept.iter().filter(hits_lost).collect(),
            added: outcome.kept.iter().copied().filter(|&test| !kept.contains(test)).collect(),
            is_fewest: outcome.is_optimal(),
            shares_labels: partners.iter().any(Option::is_some),
            lost: lost.iter().collect(),
        })
    }

    fn owed(&self, partners: &Per<RequirementId, Option<RequirementId>>) -> Mask<RequirementId> {
        let Self { old, new, policy, kept, .. } = self;
        if policy.budget.is_some() {
            return hits(old, kept.iter());
        }
        let mut owed = hits(old, policy.eligible(old));
        // No reduction can keep these on purpose, so only a run that tells their fate shows a loss.
        let has_fate = |&at: &RequirementId| partners[at].and_then(|at| new.details.status(at));
        unattributed(old).filter(|at| has_fate(at).is_some()).for_each(|at| owed.insert(at));
        owed
    }

    fn reached(&self) -> Mask<RequirementId> {
        let mut reached = hits(self.new, self.measured.iter());
        if self.measured.count() == self.new.tests.len() {
            unattributed(self.new).for_each(|at| reached.insert(at));
        }
        reached
    }

    /// The old run with only the hits of dropped tests on lost requirements.
    fn offers(&self, lost: &Mask<RequirementId>) -> Matrix {
        let mut rows = Sets::new(self.old.requirements.len());
        for test in ids(self.old.tests.len()) {
            let offered = self.old.rows.get(test).within(lost);
            rows.push_unsorted(&mut offered.filter(|_| !self.kept.contains(test)).collect());
        }
        Matrix { rows, ..self.old.clone() }
    }
}

fn hits(matrix: &Matrix, tests: impl Iterator<Item = TestId>) -> Mask<RequirementId> {
    Mask::of(matrix.requirements.len(), tests.flat_map(|test| matrix.rows.get(test).iter()))
}

/// The mutants that were detected with no named killer.
fn unattributed(matrix: &Matrix) -> impl Iterator<Item = RequirementId> {
    let hit = hits(matrix, ids(matrix.tests.len()));
    let is_detected = |at| matrix.details.status(at).is_some_and(|status| status.is_detected());
    ids(matrix.requirements.len()).filter(move |&at| is_detected(at) && !hit.contains(at))
}
