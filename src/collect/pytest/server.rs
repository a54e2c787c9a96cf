//! A worker that has `python/suitecut/collect/serving.py` run its trials in a private copy.
//!
//! One session has collected the tests with plain code, and switches most mutants on in a fork.
//! Probes, and a mutant that acts at import, take a session of their own.

use std::os::unix::net::UnixListener;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::channel::{Channel, Heard, Message, TriedTest};
use super::events::malformed;
use super::{Pytest, marks, steps};
use crate::bits::{SiteId, ids};
use crate::child::ProcessGroup;
use crate::collect::runner::{Ending, Instrumentation, Limit, Trial, TrialStep, Worker};
use crate::collect::sandbox::{Sandbox, SandboxLayout};
use crate::collect::subject::Subject;
use crate::error::{Error, Result};

/// For an answer that no test and no mutant holds up.
const PATIENCE_SECONDS: f64 = 600.0;

/// What the servers share. It ends with the last of them, the processes before their folders.
pub struct Host {
    pub _processes: ProcessGroup,
    pub _folders: [TempDir; 2],
}

pub struct Server<'a> {
    pytest: &'a Pytest<'a>,
    subject: &'a Subject,
    channel: Channel,
    listener: UnixListener,
    plain: Option<Session>,
    other: Option<(Instrumentation, Loaded)>,
    /// The mutants that the plain session could not switch on.
    need_import: FxHashSet<SiteId>,
    sandbox: Sandbox,
    base: Arc<SandboxLayout>,
    _host: Arc<Host>,
}

struct Session {
    process: u32,
    channel: Channel,
    /// The copy as collecting left it.
    layout: Arc<SandboxLayout>,
}

enum Loaded {
    Ready(Session),
    /// With the folder or file of tests that it was loading.
    Ended(Ending, String),
}

impl<'a> Server<'a> {
    pub fn new(
        pytest: &'a Pytest<'a>,
        subject: &'a Subject,
        (channel, listener): (Channel, UnixListener),
        (sandbox, base): (Sandbox, Arc<SandboxLayout>),
        host: Arc<Host>,
    ) -> Self {
        let (plain, other, need_import) = (None, None, FxHashSet::default());
        Self {
            pytest,
            subject,
            channel,
            listener,
            plain,
            other,
            need_import,
            sandbox,
            base,
            _host: host,
        }
    }

    fn ask(&mut self, request: &Value) -> Result<Message> {
        self.channel.send(request);
        match self.channel.hear(PATIENCE_SECONDS, &self.pytest.launcher)? {
            Heard::Message(message) => Ok(message),
            Heard::Closed | Heard::Silence => {
                Err(self.pytest.launcher.failure("a worker's pytest has ended"))
            }
        }
    }

    fn mutant(&self, code: Instrumentation) -> Value {
        let Instrumentation::Mutant { site, .. } = code else { return Value::Null };
        let position = |part| self.pytest.numbering.position(self.subject, part);
        let positions = Vec::from_iter(self.subject.parts(site).into_iter().map(position));
        let file = self.subject.file_of(site);
        json!({"file": file.name, "path": file.path, "digest": file.digest, "positions": positions})
    }

    fn load(&mut self, code: Instrumentation) -> Result<Loaded> {
        self.sandbox.restore(&self.base)?;
        let limit = match code {
            Instrumentation::Mutant { .. } => {
                Limit::of(self.pytest.first_run.seconds_to_collect + 0.5)
            }
            Instrumentation::Plain | Instrumentation::Probed => Limit::of(PATIENCE_SECONDS),
        };
        let request = json!({
            "mutant": self.mutant(code),
            "records": code == Instrumentation::Probed,
            "processor_seconds": limit.processor_seconds,
        });
        let Message::Forked(process) = self.ask(&request)? else { return Err(out_of_turn()) };
        let (mut channel, mut scope) = (Channel::over(self.listener.accept()?.0)?, String::new());
        let is_silent = loop {
            match channel.hear(limit.wall_seconds, &self.pytest.launcher)? {
                Heard::Message(Message::Loading(path)) => scope = path,
                Heard::Message(Message::Ready) => {
                    let layout = self.sandbox.checkpoint()?;
                    return Ok(Loaded::Ready(Session { process, channel, layout }));
                }
                Heard::Message(_) => return Err(out_of_turn()),
                heard => break matches!(heard, Heard::Silence),
            }
        };
        let ending = if self.end(process)? || is_silent { Ending::Hung } else { Ending::Crashed };
        Ok(Loaded::Ended(ending, scope))
    }

    /// Says whether it had run out of processor time.
    fn end(&mut self, process: u32) -> Result<bool> {
        match self.ask(&json!({"end": process}))? {
            Message::Ended { is_out_of_time } => Ok(is_out_of_time),
            _ => Err(out_of_turn()),
        }
    }

