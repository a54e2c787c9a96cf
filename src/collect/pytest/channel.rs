//! JSON lines to and from a server of trials, or one of its sessions.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::events::{Event, malformed};
use super::launch::PytestLauncher;
use crate::collect::runner::Ending;
use crate::error::{Error, Result};

/// How often a wait asks whether the user has interrupted it.
const POLL: Duration = Duration::from_millis(50);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Message {
    /// The process of a new session.
    Forked(u32),
    Ended {
        is_out_of_time: bool,
    },
    /// The folder or file of tests that a session begins to load.
    Loading(String),
    Ready,
    /// `None` if the mutant needs a session of its own.
    Tried(Option<Vec<TriedTest>>),
    Fault(String),
}

#[derive(Deserialize)]
pub struct TriedTest {
    pub ending: Ending,
    #[serde(default)]
    pub seconds: f64,
    #[serde(default)]
    pub events: Vec<Event>,
    pub marks: Vec<usize>,
    pub reruns: Option<[Ending; 2]>,
}

pub enum Heard {
    Message(Message),
    Closed,
    Silence,
}

pub struct Channel(BufReader<UnixStream>);

impl Channel {
    pub fn over(stream: UnixStream) -> io::Result<Self> {
        stream.set_nonblocking(false)?;
        stream.set_read_timeout(Some(POLL))?;
        Ok(Self(BufReader::new(stream)))
    }

    /// If the other side is gone, the next wait shows it.
    pub fn send(&mut self, message: &serde_json::Value) {
        let _ = self.0.get_mut().write_all(format!("{message}\n").as_bytes());
    }

    pub fn hear(&mut self, seconds: f64, launcher: &PytestLauncher<'_>) -> Result<Heard> {
        let (start, mut line) = (Instant::now(), Vec::new());
        while start.elapsed().as_secs_f64() < seconds {
            launcher.settings.stop.check()?;
            match self.0.read_until(b'\n', &mut line) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                Ok(_) if line.ends_with(b"\n") => {
                    return match serde_json::from_slice(&line).map_err(malformed)? {
                        Message::Fault(why) => {
                            Err(Error::new(why).fix("leave the project as it is during the run"))
                        }
                        message => Ok(Heard::Message(message)),
                    };
                }
                Ok(_) | Err(_) => return Ok(Heard::Closed),
            }
        }
        Ok(Heard::Silence)
    }
}
