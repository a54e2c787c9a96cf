//! The runner for pytest. `python/suitecut/collect` is its other half.

#[cfg(unix)]
mod channel;
mod direct;
mod events;
mod first_run;
mod inputs;
mod job;
mod launch;
#[cfg(unix)]
mod marks;
mod numbering;
mod places;
mod review;
#[cfg(unix)]
mod server;
#[cfg(unix)]
mod servers;
mod snapshot;
mod steps;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use self::direct::DirectPytest;
use self::events::{Event, Module, Pragma};
use self::first_run::PytestFirstRun;
use self::job::Mode;
use self::launch::PytestLauncher;
use self::numbering::PytestNumbering;
use super::exclusions::Exclusions;
use super::runner::{Measurement, Runner, Settings, Start, Worker, Workers};
use super::subject::Subject;
use crate::error::{Error, Result};
use crate::message::{Warning, quoted};

/// To copy more than this takes longer than to start pytest again.
#[cfg(unix)]
const MOST_TO_COPY_FOR_SPEED: (usize, u64) = (5_000, 100 << 20);

pub struct Pytest<'a> {
    launcher: PytestLauncher<'a>,
    numbering: PytestNumbering,
    first_run: PytestFirstRun,
    /// The paths of the project's data, in its order.
    #[cfg_attr(not(unix), allow(dead_code))]
    data: Vec<PathBuf>,
}

impl<'a> Pytest<'a> {
    pub fn new(mut settings: Settings<'a>) -> Result<Self> {
        if settings.sources.is_empty() {
            return Err(Error::new("a project of pytest needs --source")
                .fix("give it the import name of the package to measure"));
        }
        settings.sources =
            settings.sources.iter().map(|it| import_name(it)).collect::<Result<_>>()?;
        let launcher = PytestLauncher::new(settings)?;
        Ok(Self {
            launcher,
            numbering: PytestNumbering::default(),
            first_run: PytestFirstRun::default(),
            data: Vec::new(),
        })
    }

    /// The subject, and a warning if a pattern left nothing out.
    fn number(&mut self, events: &[Event]) -> Result<(Subject, Option<Warning>)> {
        let settings = &self.launcher.settings;
        let exclusions = Exclusions::of(&settings.exclude)?;
        let is_left_out = |module: &Module, line, pragma| {
            let path = Path::new(&module.path).strip_prefix(&self.first_run.working).ok();
            let names =
                Vec::from_iter([&*module.file].into_iter().chain(path.and_then(Path::to_str)));
            exclusions.has(&names, line)
                || pragma == Some(Pragma::NoMutate)
                || pragma == Some(Pragma::NoCover) && settings.excludes_no_cover
        };
        let (numbering, subject) = PytestNumbering::of(events, &is_left_out)?;
        self.numbering = numbering;
        Ok((subject, exclusions.warning()))
    }

    #[cfg(unix)]
    fn blueprint(&self) -> Result<super::sandbox::Blueprint> {
        let PytestFirstRun { root, packages, outputs, tests_began, sessions, .. } = &self.first_run;
        if *sessions > 1 {
            return Err(Error::new("the command starts pytest more than once")
                .fix("with --confirm, collect each run apart, and join them with --shards"));
        }
        let scratch = &self.launcher.folder().canonicalize()?;
        let tests_began = tests_began.unwrap_or_else(SystemTime::now);
        super::sandbox::Blueprint::of(&super::sandbox::ProjectFolders {
            root,
            packages,
            tests_began,
            outputs,
            levels: 1,
            scratch,
        })
    }
}

fn import_name(text: &str) -> Result<String> {
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_');
    let name = text.trim_end_matches('/');
    match name.split('.').all(is_word) && !name.ends_with(".py") {
        true => Ok(name.to_owned()),
        false => Err(Error::new(format!("{} is no name for --source", quoted(text)))
            .fix("write it as in an import statement, such as mypkg or mypkg.core, not as a path")),
    }
}

impl Runner for Pytest<'_> {
    fn conditions(&self) -> String {
        let Settings { sources, command, exclude, excludes_no_cover, memory_bytes, .. } =
            &self.launcher.settings;
        format!(
            "{:?}",
            (
                sources,
                command,
                exclude,
                excludes_no_cover,
                memory_bytes,
                crate::embedded::python_digests()
            )
        )
    }

    fn measure(&mut self) -> Result<Measurement> {
        let start = SystemTime::now();
        let events = self.launcher.run(Mode::Record, &[])?;
        self.first_run = PytestFirstRun::of(&events, start, SystemTime::now());
        let (subject, unmatched) = self.number(&events)?;
        let mut records = self.numbering.records(&events, &subject)?;
        let mut warnings = review::review(&self.launcher, &events, &subject, &records)?;
        warnings.extend(unmatched);
        self.first_run.time(&mut records);
        let mut unmeasured = (Vec::new(), Vec::new());
        for event in &events {
            if let Event::Unmeasured { file, units, names } = event {
                unmeasured.0.extend(self.numbering.units(file, units));
                unmeasured.1.extend_from_slice(names);
            }
        }
        let project = snapshot::take(self, &events, &subject, &records)
            .map_err(|error| {
                let message = format!("select cannot use this matrix: {error}");
                warnings.push(Warning::new("unsurveyed-project", message));
            })
            .ok();
        let data = project.iter().flat_map(|project| &project.data);
        self.data = data.map(|data| self.first_run.root.join(&data.path)).collect();
        let variables = self.first_run.variables.clone();
        Ok(Measurement { subject, records, unmeasured, variables, project, warnings })
    }

    #[cfg(unix)]
    fn workers<'a>(
        &'a self,
        subject: &'a Subject,
        count: usize,
        start: Start,
    ) -> Result<Workers<'a>> {
        servers::start(self, subject, &self.blueprint()?, count, start)
    }

    #[cfg(not(unix))]
    fn workers<'a>(&'a self, _: &'a Subject, _: usize, _: Start) -> Result<Workers<'a>> {
        Err(Error::new("--confirm needs fork, which this system lacks"))
    }

    fn prefers_workers(&self) -> bool {
        // A thread that an import started is missing in a fork.
        #[cfg(unix)]
        return !self.first_run.has_threads
            && self.blueprint().is_ok_and(|copy| {
                let (files, bytes) = MOST_TO_COPY_FOR_SPEED;
                copy.files() <= files && copy.bytes <= bytes
            });
        #[cfg(not(unix))]
        false
    }

    fn direct<'a>(&'a self, subject: &'a Subject) -> Box<dyn Worker + 'a> {
        Box::new(DirectPytest { pytest: self, subject })
    }
}

/// What a run that wrote these events comes to.
#[cfg(feature = "internals")]
pub fn table_of_events(path: &Path) -> Result<super::table::CollectedTable> {
    let events = events::read(path)?;
    let (numbering, subject) = PytestNumbering::of(&events, &|_, _, pragma| pragma.is_some())?;
    let records = numbering.records(&events, &subject)?;
    super::table::CollectedTable::of(&subject, &records, crate::matrix::Kills::Weak, None)
}
