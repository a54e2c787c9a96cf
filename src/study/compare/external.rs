//! Someone else's reducer: it gets the matrix on standard input, and prints the names to keep.

use std::fs::File;
use std::io::{self, BufWriter, Seek};
use std::process::Command;
use std::time::Duration;

use super::trial::{Answer, Failure, Shuffled};
use crate::bits::{Mask, TestId};
use crate::child::{self, Ending, Finished, Limits};
use crate::error::{Error, Result};
use crate::export::{self, list};
use crate::import::table::guard::unescaped;
use crate::matrix::Matrix;
use crate::message::quoted;
use crate::stop::Stop;

pub fn answer(
    command: &str,
    shuffled: &Shuffled<'_>,
    timeout: Duration,
    stop: Stop<'_>,
) -> Result<Answer> {
    let matrix = &shuffled.subject.matrix;
    // From a file, the reducer never waits for us to write.
    let input = table(matrix, &shuffled.order).map_err(|error| {
        Error::new(format!("cannot write the matrix to a temporary file: {error}"))
            .fix("make room, or set TMPDIR")
    })?;
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let mut program = Command::new(shell);
    program.args([flag, command]).env("SUITECUT_SEED", shuffled.seed.to_string()).stdin(input);
    let all_names: u64 = matrix.tests().map(|name| name.len() as u64 + 2).sum();
    let limits = Limits { time: timeout, output_bytes: 8 * all_names + (1 << 20), stop };
    let (suite, time) = match child::run(&mut program, &limits) {
        Ok(finished) => (suite(matrix, &finished, &limits), finished.time),
        Err(error) => (Err(Failure { status: "crash", reason: error.to_string() }), Duration::ZERO),
    };
    Ok(Answer { suite, time, bound: 0, trace: Vec::new() })
}

fn table(matrix: &Matrix, order: &[TestId]) -> io::Result<File> {
    let mut out = BufWriter::new(tempfile::tempfile()?);
    export::matrix::write(&mut out, matrix, order)?;
    let mut file = out.into_inner()?;
    file.rewind().map(|()| file)
}

fn suite(
    matrix: &Matrix,
    finished: &Finished,
    limits: &Limits<'_>,
) -> std::result::Result<Mask<TestId>, Failure> {
    let fail = |status, reason: String| Err(Failure { status, reason });
    if let Some(reason) = finished.failure(limits, "far more than all the names") {
        return match finished.ending {
            Ending::Exited(_) => fail("crash", reason),
            Ending::TimedOut | Ending::Stopped => fail("timeout", reason),
            Ending::TooMuchOutput => fail("bad-output", reason),
        };
    }
    let mut suite = Mask::empty(matrix.tests.len());
    for name in list::names(&String::from_utf8_lossy(&finished.output)) {
        // The table has an apostrophe before a name that a spreadsheet would run.
        let readings = [unescaped(&name), name.clone(), unescaped(name.trim())];
        match readings.into_iter().find_map(|name| matrix.tests.find(&*name)) {
            Some(test) => suite.insert(test),
            None => return fail("bad-output", format!("it printed {}, no test", quoted(&*name))),
        }
    }
    Ok(suite)
}
