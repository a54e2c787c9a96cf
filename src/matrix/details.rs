//! What a tool's report says of its tests and requirements besides the hits.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Clock, NameIndex, Selector, TestDetails};
use crate::bits::{Id, Per, RequirementId, TestId, WordId};

/// The tests that may have detected a mutant for which the report names no killer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Suspects {
    /// The report does not say which of them did.
    AllOf(Vec<TestId>),
    /// Each of them is enough.
    AnyOf(Vec<TestId>),
}

impl Suspects {
    pub fn tests(&self) -> &[TestId] {
        let (Self::AllOf(tests) | Self::AnyOf(tests)) = self;
        tests
    }

    pub fn renumbered(&self, new_id: impl Fn(TestId) -> TestId) -> Self {
        let tests = self.tests().iter().copied().map(new_id).collect();
        match self {
            Self::AllOf(_) => Self::AllOf(tests),
            Self::AnyOf(_) => Self::AnyOf(tests),
        }
    }
}

/// What `collect` saw of a mutant that no test kills.
#[derive(Clone, Debug)]
pub struct Survival {
    pub source_line: Option<String>,
    /// The tests in which it computed another value. `None` if it also acts on import.
    pub infected: Option<Vec<TestId>>,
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

    /// Whether tests were run on it.
    pub fn is_tried(self) -> bool {
        self >= Self::Survived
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

/// With its place's file and operator, this identifies a requirement wherever its lines have moved.
/// What is unknown is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Anchor<'a> {
    /// The qualified name.
    pub function: &'a str,
    /// Of that function's syntax.
    pub fingerprint: &'a str,
    pub change: &'a str,
    /// It orders the function's requirements that are otherwise alike.
    pub position: u64,
}

impl Anchor<'_> {
    /// The position for a report that gives only lines and columns.
    pub fn position_at(line: u32, column: u32) -> u64 {
        u64::from(line) << u32::BITS | u64::from(column)
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    /// The file, the line and the operator.
    place: Option<(WordId, u32, WordId)>,
    status: Option<Status>,
    runs_on_import: bool,
}

/// The vectors end at the last id that has an entry, so a plain table pays nothing for them.
#[derive(Clone, Debug, Default)]
pub struct Details {
    tests: Per<TestId, TestDetails>,
    requirements: Per<RequirementId, Entry>,
    /// The function, the fingerprint and the change, and the position.
    anchors: Per<RequirementId, Option<([WordId; 3], u64)>>,
    suspects: FxHashMap<RequirementId, Suspects>,
    words: NameIndex<WordId>,
    /// Each mutant that makes the changes of two others.
    pub pairs: BTreeMap<RequirementId, [RequirementId; 2]>,
    pub survivals: FxHashMap<RequirementId, Survival>,
    /// The text of each mutated script, if the report has it.
    pub sources: BTreeMap<String, String>,
    pub cargo_runs: Vec<CargoRun>,
    pub clock: Option<Clock>,
    /// Each test file that has no tests but the matrix's, and acts on no other file, as long as
    /// these paths are unchanged. Any other file is always loaded.
    pub test_files: BTreeMap<String, Vec<Watched>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub struct Watched {
    /// From the folder in which the tests run, with `/`.
    pub path: String,
    /// By `javascript::watch::digest`. `None` if nothing is there.
    pub digest: Option<String>,
}

/// A command with which `collect` or cargo-mutants ran the tests.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize, serde::Serialize,
)]
pub struct CargoRun {
    pub is_nextest: bool,
    /// What followed `cargo test` or `cargo nextest run`.
    pub arguments: Vec<String>,
    /// From the working folder. cargo-mutants names one in its copy, which is of no use later.
    pub manifest: Option<String>,
    /// Whether it has tests that the input does not name.
    pub has_unnamed_tests: bool,
    /// Whether it built a target with `harness = false`.
    pub has_custom_harness: bool,
}

