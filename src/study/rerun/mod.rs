//! What a trimmed suite lost when it was measured again, and the fewest tests that bring it back.
//!
//! A test's hits can depend on the tests before it, on caches and on chance, so the measurement
//! of the whole suite only predicts that of the trimmed one.

pub mod findings;
pub(super) mod pairing;

use crate::bits::{Mask, Per, RequirementId, Sets, TestId, ids};
use crate::error::{Error, Result};
use crate::matrix::{Matrix, Suspects};
use crate::message::examples;
use crate::policy::{Evidence, Policy};
use crate::reduce::{Options, Watch, reduce_under};
use crate::verify::find_tests;

/// The two measurements of one program.
pub struct RerunMeasurements<'a> {
    pub old: &'a Matrix,
    pub new: &'a Matrix,
    /// The old run's. Under a budget, the suite owes only what it covered then.
    pub policy: &'a Policy,
    pub new_evidence: &'a Evidence,
    /// The suite, as tests of the new run.
    pub measured: Mask<TestId>,
    /// The suite, as tests of the old run.
    pub kept: Mask<TestId>,
    /// The names in the suite, or in its list, that the old run lacks.
    pub unknown: Vec<String>,
}

/// All ids are those of the old run.
pub struct Rerun {
    pub owed: usize,
    pub lost: Vec<RequirementId>,
    /// The lost ones that the new run does not list.
    pub unlisted: usize,
    /// The lost ones that no eligible dropped test hit.
    pub beyond_repair: usize,
    /// The kept tests that hit something lost in the old run, and are in the new one.
    pub changed: Vec<TestId>,
    /// Those that did, and are not.
    pub absent: Vec<TestId>,
    /// None if the runs share no label, since no test can mend that.
    pub added: Vec<TestId>,
    /// Whether it is proven that no fewer tests would do.
    pub is_fewest: bool,
    pub shares_labels: bool,
}

impl<'a> RerunMeasurements<'a> {
    /// The suite is every test that ran in the new run.
    pub fn whole(
        old: &'a Matrix,
        new: &'a Matrix,
        policy: &'a Policy,
        new_evidence: &'a Evidence,
    ) -> Self {
        let (mut kept, unknown) = find_tests(old, new.tests());
        // Under Jest, Stryker lists the tests that were left out too, as reaching nothing.
        let is_idle =
            |&test: &TestId| new.rows.size(test) == 0 && new.reached_by(test).next().is_none();
        let idle = ids(new.tests.len()).filter(|_| new.reach.is_some()).filter(is_idle);
        idle.filter_map(|test| old.tests.find(new.tests.get(test)))
            .for_each(|test| kept.remove(test));
        Self {
            old,
            new,
            policy,
            new_evidence,
            measured: Mask::full(new.tests.len()),
            kept,
            unknown,
        }
    }

    pub fn compare(&self) -> Result<Rerun> {
        let Self { old, policy, kept, .. } = self;
        self.check_names()?;
        let partners = pairing::partners(old, self.new);
        let shares_labels = partners.iter().any(Option::is_some);
        let owed = self.owed(&partners);
        let lost = self.lost(&owed, &partners);
        let hits_lost = |&test: &TestId| policy.hits(old).get(test).within(&lost).next().is_some();

        let mut repair = Policy {
            groups: policy.groups.clone(),
            forbidden: policy.forbidden.clone(),
            prerequisites: policy.prerequisites.clone(),
            ..Policy::plain(old, true)
        };
        for test in lost.iter().flat_map(|at| self.dropped_suspects(at)) {
            repair.forced.insert(test);
        }
        policy.complete(&mut repair.forced);
        let outcome =
            reduce_under(&self.offers(&lost), &repair, &Options::default(), &Watch::NONE)?;
        let is_in_new = |&test: &TestId| self.new.tests.find(old.tests.get(test)).is_some();
        let (changed, absent) = kept.iter().filter(hits_lost).partition(is_in_new);
        let added = outcome.kept.iter().copied().filter(|&t| shares_labels && !kept.contains(t));
        let restored = policy.hits(old).union(outcome.kept.iter().copied());
        let is_beyond_repair =
            |&at: &_| !restored.contains(at) && self.dropped_suspects(at).next().is_none();
        Ok(Rerun {
            owed: owed.count(),
            unlisted: lost.iter().filter(|&at| partners[at].is_none()).count(),
            beyond_repair: lost.iter().filter(is_beyond_repair).count(),
            changed,
            absent,
            added: added.collect(),
            is_fewest: outcome.is_optimal(),
            shares_labels,
            lost: lost.iter().collect(),
        })
    }

