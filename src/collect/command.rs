//! Runs the user's own test command.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::Settings;
use crate::child::{self, ProcessGroup};
use crate::error::{Error, Result};
use crate::message::quoted;
use crate::stop::Stop;

const POLL: Duration = Duration::from_millis(5);
/// How long the tests have to end after Ctrl-C.
const GRACE: Duration = Duration::from_secs(5);

/// The file that takes what the command prints, unless the user sees that.
pub struct CommandLog(pub PathBuf);

impl CommandLog {
    pub fn start(
        &self,
        settings: &Settings<'_>,
        is_first_run: bool,
        prepare: impl FnOnce(&mut Command),
    ) -> Result<ProcessGroup> {
        settings.stop.check()?;
        let program = &settings.command[0];
        let mut command = Command::new(program);
        prepare(command.args(&settings.command[1..]).stdin(Stdio::null()));
        if is_first_run && settings.shows_output {
            command.stdout(io::stderr());
        } else {
            let log = File::create(&self.0)?;
            command.stdout(log.try_clone()?).stderr(log);
        }
        ProcessGroup::spawn(&mut command).map_err(|error| {
            Error::new(format!("cannot start {}: {error}", quoted(program.as_encoded_bytes())))
                .fix("what follows -- must start pytest, Cargo, Vitest or Jest, as in: -- python -m pytest tests")
        })
    }

    /// With the end of what the command printed.
    pub fn failure(&self, message: impl Into<String>) -> Error {
        let log = std::fs::read(&self.0).unwrap_or_default();
        child::with_last_lines(Error::new(message), &String::from_utf8_lossy(&log))
    }
}

/// Passes a Ctrl-C on, and gives the tests a moment to clean up.
pub fn wait(mut group: ProcessGroup, stop: Stop<'_>) -> Result<()> {
    let mut is_told = false;
    while matches!(group.leader.try_wait(), Ok(None)) {
        match stop.0() {
            Some(late) if late > GRACE => break,
            Some(_) if !std::mem::replace(&mut is_told, true) => group.interrupt(),
            _ => std::thread::sleep(POLL),
        }
    }
    drop(group);
    stop.check()
}
