//! Runs the built tests, with a mutant or with none.

use std::fs::{self, File};
use std::process::Command;
use std::sync::Mutex;

use tempfile::TempDir;

use super::copy::PrivateCopy;
use super::listing::Listing;
use super::numbering::CargoNumbering;
use super::process::{self, Bounds};
use crate::bits::{Id, Mask, SiteId, TestId};
use crate::child::Orphans;
use crate::collect::runner::{Instrumentation, Limit, TestUsage, TrialStep};
use crate::collect::subject::Subject;
use crate::collect::trials::locked;
use crate::error::Result;
use crate::rust::instrument::{HITS, MUTANT};
use crate::stop::Stop;

pub struct CargoSuite<'a> {
    /// They are ended before their folder goes.
    _orphans: Orphans,
    pub copy: PrivateCopy,
    pub listing: Listing,
    pub numbering: CargoNumbering,
    /// The tests that run beside no other: they change the copy, or need something that exists only once.
    solitary: Mutex<Mask<TestId>>,
    /// How many files and folders of data the project has.
    pub data: usize,
    stop: Stop<'a>,
}

impl<'a> CargoSuite<'a> {
    pub fn new(
        copy: PrivateCopy,
        listing: Listing,
        numbering: CargoNumbering,
        stop: Stop<'a>,
    ) -> Self {
        let solitary = Mask::empty(listing.tests.len() + listing.doc_tests.len()).into();
        Self { _orphans: Orphans::adopt(), copy, listing, numbering, solitary, data: 0, stop }
    }

    pub fn is_solitary(&self, test: TestId) -> bool {
        locked(&self.solitary).contains(test)
    }

    pub fn make_solitary(&self, test: TestId) {
        locked(&self.solitary).insert(test);
    }
}

pub struct TrialRunner<'a> {
    pub suite: &'a CargoSuite<'a>,
    pub subject: &'a Subject,
    pub memory_bytes: Option<u64>,
}

/// The temporary folder of one trial's tests, and the file that takes their hits.
pub struct Desk(TempDir);

/// A step, and what only the first run asks about.
#[derive(Default)]
pub struct CargoTestRun {
    pub step: TrialStep,
    pub sure: Vec<SiteId>,
    pub output: Vec<u8>,
}

impl TrialRunner<'_> {
    pub fn desk(&self) -> Result<Desk> {
        let folder = tempfile::Builder::new().prefix("").tempdir_in(&self.suite.copy.scratch)?;
        fs::create_dir(folder.path().join("t"))?;
        Ok(Desk(folder))
    }

    /// A doc test or an ignored one is not run.
    pub fn run_test(
        &self,
        desk: &Desk,
        test: TestId,
        code: Instrumentation,
        time: Limit,
    ) -> Result<CargoTestRun> {
        let listing = &self.suite.listing;
        let Some(test) = listing.tests.get(test.index()).filter(|test| !test.is_skipped) else {
            return Ok(CargoTestRun::default());
        };
        let mut command = listing.binaries[test.binary].command();
        command.args(["--exact", &test.name]).args(test.is_ignored.then_some("--ignored"));
        self.run_process(desk, command, code, time)
    }

    pub fn run_process(
        &self,
        desk: &Desk,
        mut command: Command,
        code: Instrumentation,
        time: Limit,
    ) -> Result<CargoTestRun> {
        let (CargoSuite { numbering, data, stop, .. }, hits) =
            (self.suite, desk.0.path().join("hits"));
        command.env("TMPDIR", desk.0.path().join("t")).env(HITS, &hits).env_remove(MUTANT);
        if let Instrumentation::Mutant { site, .. } = code {
            command.env(MUTANT, numbering.switch(&self.subject.parts(site)));
        }
        // Also with no mutant, so that a control differs from a trial in nothing else.
        File::create(&hits)?;
        let ended =
            process::run(command, &Bounds { time, memory_bytes: self.memory_bytes, stop: *stop })?;
        let records = Vec::from_iter(numbering.decode(&fs::read(&hits)?));
        let mut step =
            TrialStep { ending: ended.ending, seconds: ended.seconds, ..TrialStep::default() };
        if code == Instrumentation::Probed {
            step.hits.extend(records.iter().map(|&(site, _)| site));
            step.hits.sort_unstable();
            step.hits.dedup();
        }
        // With other trials beside it, nothing tells which files this one has read.
        let units = records.iter().map(|&(site, _)| self.subject.sites[site].unit).collect();
        step.trace = Some(TestUsage { units, data: (0..*data).collect() });
        let sure =
            records.into_iter().filter_map(|(site, is_sure)| is_sure.then_some(site)).collect();
        Ok(CargoTestRun { step, sure, output: ended.output })
    }
}
