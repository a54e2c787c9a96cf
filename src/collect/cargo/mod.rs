//! The runner for `cargo test` and nextest. One build of a private copy holds every mutant, and each
//! test runs in a process of its own.

mod batch;
mod build;
mod copy;
mod first_run;
mod inactive;
mod invocation;
mod listing;
mod numbering;
mod process;
pub mod shim;
mod snapshot;
mod sources;
mod test_code;
mod trials;
mod warm_start;
mod worker;

use self::build::Builder;
use self::copy::PrivateCopy;
use self::invocation::Invocation;
use self::numbering::CargoNumbering;
use self::trials::{CargoSuite, TrialRunner};
use super::exclusions::Exclusions;
use super::runner::{Measurement, Runner, Settings, Start, Worker, Workers};
use super::subject::{Site, Subject};
use crate::error::{Error, Result};
use crate::message::counted;
use crate::rust::instrument::RUNTIME;
use crate::rust::workspace::Workspace;

pub struct Cargo<'a> {
    settings: Settings<'a>,
    invocation: Invocation<'a>,
    /// Once it is measured.
    suite: Option<CargoSuite<'a>>,
}

impl<'a> Cargo<'a> {
    pub fn new(settings: Settings<'a>) -> Result<Self> {
        Ok(Self { invocation: Invocation::parse(&settings)?, settings, suite: None })
    }

    fn tell(&self, line: impl std::fmt::Display) {
        use std::io::Write;
        if self.settings.shows_output {
            let _ = writeln!(std::io::stderr(), "{line}");
        }
    }

    fn worker<'w>(&'w self, subject: &'w Subject) -> Box<dyn Worker + 'w> {
        let suite = self.suite.as_ref().expect("the first run comes first");
        Box::new(TrialRunner { suite, subject, memory_bytes: self.settings.memory_bytes })
    }
}

impl Runner for Cargo<'_> {
    fn conditions(&self) -> String {
        let Settings { sources, command, exclude, memory_bytes, .. } = &self.settings;
        format!("{:?}", (sources, command, exclude, memory_bytes, RUNTIME))
    }

    fn measure(&mut self) -> Result<Measurement> {
        let Self { settings, invocation, .. } = &*self;
        let workspace = Workspace::read(&invocation.toolchain, invocation.manifest())?;
        let mut copy = PrivateCopy::of(&workspace, &invocation.toolchain.folder)?;
        let exclusions = Exclusions::of(&settings.exclude)?;
        let mut files =
            sources::read(&workspace, invocation, &settings.sources, &exclusions, &copy)?;
        self.tell("Building the tests, with all mutants in them.");
        let builder = Builder::new(invocation, &workspace, &copy)?;
        let build = builder.build(&mut files)?;
        let listing = listing::list(&builder, &build)?;
        let is_inactive = inactive::guess(&builder, &build, &files)?;
        let compiler = builder.compiler;
        // A test that reads or builds the source is to find the user's.
        files.iter().try_for_each(sources::SourceFile::write_original)?;
        copy.seal()?;

        let (numbering, mut subject) = CargoNumbering::of(&files, &build, &listing, &copy);
        subject.cargo = Some(listing.run(invocation));
        if !subject.sites.iter().any(Site::is_requirement) {
            return Err(Error::new("the source has no function that can be measured")
                .fix("check --source and --exclude; const and unsafe functions, and macros, are left alone"));
        }
        self.tell(format_args!(
            "Running {}, each in a process of its own.",
            counted(listing.tests.len(), "test")
        ));
        let warnings =
            [exclusions.warning(), listing.warning(), build::unmeasured_warning(&files, &build)];
        let mut suite = CargoSuite::new(copy, listing, numbering, settings.stop);
        let first = first_run::run(&suite, &subject, &files, &|line| self.tell(line))?;
        let sources =
            snapshot::Sources { invocation, workspace: &workspace, files: &files, build: &build };
        let project = sources.project(&suite.copy, &first.reads, compiler);
        suite.data = project.data.len();
        inactive::leave_out(&is_inactive, &mut subject, &first.records);
        let (unmeasured, variables) = (suite.numbering.unmeasured(), sources.variables());
        self.suite = Some(suite);
        Ok(Measurement {
            subject,
            records: first.records,
            unmeasured,
            variables,
            project: Some(project),
            warnings: warnings.into_iter().flatten().collect(),
        })
    }

    fn workers<'a>(&'a self, subject: &'a Subject, count: usize, _: Start) -> Result<Workers<'a>> {
        let count = if self.invocation.runs_one_test_at_a_time() { 1 } else { count };
        Ok((0..count).map(|_| self.worker(subject)).collect())
    }

    fn prefers_workers(&self) -> bool {
        false
    }

    fn direct<'a>(&'a self, subject: &'a Subject) -> Box<dyn Worker + 'a> {
        self.worker(subject)
    }
}
