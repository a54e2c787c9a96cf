//! The input as it was read: names, costs and hits. Nothing here is merged or simplified.

mod builder;
mod cost;
mod details;
mod names;

use std::path::PathBuf;

pub use builder::MatrixBuilder;
pub use cost::Cost;
pub(crate) use cost::{CostKind, Costs};
pub(crate) use details::{Details, Kills, Place, Selector, Status};
pub(crate) use names::{NameIndex, Names};

use crate::bits::{Per, RequirementId, Sets, TestId, ids};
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
    /// `None` when the input states no costs.
    pub(crate) costs: Option<Costs>,
    pub(crate) details: Details,
    /// Whether the report stopped at the first killing test, and so lacks hits.
    pub(crate) is_truncated: bool,
    /// `None` unless `collect` made some of the mutants.
    pub(crate) kills: Option<Kills>,
    /// Whether the labels are a report's running numbers, which mean nothing in another report.
    pub(crate) has_only_own_ids: bool,
    /// Whether tests that hit nothing may be missing, with nothing to say which.
    pub(crate) omits_idle_tests: bool,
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
        ids(self.tests.len()).filter(|&test| self.details.test(test).is_some_and(|t| t.is_failing))
    }

    /// Those that hit nothing, of which the input therefore says nothing.
    pub(crate) fn unmeasured_tests(&self) -> impl Iterator<Item = TestId> {
        let is_said_to_be = |test| self.details.test(test).is_some_and(|own| own.is_unmeasured);
        ids(self.tests.len()).filter(move |&test| self.rows.size(test) == 0 || is_said_to_be(test))
    }

    /// Those that the input itself says to keep.
    pub(crate) fn pinned_tests(&self) -> impl Iterator<Item = TestId> {
        ids(self.tests.len())
            .filter(|&test| self.details.test(test).is_some_and(|t| t.must_be_kept))
    }

    pub(crate) fn retain_requirements(&mut self, wanted: &[RequirementId]) {
        let (mut labels, mut new_id) =
            (Names::default(), Per::filled(None, self.requirements.len()));
        wanted.iter().for_each(|&at| new_id[at] = Some(labels.push(self.requirements.get(at))));
        let mut rows = Sets::new(wanted.len());
        for test in ids(self.tests.len()) {
            rows.push_unsorted(
                &mut self.rows.get(test).iter().filter_map(|at| new_id[at]).collect(),
            );
        }
        (self.requirements, self.rows) = (labels, rows);
        self.details.retain_requirements(wanted);
    }

    /// What the reader set aside or had to decide.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}
