//! A runner whose tests are closures.

use std::collections::BTreeSet;
use std::sync::Mutex;

use crate::bits::{Id, SiteId, TestId, ids};
use crate::collect::records::Records;
use crate::collect::runner::{Code, Ending, Measurement, Runner, Step, Trial, Worker, Workers};
use crate::collect::subject::{File, Role, Site, Subject, Unit};
use crate::error::Result;
use crate::import::collected::Outcome;
use crate::import::collected::project::Outline;

/// The project has a function for each of these, with a branch and a mutant.
const FUNCTIONS: &str = "abcd";

/// What a test sees.
pub struct World<'a> {
    mutant: Option<char>,
    hits: BTreeSet<SiteId>,
    /// What earlier tests of the same process left.
    pub state: &'a mut BTreeSet<&'static str>,
    /// How often this test has run before, in any process.
    pub runs: usize,
    pub is_in_copy: bool,
}

impl World<'_> {
    /// Runs a function, and says if it is whole.
    pub fn call(&mut self, function: char) -> bool {
        let unit = FUNCTIONS.find(function).unwrap();
        self.hits.extend([2 * unit, 2 * unit + 1].map(SiteId::new));
        self.mutant != Some(function)
    }
}

pub fn passes_if(is_right: bool) -> Ending {
    if is_right { Ending::Passed } else { Ending::Failed }
}

/// A name, its seconds, and what it does.
pub type Test = (&'static str, f64, fn(&mut World<'_>) -> Ending);

pub struct Script {
    tests: Vec<Test>,
    pub runs: Mutex<Vec<usize>>,
}

impl Script {
    pub fn of(tests: &[Test]) -> Self {
        Self { tests: tests.to_vec(), runs: vec![0; tests.len()].into() }
    }

    pub fn run(&self, code: Code, tests: &[TestId], stops: bool, is_in_copy: bool) -> Vec<Step> {
        let mutant = match code {
            Code::Mutant { site, .. } => FUNCTIONS.chars().nth(site.index() / 2),
            Code::Plain | Code::Probed => None,
        };
        let (mut state, mut steps) = (BTreeSet::new(), Vec::new());
        for test in tests.iter().map(|test| test.index()) {
            let mut counts = self.runs.lock().unwrap();
            let mut world = World {
                mutant,
                hits: BTreeSet::new(),
                state: &mut state,
                runs: counts[test],
                is_in_copy,
            };
            counts[test] += 1;
            let (_, seconds, body) = self.tests[test];
            let ending = body(&mut world);
            steps.push(Step {
                ending,
                seconds,
                hits: world.hits.into_iter().collect(),
                has_subprocess: false,
            });
            if matches!(ending, Ending::Hung | Ending::Crashed) || stops && ending.is_failure() {
                break;
            }
        }
        steps
    }

    fn subject(&self) -> Subject {
        let file = File {
            name: "m.py".into(),
            path: String::new(),
            digest: String::new(),
            is_source: true,
        };
        let mut subject = Subject { files: vec![file], ..Subject::default() };
        for (unit, name) in FUNCTIONS.chars().map(String::from).enumerate() {
            for (kind, role) in [("branch", Role::Branch), ("constant", Role::Mutant)] {
                let (line, kind, change) = (unit as u32 + 1, kind.into(), name.clone());
                subject.sites.push(Site { unit, line, column: 1, kind, change, role });
            }
            let outline = Outline { fingerprint: name.clone(), name, ..Outline::default() };
            subject.units.push(Unit { file: 0, lines: 0..=0, outline });
        }
        self.tests.iter().for_each(|(name, ..)| _ = subject.tests.intern(name));
        subject
    }
}

struct Process<'a> {
    script: &'a Script,
    is_in_copy: bool,
}

impl Worker for Process<'_> {
    fn run(&mut self, trial: &Trial<'_>) -> Result<Vec<Step>> {
        assert!(self.is_in_copy || !matches!(trial.code, Code::Mutant { .. }));
        let tests: Vec<TestId> = trial.tests.iter().map(|&(test, _)| test).collect();
        Ok(self.script.run(trial.code, &tests, trial.stops_at_failure, self.is_in_copy))
    }
}

impl Runner for Script {
    fn measure(&mut self) -> Result<Measurement> {
        let subject = self.subject();
        let mut records = Records::empty(self.tests.len(), subject.sites.len());
        let steps = self.run(Code::Probed, &Vec::from_iter(ids(self.tests.len())), false, false);
        for (record, step) in records.tests.iter_mut().zip(steps) {
            record.outcome = if step.has_passed() { Outcome::Passed } else { Outcome::Failed };
            (record.seconds, record.hits, record.has_checked) = (step.seconds, step.hits, true);
        }
        let (unmeasured, environment, project, warnings) = Default::default();
        Ok(Measurement { subject, records, unmeasured, environment, project, warnings })
    }

    fn workers<'a>(&'a self, _: &'a Subject, count: usize) -> Result<Workers<'a>> {
        let worker = |_| Box::new(Process { script: self, is_in_copy: true }) as Box<dyn Worker>;
        Ok((0..count).map(worker).collect())
    }

    fn prefers_workers(&self) -> bool {
        true
    }

    fn direct<'a>(&'a self, _: &'a Subject) -> Box<dyn Worker + 'a> {
        Box::new(Process { script: self, is_in_copy: false })
    }
}
