//! The reasons for which a test stays whatever it hits, and their words.

use serde::{Deserialize, Serialize};

/// The names are part of the JSON output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Doubt {
    Failed,
    Flaky,
    ExpectedFailure,
    Skipped,
    NotRun,
    DocTest,
    UnclearOutcome,
    RunsApart,
    Container,
    ReachedNothing,
    OnlyImports,
    ReachUnknown,
    NeedsOthers,
    Concurrent,
    SkippedSubtest,
    Subprocess,
    Cache,
    Import,
    Uninstrumented,
    Thread,
    UnnamedKiller,
}

impl Doubt {
    /// Whether what the test was seen to hit holds, and only more than that is unknown.
    pub fn can_stand_in(self) -> bool {
        matches!(
            self,
            Self::SkippedSubtest
                | Self::Subprocess
                | Self::Cache
                | Self::Import
                | Self::Uninstrumented
                | Self::Thread
                | Self::UnnamedKiller
        )
    }

    /// What follows "it", or a number of tests.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Flaky => "both passed and failed",
            Self::ExpectedFailure => "failed as expected",
            Self::Skipped => "got skipped",
            Self::NotRun => "never ran",
            Self::DocTest => "would run under rustdoc, which is not measured",
            Self::UnclearOutcome => {
                "may not have passed, as the JUnit XML does not tell whose case is whose"
            }
            Self::RunsApart => "would not run under the usual test command",
            Self::Container => "held tests that the report does not name",
            Self::ReachedNothing => "reached nothing that was measured",
            Self::OnlyImports => "reached only what runs on import",
            Self::ReachUnknown => "hit nothing, in an input that does not show what tests reach",
            Self::NeedsOthers => "failed in a worker with no mutant",
            Self::Concurrent => "ran beside other tests, with hits that cannot be told apart",
            Self::SkippedSubtest => "skipped a subtest",
            Self::Subprocess => "started a subprocess, in which nothing is measured",
            Self::Cache => "used a cache that an earlier test had filled",
            Self::Import => "set off an import that later tests may rely on",
            Self::Uninstrumented => "may use code that could not be instrumented",
            Self::Thread => {
                "reached code that no other test covers, through a thread begun before it"
            }
            Self::UnnamedKiller => "may have detected a mutant that has no named killer",
        }
    }
}
