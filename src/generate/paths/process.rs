//! A Python worker: lines of JSON go in, and answers come out within a time limit.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::PathPlan;
use super::run::Trouble;
use crate::child::ProcessGroup;
use crate::embedded::{PACKAGE, ROOT};
use crate::error::{Error, Result};
use crate::message::quoted;
use crate::stop::Stop;

const POLL: Duration = Duration::from_millis(20);
/// What Python printed as it started comes before this line.
const GREETING: &[u8] = b"suitecut";
pub const WHICH_PYTHON: &str = "name a Python 3.10 or later with --python";

#[derive(Deserialize)]
struct Refusal {
    message: String,
    fix: Option<String>,
    line: Option<u64>,
    column: Option<u64>,
}

pub struct Process {
    group: ProcessGroup,
    /// Whether each is a refusal, and its bytes.
    answers: Receiver<(bool, Vec<u8>)>,
}

impl Process {
    /// `folder` holds the unpacked package, and gets the `log` of what is said before it runs.
    pub fn start(plan: &PathPlan, folder: &Path, hash_seed: u8) -> Result<Self> {
        // The package takes the place of the working folder, which pytest does not search either.
        // Its bytecode, unlike the user's, is kept, since compiling it is much of each start.
        let program = format!(
            "import sys; sys.version_info < (3, 10) and sys.exit('this Python is too old'); \
             sys.path[:] = [sys.argv.pop()] + list(filter(None, sys.path)); \
             sys.dont_write_bytecode = False; import {PACKAGE}.paths.worker as worker; \
             sys.dont_write_bytecode = True; worker.serve()"
        );
        let mut command = Command::new(&plan.python);
        command.args(["-c", &program]).arg(folder.join(ROOT));
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command.env("PYTHONHASHSEED", hash_seed.to_string()).env("PYTHONDONTWRITEBYTECODE", "1");
        command.stderr(File::create(folder.join("log"))?);
        let mut group = ProcessGroup::spawn(&mut command).map_err(|error| {
            let python = quoted(plan.python.as_encoded_bytes());
            Error::new(format!("cannot start {python}: {error}")).fix(WHICH_PYTHON)
        })?;
        let (output, (sender, answers)) =
            (group.leader.stdout.take().expect("it is piped"), channel());
        std::thread::spawn(move || forward(output, &sender));
        Ok(Self { group, answers })
    }

    pub fn send(&mut self, request: &impl Serialize) {
        let mut line = serde_json::to_vec(request).expect("a request is plain data");
        line.push(b'\n');
        // If the worker is gone, the missing answer tells.
        let _ = self.group.leader.stdin.as_mut().expect("it is piped").write_all(&line);
    }

    /// After a trouble, the process is of no more use.
    pub fn receive(
        &mut self,
        limit: Duration,
        stop: Stop<'_>,
    ) -> Result<std::result::Result<Vec<u8>, Trouble>> {
        let start = Instant::now();
        loop {
            stop.check()?;
            return match self.answers.recv_timeout(POLL) {
                Ok((false, answer)) => Ok(Ok(answer)),
                Ok((true, refusal)) => Err(refused(&refusal)?),
                Err(RecvTimeoutError::Disconnected) => Ok(Err(Trouble::Crash)),
                Err(RecvTimeoutError::Timeout) if start.elapsed() > limit => Ok(Err(Trouble::Slow)),
                Err(RecvTimeoutError::Timeout) => continue,
            };
        }
    }
}

fn refused(answer: &[u8]) -> io::Result<Error> {
    let Refusal { message, fix, line, column } = serde_json::from_slice(answer)?;
    let mut error = Error::new(message.replace(char::is_control, " "));
    if let Some(line) = line {
        error = error.at_line(line);
    }
    if let Some(column) = column {
        error = error.in_column(column);
    }
    if let Some(fix) = fix {
        error = error.fix(fix);
    }
    Ok(error)
}

/// Ends with the pipe, or when nobody listens.
fn forward(output: ChildStdout, answers: &Sender<(bool, Vec<u8>)>) -> Option<()> {
    let mut output = BufReader::new(output);
    output.by_ref().split(b'\n').map_while(io::Result::ok).find(|line| line == GREETING)?;
    loop {
        let mut head = [0; 5];
        output.read_exact(&mut head).ok()?;
        let [length @ .., kind] = head;
        let mut answer = vec![0; u32::from_le_bytes(length) as usize];
        output.read_exact(&mut answer).ok()?;
        answers.send((kind == b'-', answer)).ok()?;
    }
}