impl Details {
    /// Without what is about requirements.
    pub fn of_tests(&self) -> Self {
        let (tests, cargo_runs, clock) =
            (self.tests.clone(), self.cargo_runs.clone(), self.clock.clone());
        Self { tests, cargo_runs, clock, test_files: self.test_files.clone(), ..Self::default() }
    }

    pub fn test(&self, test: TestId) -> Option<&TestDetails> {
        self.tests.get(test.index())
    }

    /// The tests of which anything is known come first, so this may end before the last test.
    pub fn tests(&self) -> impl Iterator<Item = (TestId, &TestDetails)> {
        self.tests.entries()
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

    pub fn anchor(&self, requirement: RequirementId) -> Option<Anchor<'_>> {
        let (words, position) = (*self.anchors.get(requirement.index())?)?;
        let [function, fingerprint, change] = words.map(|word| self.words.get(word));
        Some(Anchor { function, fingerprint, change, position })
    }

    pub fn set_anchor(&mut self, requirement: RequirementId, anchor: Anchor<'_>) {
        let Anchor { function, fingerprint, change, position } = anchor;
        let words = [function, fingerprint, change].map(|word| self.words.intern(word));
        *self.anchors.grown_to(requirement) = Some((words, position));
    }

    pub(super) fn retain_requirements(&mut self, wanted: &[RequirementId]) {
        self.anchors =
            wanted.iter().map_while(|at| self.anchors.get(at.index()).copied()).collect();
        let entry =
            |at: &RequirementId| self.requirements.get(at.index()).copied().unwrap_or_default();
        self.requirements = wanted.iter().map(entry).collect();
        let moved = |(new, old)| Some((RequirementId::new(new), self.suspects.remove(old)?));
        self.suspects = wanted.iter().enumerate().filter_map(moved).collect();
        let moved = |(new, old)| Some((RequirementId::new(new), self.survivals.remove(old)?));
        self.survivals = wanted.iter().enumerate().filter_map(moved).collect();
        let new_id = |old| wanted.binary_search(&old).ok().map(RequirementId::new);
        self.pairs = self.renumbered_pairs(new_id).collect();
    }

    /// Those whose three mutants all have a new id.
    pub fn renumbered_pairs(
        &self,
        new_id: impl Fn(RequirementId) -> Option<RequirementId>,
    ) -> impl Iterator<Item = (RequirementId, [RequirementId; 2])> {
        let pairs = self.pairs.iter();
        pairs.filter_map(move |(&pair, &[a, b])| Some((new_id(pair)?, [new_id(a)?, new_id(b)?])))
    }

    /// `None` for what is no mutant.
    pub fn status(&self, requirement: RequirementId) -> Option<Status> {
        self.requirements.get(requirement.index())?.status
    }

    pub fn set_status(&mut self, requirement: RequirementId, status: Status) {
        self.requirements.grown_to(requirement).status = Some(status);
    }

    /// The requirements that have a status, with it.
    pub fn mutants(&self) -> impl Iterator<Item = (RequirementId, Status)> {
        self.requirements.entries().filter_map(|(at, entry)| Some((at, entry.status?)))
    }

    /// Whether it also ran outside any test.
    pub fn runs_on_import(&self, requirement: RequirementId) -> bool {
        self.requirements.get(requirement.index()).is_some_and(|entry| entry.runs_on_import)
    }

    pub fn set_runs_on_import(&mut self, requirement: RequirementId) {
        self.requirements.grown_to(requirement).runs_on_import = true;
    }

    /// `None` if the report does not narrow them down.
    pub fn suspects(&self, mutant: RequirementId) -> Option<&Suspects> {
        self.suspects.get(&mutant).filter(|suspects| !suspects.tests().is_empty())
    }

    pub fn set_suspects(&mut self, mutant: RequirementId, suspects: Suspects) {
        self.suspects.insert(mutant, suspects);
    }
}