    /// Under a budget, a suite that the old run does not know would owe nothing, and pass.
    fn check_names(&self) -> Result<()> {
        if self.policy.budget.is_none() || self.kept.count() > 0 {
            return Ok(());
        }
        let fault =
            "no test of the suite is in the old run, so under a budget it would owe nothing";
        let theirs = if self.unknown.is_empty() { "none".into() } else { examples(&self.unknown) };
        Err(Error::new(fault)
            .fix(format!("the suite has {theirs}, the old run {}", examples(self.old.tests())))
            .fix("both runs must name their tests alike"))
    }

    fn owed(&self, partners: &Per<RequirementId, Option<RequirementId>>) -> Mask<RequirementId> {
        let Self { old, new, policy, kept, .. } = self;
        if policy.budget.is_some() {
            return policy.hits(old).union(kept.iter());
        }
        let mut owed = policy.hits(old).union(policy.eligible(old));
        // No test is known to hit these, so only a run that tells their fate shows a loss.
        let has_fate = |&at: &RequirementId| partners[at].and_then(|at| new.details.status(at));
        old.without_named_killer()
            .into_iter()
            .filter(|at| has_fate(at).is_some())
            .for_each(|at| owed.insert(at));
        owed
    }

    /// What a test that can stand in hit in the old run, such a test must hit again.
    fn lost(
        &self,
        owed: &Mask<RequirementId>,
        partners: &Per<RequirementId, Option<RequirementId>>,
    ) -> Mask<RequirementId> {
        let Self { old, new, policy, new_evidence, measured, .. } = self;
        let could_stand_in = |&test: &TestId| policy.evidence.can_stand_in(test);
        let can_stand_in = |&test: &TestId| {
            new_evidence.can_stand_in(test)
                && old.tests.find(new.tests.get(test)).as_ref().is_none_or(could_stand_in)
        };
        let was_sure = policy.hits(old).union(policy.eligible(old).filter(could_stand_in));
        let mut is_sure = new.rows.union(measured.iter().filter(can_stand_in));
        if measured.count() == new.tests.len() {
            new.without_named_killer().into_iter().for_each(|at| is_sure.insert(at));
        }
        let is_hit = new.rows.union(measured.iter());
        let is_kept = |before, now| {
            is_sure.contains(now)
                || is_hit.contains(now) && !was_sure.contains(before)
                || new_evidence.is_heeded() && new.details.runs_on_import(now)
        };
        let lost = owed.iter().filter(|&at| !partners[at].is_some_and(|now| is_kept(at, now)));
        Mask::of(old.requirements.len(), lost)
    }

    /// The dropped tests that may have detected a mutant with no named killer, if all are needed.
    fn dropped_suspects(&self, mutant: RequirementId) -> impl Iterator<Item = TestId> {
        let tests = match self.old.details.suspects(mutant) {
            Some(Suspects::AllOf(tests)) => &tests[..],
            _ => &[],
        };
        let is_dropped =
            |&test: &_| !self.kept.contains(test) && !self.policy.forbidden.contains(test);
        tests.iter().copied().filter(is_dropped)
    }

    /// The old run with only the hits of dropped tests on lost requirements.
    fn offers(&self, lost: &Mask<RequirementId>) -> Matrix {
        let mut rows = Sets::new(self.old.requirements.len());
        for test in ids(self.old.tests.len()) {
            let offered = self.policy.hits(self.old).get(test).within(lost);
            rows.push_unsorted(&mut offered.filter(|_| !self.kept.contains(test)).collect());
        }
        Matrix { rows, ..self.old.clone() }
    }
}
