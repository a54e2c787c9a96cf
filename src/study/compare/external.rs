//! Someone else's reducer: it gets the matrix on standard input, and prints the names to keep.

use std::fs::File;
use std::io::{self, BufWriter, Seek};
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::setting::{EntrantFailure, Setting, Submission};
use crate::bits::{Mask, TestId};
use crate::child::{self, FinishedProcess, Limits, ProcessEnding};
use crate::error::{Error, Result};
use crate::export::{self, list};
use crate::import::table::guard::unescaped;
use crate::matrix::Matrix;
use crate::message::quoted;
use crate::stop::Stop;

pub fn answer(command: &str, setting: Setting<'_>) -> Result<Submission> {
    let Setting { shuffled, policy, timeout, stop } = setting;
    let matrix = shuffled.matrix;
    let (feed, input) = Feed::of(matrix, &shuffled.order).map_err(|error| {
        Error::new(format!("cannot write the matrix to a temporary file: {error}"))
            .fix("make room, or set TMPDIR")
    })?;
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let mut program = Command::new(shell);
    program.args([flag, command]).stdin(input);
    program.env("SUITECUT_SEED", shuffled.seed.to_string()).env("SUITECUT_READY", feed.mark());
    match policy.budget {
        Some(budget) => program.env("SUITECUT_BUDGET", budget.to_string()),
        None => program.env_remove("SUITECUT_BUDGET"),
    };
    let all_names: u64 = matrix.tests().map(|name| name.len() as u64 + 2).sum();
    let start = Instant::now();
    // The stop is asked each time that the program is looked at.
    let watching = || {
        feed.look(start.elapsed());
        stop.0()
    };
    let limits =
        Limits { time: timeout, output_bytes: 8 * all_names + (1 << 20), stop: Stop(&watching) };
    let (tests, time) = match child::run(&mut program, &limits) {
        Ok(finished) => (suite(matrix, &finished, &limits), finished.time),
        Err(error) => {
            (Err(EntrantFailure { status: "crash", reason: error.to_string() }), Duration::ZERO)
        }
    };
    Ok(Submission {
        tests,
        time,
        startup: feed.startup().map(|it| it.min(time)),
        bound: None,
        trace: Vec::new(),
    })
}

/// The matrix in a file, from which the reducer never waits for us to write. We share its position
/// in that file, and so see when it begins to read. What it does from there on may be its real work.
struct Feed {
    file: File,
    folder: TempDir,
    /// In nanoseconds, the last time that it was seen to have read nothing, and to have made no mark.
    unread_at: AtomicU64,
    unmarked_at: AtomicU64,
}

impl Feed {
    /// Also gives the reducer's standard input.
    fn of(matrix: &Matrix, order: &[TestId]) -> io::Result<(Self, File)> {
        let mut out = BufWriter::new(tempfile::tempfile()?);
        export::matrix::write(&mut out, matrix, order)?;
        let mut file = out.into_inner()?;
        file.rewind()?;
        let (input, folder) = (file.try_clone()?, TempDir::new()?);
        let (unread_at, unmarked_at) = Default::default();
        Ok((Self { file, folder, unread_at, unmarked_at }, input))
    }

    /// The reducer may create this file to say that it has parsed the matrix too.
    fn mark(&self) -> PathBuf {
        self.folder.path().join("ready")
    }

    fn has_read(&self) -> bool {
        (&self.file).stream_position().is_ok_and(|position| position > 0)
    }

    fn look(&self, now: Duration) {
        if !self.has_read() {
            self.unread_at.store(now.as_nanos() as u64, Relaxed);
        }
        if !self.mark().exists() {
            self.unmarked_at.store(now.as_nanos() as u64, Relaxed);
        }
    }

    /// Of a reducer that has ended. `None` if it gave no sign of either kind.
    fn startup(&self) -> Option<Duration> {
        let marked = self.mark().exists().then_some(&self.unmarked_at);
        let last = marked.or(self.has_read().then_some(&self.unread_at))?;
        Some(Duration::from_nanos(last.load(Relaxed)))
    }
}

/// In the order in which they were printed.
fn suite(
    matrix: &Matrix,
    finished: &FinishedProcess,
    limits: &Limits<'_>,
) -> std::result::Result<Vec<TestId>, EntrantFailure> {
    let fail = |status, reason: String| Err(EntrantFailure { status, reason });
    if let Some(reason) = finished.failure(limits, "far more than all the names") {
        return match finished.ending {
            ProcessEnding::Exited(_) => fail("crash", reason),
            ProcessEnding::TimedOut | ProcessEnding::Stopped => fail("timeout", reason),
            ProcessEnding::TooMuchOutput => fail("bad-output", reason),
        };
    }
    let (mut suite, mut seen) = (Vec::new(), Mask::empty(matrix.tests.len()));
    for name in list::names(&String::from_utf8_lossy(&finished.output)) {
        // The table has an apostrophe before a name that a spreadsheet would run.
        let readings = [unescaped(&name), name.clone(), unescaped(name.trim())];
        let Some(test) = readings.into_iter().find_map(|name| matrix.tests.find(&*name)) else {
            return fail("bad-output", format!("it printed {}, no test", quoted(&*name)));
        };
        if !seen.contains(test) {
            seen.insert(test);
            suite.push(test);
        }
    }
    Ok(suite)
}
