//! The input as it was read: names, costs and hits. Nothing here is merged or simplified.

mod builder;
mod clock;
mod cost;
mod details;
mod facts;
mod names;

use std::path::PathBuf;

pub use builder::MatrixBuilder;
pub(crate) use clock::Clock;
pub use cost::Cost;
pub(crate) use cost::{CostKind, Costs, SharedCost, TimeUnit};
pub(crate) use details::{
    Anchor, CargoRun, Details, Kills, Place, Status, Survival, Suspects, Watched,
};
pub(crate) use facts::{Selector, Silence, TestDetails, TestOutcome, Unseen};
pub(crate) use names::{NameIndex, Names};

use crate::bits::{Id, Per, RequirementId, Set, Sets, TestId, ids};
use crate::message::Warning;

/// Which tests hit which requirements, and what each test costs.
///
/// Make one with [`read`](crate::read) or a [`MatrixBuilder`].
#[derive(Clone, Debug)]
pub struct Matrix {
    pub(crate) tests: NameIndex<TestId>,
    /// Labels only: a requirement is its position, and two may share a label.
    pub(crate) requirements: Names<RequirementId>,
    pub(crate) rows: Sets<TestId, RequirementId>,
    /// The mutants that each test ran, where the report tells. It may end before the last test.
    pub(crate) reach: Option<Sets<TestId, RequirementId>>,
    /// `None` when the input states no costs.
    pub(crate) costs: Option<Costs>,
    /// The unit of the costs, if they are times.
    pub(crate) time_unit: TimeUnit,
    pub(crate) details: Details,
    /// Whether the report stopped at the first killing test, and so lacks hits.
    pub(crate) is_truncated: bool,
    /// `None` unless `collect` made some of the mutants.
    pub(crate) kills: Option<Kills>,
    /// Whether the labels are a report's running numbers, which mean nothing in another report.
    pub(crate) has_only_own_ids: bool,
    /// Whether tests that hit nothing may be missing, with nothing to say which.
    pub(crate) omits_idle_tests: bool,
    /// Whether the release that wrote results of format 1 may have read other tests, requirements
    /// or costs from this input.
    pub(crate) is_read_anew: bool,
    /// The files that were read beside or inside those that the caller named.
    pub(crate) opened: Vec<PathBuf>,
    pub(crate) warnings: Vec<Warning>,
    /// How the input was understood, for the summary.
    pub(crate) understood_as: String,
}

impl Matrix {
    /// The names of the tests, in input order.
    pub fn tests(&self) -> impl ExactSizeIterator<Item = &str> {
        ids(self.tests.len()).map(|test| self.tests.get(test))
    }

    /// The labels of the requirements in input order, those that no test hits included.
    pub fn requirements(&self) -> impl ExactSizeIterator<Item = &str> {
        ids(self.requirements.len()).map(|requirement| self.requirements.get(requirement))
    }

    pub(crate) fn described(self, understood_as: impl Into<String>) -> Self {
        Self { understood_as: understood_as.into(), ..self }
    }

    /// Those that failed on the unchanged program.
    pub(crate) fn failing_tests(&self) -> impl Iterator<Item = TestId> {
        let failing =
            self.details.tests().filter(|(_, it)| it.outcome == Some(TestOutcome::Failed));
        failing.map(|(test, _)| test)
    }

    /// Whether it has hits other than those of imports.
    pub(crate) fn has_own_hits(&self, test: TestId) -> bool {
        self.rows.size(test) > 0
            && !self.details.test(test).is_some_and(|facts| facts.has_only_import_hits)
    }

    pub(crate) fn reach_of(&self, test: TestId) -> Set<'_, RequirementId> {
        let reach = self.reach.as_ref().filter(|reach| test.index() < reach.len());
        reach.map_or(Set::List(&[]), |reach| reach.get(test))
    }

    /// What the test is known to have reached, but for the mutants that were never tried.
    pub(crate) fn reached_by(&self, test: TestId) -> impl Iterator<Item = RequirementId> {
        self.reach_of(test)
            .iter()
            .filter(|&at| self.details.status(at).is_none_or(Status::is_tried))
    }

    /// The mutants that were detected, as a rule by a time-out or a crash, and have no killer.
    pub(crate) fn without_named_killer(&self) -> Vec<RequirementId> {
        let detected = self.details.mutants().filter(|(_, status)| status.is_detected());
        let mut detected: Vec<_> = detected.map(|(mutant, _)| mutant).collect();
        if !detected.is_empty() {
            let killed = self.rows.union_of_all();
            detected.retain(|&mutant| !killed.contains(mutant));
        }
        detected
    }

    /// The test of this name, which is added with no hits and no cost if it is new.
    pub(crate) fn add_test(&mut self, name: &str) -> TestId {
        let test = self.tests.intern(name);
        if test.index() == self.rows.len() {
            self.rows.push(Set::List(&[]));
        }
        test
    }

    /// The same tests, with their costs and facts.
    pub(crate) fn without_requirements(&self) -> Self {
        let mut rows = Sets::new(0);
        (0..self.tests.len()).for_each(|_| rows.push(Set::List(&[])));
        Self {
            tests: self.tests.clone(),
            requirements: Names::default(),
            rows,
            reach: None,
            costs: self.costs.clone(),
            details: self.details.of_tests(),
            is_truncated: false,
            kills: None,
            opened: self.opened.clone(),
            warnings: self.warnings.clone(),
            understood_as: self.understood_as.clone(),
            ..*self
        }
    }

    pub(crate) fn retain_requirements(&mut self, wanted: &[RequirementId]) {
        let (mut labels, mut new_id) =
            (Names::default(), Per::filled(None, self.requirements.len()));
        wanted.iter().for_each(|&at| new_id[at] = Some(labels.push(self.requirements.get(at))));
        let renumbered = |old: &Sets<TestId, RequirementId>| {
            let mut rows = Sets::new(wanted.len());
            for test in ids(old.len()) {
                rows.push_unsorted(&mut old.get(test).iter().filter_map(|at| new_id[at]).collect());
            }
            rows
        };
        (self.requirements, self.rows) = (labels, renumbered(&self.rows));
        self.reach = self.reach.as_ref().map(renumbered);
        self.details.retain_requirements(wanted);
    }

    /// Whether its hits are only weak ones, though the other mutants have confirmed kills.
    pub(crate) fn is_unconfirmed(&self, mutant: RequirementId) -> bool {
        self.kills.is_some() && self.details.status(mutant) == Some(Status::NotRun)
    }

    pub(crate) fn forget_unconfirmed_hits(&mut self) {
        if !ids(self.requirements.len()).any(|at| self.is_unconfirmed(at)) {
            return;
        }
        let mut rows = Sets::new(self.requirements.len());
        for test in ids(self.tests.len()) {
            let hits = self.rows.get(test).iter().filter(|&at| !self.is_unconfirmed(at));
            rows.push_unsorted(&mut hits.collect());
        }
        self.rows = rows;
    }

    /// What the reader set aside or had to decide.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}