    /// It is the caller's until that gives it back.
    fn take_session(&mut self, code: Instrumentation) -> Result<Loaded> {
        if code == Instrumentation::Plain
            && let Some(session) = self.plain.take()
        {
            return Ok(Loaded::Ready(session));
        }
        match self.other.take_if(|(other, _)| {
            code != Instrumentation::Plain || *other == Instrumentation::Probed
        }) {
            Some((other, loaded)) if other == code => return Ok(loaded),
            Some((_, Loaded::Ready(session))) => _ = self.end(session.process)?,
            _ => {}
        }
        match self.load(code)? {
            // It counts against the mutant only if it happens twice.
            Loaded::Ended(..) if matches!(code, Instrumentation::Mutant { .. }) => self.load(code),
            Loaded::Ended(..) => Err(self
                .pytest
                .launcher
                .failure("pytest could not collect the tests in a copy of the project")
                .fix(
                    "raise --memory-limit, or use --threads 1 if collecting takes a port or a lock",
                )),
            ready => Ok(ready),
        }
    }

    /// `None` if the trial's mutant could not be switched on in a session that has `loaded`.
    fn run_in(
        &mut self,
        loaded: Instrumentation,
        trial: &Trial<'_>,
    ) -> Result<Option<Vec<TrialStep>>> {
        let mut session = match self.take_session(loaded)? {
            Loaded::Ready(session) => session,
            Loaded::Ended(ending, scope) => {
                let steps = self.stopped_by(ending, &scope, trial);
                self.other = Some((loaded, Loaded::Ended(ending, scope)));
                return Ok(Some(steps));
            }
        };
        self.sandbox.restore(&session.layout)?;
        let names: Vec<&str> =
            trial.tests.iter().map(|&(test, _)| self.subject.tests.get(test)).collect();
        let test = |(name, (_, limit)): (_, &(_, Limit))| json!({"name": name, "processor_seconds": limit.processor_seconds, "wall_seconds": limit.wall_seconds});
        session.channel.send(&json!({
            "mutant": if loaded == trial.code { Value::Null } else { self.mutant(trial.code) },
            "tests": Vec::from_iter(names.iter().zip(trial.tests).map(test)),
            "after_failure": trial.after_failure,
        }));
        let limits = trial.tests.iter().map(|(_, limit)| limit.wall_seconds);
        let tried = match session
            .channel
            .hear(PATIENCE_SECONDS + limits.sum::<f64>(), &self.pytest.launcher)?
        {
            Heard::Message(Message::Tried(tried)) => tried,
            Heard::Message(_) => return Err(out_of_turn()),
            // A test has ended the process that forked it. Which one shows when each runs alone.
            Heard::Closed | Heard::Silence => {
                self.end(session.process)?;
                return Ok(Some(vec![TrialStep {
                    ending: Ending::Crashed,
                    ..TrialStep::default()
                }]));
            }
        };
        match loaded {
            Instrumentation::Plain => self.plain = Some(session),
            _ => self.other = Some((loaded, Loaded::Ready(session))),
        }
        tried.map(|tried| self.steps(tried, &names)).transpose()
    }

    fn steps(&self, tried: Vec<TriedTest>, names: &[&str]) -> Result<Vec<TrialStep>> {
        if !(1..=names.len()).contains(&tried.len()) {
            return Err(malformed(format!("{} results for {} tests", tried.len(), names.len())));
        }
        let step = |test: &TriedTest| TrialStep {
            ending: test.ending,
            seconds: test.seconds,
            reruns: test.reruns,
            trace: marks::trace(self.subject, &test.marks),
            ..TrialStep::default()
        };
        let mut steps: Vec<TrialStep> = tried.iter().map(step).collect();
        let events: Vec<_> = tried.into_iter().flat_map(|test| test.events).collect();
        steps::add_hits(&self.pytest.numbering, &events, names, &mut steps);
        Ok(steps)
    }

    /// The tests that need the conftest or the file whose import ended the session end likewise.
    fn stopped_by(&self, ending: Ending, scope: &str, trial: &Trial<'_>) -> Vec<TrialStep> {
        let is_below = |test| {
            let rest = self.subject.tests.get(test).strip_prefix(scope);
            rest.is_some_and(|rest| rest.starts_with('/') || rest.starts_with("::"))
        };
        let is_any_below = ids(self.subject.tests.len()).any(is_below);
        let ending = |test| if is_below(test) || !is_any_below { ending } else { Ending::NotRun };
        trial
            .tests
            .iter()
            .map(|&(test, _)| TrialStep { ending: ending(test), ..TrialStep::default() })
            .collect()
    }
}

impl Worker for Server<'_> {
    fn run(&mut self, trial: &Trial<'_>) -> Result<Vec<TrialStep>> {
        if let Instrumentation::Mutant { site, runs_on_import: false } = trial.code
            && !self.need_import.contains(&site)
        {
            match self.run_in(Instrumentation::Plain, trial)? {
                Some(steps) => return Ok(steps),
                None => self.need_import.insert(site),
            };
        }
        self.run_in(trial.code, trial)?
            .ok_or_else(|| self.pytest.launcher.failure("a trial did not start"))
    }
}

fn out_of_turn() -> Error {
    malformed("an answer out of turn")
}
