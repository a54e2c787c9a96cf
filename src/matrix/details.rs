//! What a tool's report says of its tests and requirements besides the hits.

use serde::{Deserialize, Serialize};

use super::{Cost, NameIndex};
use crate::bits::{Id, Per, RequirementId, TestId, WordId};

/// How a runner knows a test. The printed name may differ: it has to be unique, and this need not be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selector {
    /// A node id, such as `tests/test_a.py::Class::test_b[1]`.
    Pytest(String),
    /// A JUnit class and, unless the class is the test, the method without its parameters.
    Java { class: String, method: Option<String> },
    /// A test of a Cargo target, by its path in that binary.
    Rust { binary: String, name: String },
    /// The full title under which jest, mocha or vitest runs a test.
    Titled { file: String, title: String },
}

#[derive(Clone, Debug, Default)]
pub struct TestDetails {
    pub selector: Option<Selector>,
    /// Whether the input tells if it failed.
    pub has_outcome: bool,
    /// Whether it failed on the unchanged program.
    pub is_failing: bool,
    pub seconds: Option<Cost>,
    /// Whether its hits are known not to tell all that it checks.
    pub must_be_kept: bool,
    /// Whether its only hits are those that every test was given.
    pub is_unmeasured: bool,
}

/// What a hit on a mutant means in a collected matrix. Later variants say more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kills {
    /// The file that says so is missing.
    #[serde(skip_deserializing)]
    Unstated,
    /// The mutated expression had, or may have had, another value.
    Weak,
    /// The test failed, and no further one was tried.
    First,
    All,
}

/// What became of a mutant. Later variants say more, which decides between shards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Ignored, pending or skipped.
    NotRun,
    /// It did not compile or load.
    Unviable,
    NotCovered,
    Survived,
    /// It crashed the run or used up its memory.
    Crashed,
    TimedOut,
    Killed,
}

impl Status {
    pub fn is_detected(self) -> bool {
        self >= Self::Crashed
    }

    /// As the JSON output has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::NotRun => "not-run",
            Self::Unviable => "unviable",
            Self::NotCovered => "not-covered",
            Self::Survived => "survived",
            Self::Crashed => "crashed",
            Self::TimedOut => "timed-out",
            Self::Killed => "killed",
        }
    }
}

/// Where a requirement is and, for a mutant, how it was made. What is unknown is empty or 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place<'a> {
    pub file: &'a str,
    pub line: u32,
    pub operator: &'a str,
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    /// The file, the line and the operator.
    place: Option<(WordId, u32, WordId)>,
    status: Option<Status>,
}

/// The vectors end at the last id that has an entry, so a plain table pays nothing for them.
#[derive(Clone, Debug, Default)]
pub struct Details {
    tests: Per<TestId, TestDetails>,
    requirements: Per<RequirementId, Entry>,
    words: NameIndex<WordId>,
}

impl Details {
    pub fn test(&self, test: TestId) -> Option<&TestDetails> {
        self.tests.get(test.index())
    }

    pub fn selector(&self, test: TestId) -> Option<&Selector> {
        self.test(test)?.selector.as_ref()
    }

    pub fn test_mut(&mut self, test: TestId) -> &mut TestDetails {
        self.tests.grown_to(test)
    }

    pub fn place(&self, requirement: RequirementId) -> Option<Place<'_>> {
        let (file, line, operator) = self.requirements.get(requirement.index())?.place?;
        Some(Place { file: self.words.get(file), line, operator: self.words.get(operator) })
    }

    pub fn set_place(&mut self, requirement: RequirementId, place: Place<'_>) {
        let (file, operator) = (self.words.intern(place.file), self.words.intern(place.operator));
        self.requirements.grown_to(requirement).place = Some((file, place.line, operator));
    }

    pub(super) fn retain_requirements(&mut self, wanted: &[RequirementId]) {
        let entry =
            |at: &RequirementId| self.requirements.get(at.index()).copied().unwrap_or_default();
        self.requirements = wanted.iter().map(entry).collect();
    }

    /// `None` for what is no mutant.
    pub fn status(&self, requirement: RequirementId) -> Option<Status> {
        self.requirements.get(requirement.index())?.status
    }

    pub fn set_status(&mut self, requirement: RequirementId, status: Status) {
        self.requirements.grown_to(requirement).status = Some(status);
    }
}
