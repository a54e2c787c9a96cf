//! The output of `cargo nextest run`: lines like `FAIL [ 0.187s] (16/34) BINARY NAME`.

use std::collections::BTreeMap;

use super::results::{LoggedEnding, Target, TargetRun, TestResult, tally, unnamed_failures};
use crate::error::Result;
use crate::matrix::Cost;

/// Statuses are aligned to the right of this many columns. A test's own output is indented further.
const STATUS_WIDTH: usize = 12;

#[derive(Default)]
pub struct Nextest {
    pub has_stopped_early: bool,
    pub has_skipped_tests: bool,
    /// By binary and name: how the last try ended, and how long it took.
    latest: BTreeMap<(String, String), (LoggedEnding, Cost)>,
    counted_failures: usize,
    /// nextest is ending the tests that still run, so a failure may be none of their doing.
    is_terminating: bool,
    /// What follows the summary repeats verdicts.
    is_repeating: bool,
}

impl Nextest {
    pub fn take(&mut self, line: &str) {
        if let Some(cause) = cancellation(line) {
            let is_immediate = cause.contains("immediately terminating");
            let causes = ["signal", "second signal", "interrupt", "global timeout"];
            self.has_stopped_early |= is_immediate;
            self.is_terminating |=
                is_immediate || causes.iter().any(|prefix| cause.starts_with(prefix));
        }
        let Some((status, seconds, rest)) = timed(line) else { return };
        if status == "Summary" {
            self.is_repeating = true;
            self.has_skipped_tests = tally(rest, &["skipped"]) > 0;
            if !self.is_terminating {
                self.has_stopped_early =
                    rest.split(' ').next().is_some_and(|run| run.contains('/'));
                self.counted_failures = tally(rest, &["failed", "exec failed", "timed out"]);
            }
        } else if let Some(ending) = ending(status)
            && let Some((binary, name)) = without_counters(rest).split_once(' ')
        {
            let is_doubtful = self.is_terminating && ending == LoggedEnding::Failed;
            let ending = if is_doubtful { LoggedEnding::Unknown } else { ending };
            let test = (binary.to_owned(), name.trim().to_owned());
            if !(is_doubtful && self.is_repeating && self.latest.contains_key(&test)) {
                self.latest.insert(test, (ending, seconds));
            }
        }
    }

    pub fn finish(self) -> Result<Vec<TargetRun>> {
        let named =
            self.latest.values().filter(|(ending, _)| *ending == LoggedEnding::Failed).count();
        if named < self.counted_failures {
            return Err(unnamed_failures(self.counted_failures, named));
        }
        let mut runs: Vec<TargetRun> = Vec::new();
        for ((binary, name), (ending, seconds)) in self.latest {
            let target = Target::Nextest(binary);
            let verdict = TestResult { name, ending, seconds: Some(seconds) };
            match runs.last_mut().filter(|run| run.target == target) {
                Some(run) => run.verdicts.push(verdict),
                None => runs.push(TargetRun { target, verdicts: vec![verdict], unfinished: 0 }),
            }
        }
        Ok(runs)
    }
}

/// What nextest gives as its cause for starting no more tests.
fn cancellation(line: &str) -> Option<&str> {
    let openings = ["  Cancelling due to ", "   Canceling due to ", "     Killing due to "];
    openings.iter().find_map(|opening| line.strip_prefix(opening))
}

/// The status, the duration and the rest. A test that is still running has no plain duration.
fn timed(line: &str) -> Option<(&str, Cost, &str)> {
    let (status, rest) = line.split_once(" [")?;
    let is_aligned =
        status.len() == STATUS_WIDTH || status.len() > STATUS_WIDTH && !status.starts_with(' ');
    let (seconds, rest) = rest.split_once("s] ").filter(|_| is_aligned)?;
    Some((status.trim_start(), seconds.trim().parse().ok()?, rest.trim_start()))
}

/// `None` for a line that is no verdict on a test.
fn ending(status: &str) -> Option<LoggedEnding> {
    let retried = status.strip_prefix("TRY ").and_then(|rest| rest.split_once(' '));
    let status = retried.map_or(status, |(_, status)| status);
    let passed = if retried.is_some() { LoggedEnding::Flaky } else { LoggedEnding::Passed };
    match status.split(' ').next()? {
        "SETUP" | "DELAY" | "RETRY" | "START" | "SKIP" | "SLOW" => None,
        "FLAKY" => Some(LoggedEnding::Flaky),
        word if word == "LEAK" || word.contains("PASS") => Some(passed),
        "FAIL" | "XFAIL" | "LEAK-FAIL" | "LKFAIL" | "FL+LK" | "FLKY-FL" => {
            Some(LoggedEnding::Failed)
        }
        "TIMEOUT" | "TMT" | "ABORT" => Some(LoggedEnding::Failed),
        word if word.starts_with("SIG") => Some(LoggedEnding::Failed),
        // After TRY, a signal has only its short name.
        _ => retried.map(|_| LoggedEnding::Failed),
    }
}

/// Removes the test's number, `( 1/34)`, and that of a stress run, `[2/5]`.
fn without_counters(mut rest: &str) -> &str {
    while let Some((_, after)) =
        rest.strip_prefix(['(', '[']).and_then(|r| r.split_once([')', ']']))
    {
        rest = after.trim_start();
    }
    rest
}
