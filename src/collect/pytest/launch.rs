//! Runs the user's command with the plugin loaded through the environment.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::events::{self, Event};
use super::job::{Job, JobCopy, Lean, Mode};
use crate::child::ProcessGroup;
use crate::collect::Settings;
use crate::collect::command::{self, CommandLog};
use crate::embedded;
use crate::error::{Error, Result};

const HASH_SEED: &str = "PYTHONHASHSEED";

pub struct PytestLauncher<'a> {
    pub settings: Settings<'a>,
    folder: TempDir,
    /// As random as Python's own, and the same for all runs, so that sets keep their order.
    hash_seed: OsString,
}

impl<'a> PytestLauncher<'a> {
    pub fn new(settings: Settings<'a>) -> Result<Self> {
        let random = || (RandomState::new().hash_one(0) as u32).max(1).to_string().into();
        let given = env::var_os(HASH_SEED).filter(|seed| !seed.is_empty() && seed != "random");
        Ok(Self {
            settings,
            folder: embedded::python_package()?,
            hash_seed: given.unwrap_or_else(random),
        })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    fn scratch(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    /// Waits for the run to end, and returns its events.
    pub fn run(&self, mode: Mode, tests: &[&str]) -> Result<Vec<Event>> {
        command::wait(self.start(mode, tests, &[], None)?, self.settings.stop)?;
        events::read(&self.scratch("events"))
    }

    /// With the end of what the command printed, unless the user has seen it.
    pub fn failure(&self, message: impl Into<String>) -> Error {
        CommandLog(self.scratch("log")).failure(message)
    }

    pub fn start(
        &self,
        mode: Mode,
        tests: &[&str],
        copies: &[JobCopy],
        lean: Option<Lean<'_>>,
    ) -> Result<ProcessGroup> {
        let (settings, events) = (&self.settings, self.scratch("events"));
        File::create(&events)?;
        // A server reads its job again whenever it starts one more process.
        let job_file = self.scratch(&format!("{mode:?}.json"));
        let variables = self.variables(mode, &job_file)?;
        let job = Job {
            mode,
            sources: &settings.sources,
            folder: self.folder(),
            events: &events,
            environment: variables.iter().map(|&(name, _)| (name, env::var(name).ok())).collect(),
            tests,
            copies,
            memory_bytes: settings.memory_bytes,
            lean,
        };
        std::fs::write(&job_file, serde_json::to_vec(&job).map_err(io::Error::from)?)?;
        CommandLog(self.scratch("log"))
            .start(settings, mode == Mode::Record, |it| _ = it.envs(variables))
    }

    fn variables(&self, mode: Mode, job_file: &Path) -> Result<Vec<(&'static str, OsString)>> {
        let others = env::var_os("PYTHONPATH").filter(|path| !path.is_empty());
        let path = [self.scratch(embedded::ROOT)]
            .into_iter()
            .chain(others.iter().flat_map(env::split_paths));
        let mut options = OsString::from(format!("-p {}.collect.plugin ", embedded::PACKAGE));
        options.push(env::var_os("PYTEST_ADDOPTS").unwrap_or_default());
        let mut variables = vec![
            ("PYTHONPATH", env::join_paths(path).map_err(|error| Error::new(error.to_string()))?),
            ("PYTEST_ADDOPTS", options),
            ("SUITECUT_JOB", job_file.into()),
            (HASH_SEED, self.hash_seed.clone()),
        ];
        // The command may be `coverage run`, whose data is that of the user's own run.
        variables.extend(
            (mode != Mode::Record).then(|| ("COVERAGE_FILE", self.scratch("coverage").into())),
        );
        Ok(variables)
    }
}
