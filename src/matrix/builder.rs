//! Collects names, costs and hits in any order, and makes a [`Matrix`] of them.

use super::{Cost, Costs, Details, Matrix, NameIndex, TimeUnit};
use crate::bits::{Id, Per, RequirementId, Sets, TestId, ids};
use crate::error::{Error, Result};
use crate::message::{Warning, quoted};

/// Builds a [`Matrix`] from names. A name that is new adds a test or a requirement.
///
/// ```
/// let mut builder = suitecut::MatrixBuilder::new();
/// builder.hit("t1", "m1").hit("t2", "m1").hit("t2", "m2").requirement("m3");
/// builder.cost("t1", 2.into()).cost("t2", "0.5".parse()?);
/// assert_eq!(builder.build()?.requirements().len(), 3);
/// # Ok::<(), suitecut::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MatrixBuilder {
    tests: NameIndex<TestId>,
    requirements: NameIndex<RequirementId>,
    /// These vectors end at the last test that has an entry.
    costs: Per<TestId, Option<Cost>>,
    hits: Per<TestId, Vec<RequirementId>>,
    reach: Per<TestId, Vec<RequirementId>>,
    /// Whether the report says which tests ran each mutant, even if none did.
    pub(crate) tells_reach: bool,
    pub(crate) details: Details,
    is_truncated: bool,
    warnings: Vec<Warning>,
}

impl MatrixBuilder {
    /// A builder with no tests and no requirements.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a test, which need not hit anything.
    pub fn test(&mut self, name: &str) -> &mut Self {
        self.test_id(name);
        self
    }

    /// Adds a requirement, which no test need hit.
    pub fn requirement(&mut self, name: &str) -> &mut Self {
        self.requirement_id(name);
        self
    }

    /// Records that a test hits a requirement.
    pub fn hit(&mut self, test: &str, requirement: &str) -> &mut Self {
        let (test, requirement) = (self.test_id(test), self.requirement_id(requirement));
        self.hits_of(test).push(requirement);
        self
    }

    /// Sets a test's cost. Give every test a cost, or none: then each costs 1.
    pub fn cost(&mut self, test: &str, cost: Cost) -> &mut Self {
        let test = self.test_id(test);
        *self.cost_of(test) = Some(cost);
        self
    }

    /// Fails if only some tests have a cost, or if the costs add up to too much.
    pub fn build(mut self) -> Result<Matrix> {
        let mut rows = Sets::new(self.requirements.len());
        for test in ids(self.tests.len()) {
            rows.push_unsorted(&mut std::mem::take(self.hits_of(test)));
        }
        self.build_with_rows(rows)
    }

    /// For a reader that packs the rows itself, one for each test, and records no hits here.
    pub(crate) fn build_with_rows(mut self, rows: Sets<TestId, RequirementId>) -> Result<Matrix> {
        debug_assert_eq!(rows.len(), self.tests.len());
        let mut reach = Sets::new(self.requirements.len());
        self.reach.drain(..).for_each(|mut mutants| reach.push_unsorted(&mut mutants));
        Ok(Matrix {
            reach: (self.tells_reach || reach.len() > 0).then_some(reach),
            costs: self.scaled_costs()?,
            time_unit: TimeUnit::SECONDS,
            tests: self.tests,
            requirements: self.requirements.into_names(),
            rows,
            details: self.details,
            is_truncated: self.is_truncated,
            kills: None,
            has_only_own_ids: false,
            omits_idle_tests: false,
            is_read_anew: false,
            opened: Vec::new(),
            warnings: self.warnings,
            understood_as: String::new(),
        })
    }

    pub(crate) fn test_id(&mut self, name: &str) -> TestId {
        self.tests.intern(name)
    }

    pub(crate) fn test_name(&self, test: TestId) -> &str {
        self.tests.get(test)
    }

    pub(crate) fn test_count(&self) -> usize {
        self.tests.len()
    }

    pub(crate) fn requirement_count(&self) -> usize {
        self.requirements.len()
    }

    pub(crate) fn requirement_id(&mut self, name: &str) -> RequirementId {
        self.requirements.intern(name)
    }

    pub(crate) fn test_ids(&mut self, names: &[&str]) -> Vec<TestId> {
        self.tests.intern_all(names)
    }

    pub(crate) fn requirement_ids(&mut self, names: &[&str]) -> Vec<RequirementId> {
        self.requirements.intern_all(names)
    }

    /// A requirement of its own, even if another has the same label.
    pub(crate) fn new_requirement(&mut self, label: &str) -> RequirementId {
        self.requirements.push_unindexed(label)
    }

    pub(crate) fn hits_of(&mut self, test: TestId) -> &mut Vec<RequirementId> {
        self.hits.grown_to(test)
    }

    /// The mutants that the test ran, whether or not it killed them.
    pub(crate) fn reach_of(&mut self, test: TestId) -> &mut Vec<RequirementId> {
        self.reach.grown_to(test)
    }

    pub(crate) fn cost_of(&mut self, test: TestId) -> &mut Option<Cost> {
        self.costs.grown_to(test)
    }

    pub(crate) fn warn(&mut self, code: &'static str, message: impl Into<String>) {
        self.warnings.push(Warning::new(code, message));
    }

    /// Says that the tool stopped at the first killing test, and how to have it go on.
    pub(crate) fn warn_of_truncation(&mut self, fix: &str) {
        self.is_truncated = true;
        let fault = "this report names only the first tests that killed each mutant, so a smaller suite may exist";
        self.warn("truncated-report", format!("{fault}; for the full matrix, {fix}"));
    }

    fn scaled_costs(&self) -> Result<Option<Costs>> {
        if self.costs.iter().all(Option::is_none) {
            return Ok(None);
        }
        let name = |test| quoted(self.tests.get(test));
        let stated = |test: TestId| {
            self.costs.get(test.index()).copied().flatten().ok_or_else(|| {
                Error::new(format!("the test {} has no cost, though others have", name(test)))
                    .fix("give every test a cost, or none")
            })
        };
        let costs = ids(self.tests.len()).map(stated).collect::<Result<_>>()?;
        Costs::new(&costs, &self.tests).map(Some)
    }
}
