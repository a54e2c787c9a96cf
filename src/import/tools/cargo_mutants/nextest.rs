//! The output of `cargo nextest run`: lines like `FAIL [ 0.187s] (16/34) BINARY NAME`.

use std::collections::BTreeMap;

use super::log::{Run, Target, Verdict, tally, unnamed_failures};
use crate::error::Result;
use crate::matrix::Cost;

/// Statuses are aligned to the right of this many columns. A test's own output is indented further.
const STATUS_WIDTH: usize = 12;

#[derive(Default)]
pub struct Nextest {
    pub has_stopped_early: bool,
    /// By binary and name: whether the last try failed, and how long it took.
    latest: BTreeMap<(String, String), (bool, Cost)>,
    counted_failures: usize,
    is_signalled: bool,
}

impl Nextest {
    pub fn take(&mut self, line: &str) {
        // At its time limit cargo-mutants sends a signal, of which innocent tests die too.
        let causes = ["  Cancelling due to signal", "   Canceling due to signal"];
        self.is_signalled |= causes.iter().any(|cause| line.starts_with(cause));
        let Some((status, seconds, rest)) = timed(line).filter(|_| !self.is_signalled) else {
            return;
        };
        if status == "Summary" {
            self.has_stopped_early = rest.split(' ').next().is_some_and(|run| run.contains('/'));
            self.counted_failures = tally(rest, &["failed", "exec failed", "timed out"]);
        } else if let Some(has_failed) = is_failure(status)
            && let Some((binary, name)) = without_counters(rest).split_once(' ')
        {
            self.latest.insert((binary.to_owned(), name.trim().to_owned()), (has_failed, seconds));
        }
    }

    pub fn finish(self) -> Result<Vec<Run>> {
        let named = self.latest.values().filter(|(has_failed, _)| *has_failed).count();
        if named < self.counted_failures {
            return Err(unnamed_failures(self.counted_failures, named));
        }
        let mut runs: Vec<Run> = Vec::new();
        for ((binary, name), (has_failed, seconds)) in self.latest {
            let target = Target::Nextest(binary);
            let verdict = Verdict { name, has_failed, seconds: Some(seconds) };
            match runs.last_mut().filter(|run| run.target == target) {
                Some(run) => run.verdicts.push(verdict),
                None => runs.push(Run { target, verdicts: vec![verdict] }),
            }
        }
        Ok(runs)
    }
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
fn is_failure(status: &str) -> Option<bool> {
    let retried = status.strip_prefix("TRY ").and_then(|rest| rest.split_once(' '));
    let status = retried.map_or(status, |(_, status)| status);
    match status.split(' ').next()? {
        "SETUP" | "DELAY" | "RETRY" | "START" | "SKIP" | "SLOW" => None,
        "LEAK" | "FLAKY" => Some(false),
        word if word.contains("PASS") => Some(false),
        "FAIL" | "XFAIL" | "LEAK-FAIL" | "LKFAIL" | "FL+LK" | "FLKY-FL" => Some(true),
        "TIMEOUT" | "TMT" | "ABORT" => Some(true),
        word if word.starts_with("SIG") => Some(true),
        // After TRY, a signal has only its short name.
        _ => retried.map(|_| true),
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
