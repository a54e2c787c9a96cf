//! Runs another program within limits on time and output, and leaves nothing of it behind.

mod group;

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, Instant};

pub use group::{Orphans, ProcessGroup};

use crate::error::Error;
use crate::message::quoted;
use crate::stop::Stop;

/// How long the pipes may stay open after the end, held by a process that left the group.
const TIME_TO_DRAIN: Duration = Duration::from_secs(2);
const KEPT_ERROR_BYTES: usize = 4096;
const SHOWN_LINES: usize = 8;

pub struct Limits<'a> {
    pub time: Duration,
    pub output_bytes: u64,
    pub stop: Stop<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProcessEnding {
    Exited(ExitStatus),
    TimedOut,
    TooMuchOutput,
    Stopped,
}

pub struct FinishedProcess {
    pub ending: ProcessEnding,
    pub output: Vec<u8>,
    /// The end of standard error.
    errors: String,
    pub time: Duration,
}

impl FinishedProcess {
    pub fn is_success(&self) -> bool {
        matches!(self.ending, ProcessEnding::Exited(status) if status.success())
    }

    /// With the end of what the program said.
    pub fn explaining(&self, message: String) -> Error {
        with_last_lines(Error::new(message), &self.errors)
    }

    /// `None` if it exited with 0. `excess` says how much output was too much.
    pub fn failure(&self, limits: &Limits<'_>, excess: &str) -> Option<String> {
        let last_error = self.errors.trim().lines().last().unwrap_or_default();
        Some(match self.ending {
            ProcessEnding::Exited(status) if status.success() => return None,
            ProcessEnding::Exited(status) if last_error.is_empty() => status.to_string(),
            ProcessEnding::Exited(status) => format!("{status}, after {}", quoted(last_error)),
            ProcessEnding::TimedOut | ProcessEnding::Stopped => {
                format!("it ran past the --timeout of {}", humantime::format_duration(limits.time))
            }
            ProcessEnding::TooMuchOutput => format!("it printed {excess}"),
        })
    }
}

pub fn with_last_lines(error: Error, log: &str) -> Error {
    let lines: Vec<&str> = log.lines().filter(|line| !line.trim().is_empty()).collect();
    let last = &lines[lines.len().saturating_sub(SHOWN_LINES)..];
    last.iter().fold(error, |error, line| error.fix(format!("| {line}")))
}

/// The caller sets standard input. A Ctrl-C reaches the program only through `limits.stop`.
pub fn run(command: &mut Command, limits: &Limits<'_>) -> io::Result<FinishedProcess> {
    let start = Instant::now();
    let mut group = ProcessGroup::spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()))?;
    let (out, errors) =
        group.leader.stdout.take().zip(group.leader.stderr.take()).expect("both are piped");
    let mut out = out.take(limits.output_bytes.saturating_add(1));
    let output = in_background(move || {
        let mut bytes = Vec::new();
        out.read_to_end(&mut bytes).map(|_| bytes)
    });
    let errors = in_background(move || tail(errors));
    let ending = wait(&mut group.leader, start, limits);
    let time = start.elapsed();
    drop(group);
    let drained = output.recv_timeout(TIME_TO_DRAIN);
    let output = match (drained, &ending) {
        (Ok(output), _) => output?,
        (Err(_), Ok(ProcessEnding::TimedOut | ProcessEnding::Stopped)) => Vec::new(),
        (Err(_), _) => return Err(io::Error::other("a process that it left holds its output")),
    };
    let is_cut = output.len() as u64 > limits.output_bytes;
    Ok(FinishedProcess {
        ending: if is_cut { ProcessEnding::TooMuchOutput } else { ending? },
        output,
        errors: errors.recv_timeout(TIME_TO_DRAIN).unwrap_or_default(),
        time,
    })
}

/// Looks again after a hundredth of the time so far, which is then the error of the timing.
fn wait(child: &mut Child, start: Instant, limits: &Limits<'_>) -> io::Result<ProcessEnding> {
    loop {
        match child.try_wait()? {
            Some(status) => return Ok(ProcessEnding::Exited(status)),
            None if limits.stop.is_due() => return Ok(ProcessEnding::Stopped),
            None if start.elapsed() > limits.time => return Ok(ProcessEnding::TimedOut),
            None => thread::sleep((start.elapsed() / 100).min(Duration::from_millis(10))),
        }
    }
}

fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    let (sender, receiver) = channel();
    thread::spawn(move || sender.send(work()).is_ok());
    receiver
}

fn tail(mut errors: impl Read) -> String {
    let (mut tail, mut block) = (Vec::new(), [0; KEPT_ERROR_BYTES]);
    while let Ok(count @ 1..) = errors.read(&mut block) {
        tail.extend(&block[..count]);
        tail.drain(..tail.len().saturating_sub(KEPT_ERROR_BYTES));
    }
    String::from_utf8_lossy(&tail).into_owned()
}
