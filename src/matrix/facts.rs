//! What an input tells of a test besides its hits. What follows from it is in `policy/evidence.rs`.

use super::Cost;
use crate::bits::TestId;

/// How a runner knows a test. The printed name may differ: it has to be unique, and this need not be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selector {
    /// A node id, such as `tests/test_a.py::Class::test_b[1]`.
    Pytest(String),
    /// A JUnit class and, unless the class is the test, the method without its parameters.
    Java { class: String, method: Option<String> },
    /// A test of a Cargo target, by its path in that binary.
    Rust { binary: String, name: String },
    /// The full title under which jest, mocha or vitest runs a test. Unless `is_file_sure`, the test
    /// may stand for its namesakes in other files too.
    Titled { file: String, title: String, is_file_sure: bool },
}

/// What a test did on the unchanged program. Of two runs, the later variant counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestOutcome {
    Passed,
    /// It is one of several tests that cannot be told apart, and not all of them passed.
    Unclear,
    Skipped,
    NotRun,
    ExpectedFailure,
    Flaky,
    Failed,
}

/// What it means that a report shows nothing that a test hit or reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Silence {
    /// The report names killers only.
    ReachUnknown,
    ReachedNothing,
}

/// Why a test's hits do not tell all that it checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unseen {
    SkippedSubtest,
    Subprocess,
    /// An earlier test had filled a cache for it.
    Cache,
    /// It set off an import that later tests may rely on.
    Import,
    /// It may use code that has no probes.
    Uninstrumented,
    /// It fails in a worker, with no mutant.
    NeedsOthers,
    /// Other tests ran at the same time.
    Concurrent,
}

#[derive(Clone, Debug, Default)]
pub struct TestDetails {
    pub selector: Option<Selector>,
    pub outcome: Option<TestOutcome>,
    pub seconds: Option<Cost>,
    /// `None` in a plain table, whose row of zeros says no more than that.
    pub silence: Option<Silence>,
    pub unseen: Option<Unseen>,
    /// Whether its hits are only those of imports, with which every test was credited.
    pub has_only_import_hits: bool,
    /// Whether measured code ran in the test's body, and not only in its set-up.
    pub has_run_its_body: bool,
    /// Whether the usual test command leaves it out, as Surefire does an integration test.
    pub runs_apart: bool,
    /// Whether it is a class or a suite whose own tests the report does not name.
    pub is_container: bool,
    /// Whether it was watched, and made no assertion.
    pub checks_nothing: bool,
    /// Whether its reach is that of threads which were running before it began.
    pub has_stray_reach: bool,
    /// How many more tests of its file have its title, and count as this one.
    pub namesakes: usize,
    /// The earlier tests without which it fails or hits less.
    pub needs: Vec<TestId>,
}

impl TestDetails {
    /// Adds what another input tells of the same test, but for what depends on its hits there.
    pub fn absorb(&mut self, other: &Self, new_id: impl Fn(TestId) -> TestId) {
        let is_sure =
            |it: &Self| matches!(it.selector, Some(Selector::Titled { is_file_sure: true, .. }));
        if self.selector.is_none() || is_sure(other) && !is_sure(self) {
            self.selector.clone_from(&other.selector);
        }
        self.outcome = self.outcome.max(other.outcome);
        self.seconds = self.seconds.max(other.seconds);
        self.silence = self.silence.max(other.silence);
        self.unseen = self.unseen.max(other.unseen);
        self.has_run_its_body |= other.has_run_its_body;
        self.runs_apart |= other.runs_apart;
        self.is_container |= other.is_container;
        self.checks_nothing |= other.checks_nothing;
        self.has_stray_reach |= other.has_stray_reach;
        self.namesakes = self.namesakes.max(other.namesakes);
        self.needs.extend(other.needs.iter().copied().map(new_id));
    }
}
