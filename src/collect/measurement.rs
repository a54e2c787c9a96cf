//! What the instrumented runs saw, with every requirement and test numbered.

use std::collections::BTreeMap;

use super::events::{Event, Hits, Module, TestRun, ones};
use crate::bits::{Id, Mask, Per, RequirementId, Sets, TestId, ids};
use crate::import::collected::{Keep, Outcome, is_branch};
use crate::matrix::NameIndex;

pub struct Requirement {
    pub label: String,
    pub is_mutant: bool,
    pub file: String,
}

/// A file's requirements are consecutive.
pub struct File {
    pub path: String,
    first: usize,
    count: usize,
}

#[derive(Clone, Default)]
pub struct Test {
    pub outcome: Outcome,
    pub seconds: f64,
    pub keep: Option<Keep>,
}

pub struct Measurement {
    pub files: BTreeMap<String, File>,
    pub requirements: Per<RequirementId, Requirement>,
    /// In the order of collection.
    pub names: NameIndex<TestId>,
    pub tests: Per<TestId, Test>,
    /// What each test and its fixtures hit.
    pub rows: Sets<TestId, RequirementId>,
    /// What ran before the first test.
    pub at_import: Mask<RequirementId>,
    /// What ran in an import that a test set off.
    pub at_late_import: Mask<RequirementId>,
    /// The mutants that some evaluation infected for certain.
    pub sure: Mask<RequirementId>,
}

impl Measurement {
    pub fn of(events: &[Event]) -> Self {
        let (mut modules, mut names) = (BTreeMap::<&str, &Module>::new(), NameIndex::default());
        for event in events {
            match event {
                Event::Module(module) => _ = modules.insert(&module.file, module),
                Event::Collected(all) => all.iter().for_each(|name| _ = names.intern(name)),
                _ => {}
            }
        }
        let (mut files, mut requirements) = (BTreeMap::new(), Per::from(Vec::new()));
        for Module { file, path, labels } in modules.into_values() {
            let own = File { path: path.clone(), first: requirements.len(), count: labels.len() };
            files.insert(file.clone(), own);
            requirements.extend(labels.iter().map(|label| Requirement {
                label: label.clone(),
                is_mutant: !is_branch(label),
                file: file.clone(),
            }));
        }
        let none = Mask::empty(requirements.len());
        let mut measurement = Self {
            tests: Per::filled(Test::default(), names.len()),
            rows: Sets::new(requirements.len()),
            at_import: none.clone(),
            at_late_import: none.clone(),
            sure: none,
            files,
            requirements,
            names,
        };
        measurement.add_hits(events);
        for (test, run) in measurement.runs(events) {
            measurement.tests[test].add(run);
        }
        measurement
    }

    pub fn runs<'e>(&self, events: &'e [Event]) -> Vec<(TestId, &'e TestRun)> {
        let run = |event: &'e Event| match event {
            Event::Test(run) => Some((self.names.find(&run.name)?, run)),
            _ => None,
        };
        events.iter().filter_map(run).collect()
    }

    /// Adds to what is known already.
    pub fn add_hits(&mut self, events: &[Event]) {
        let mut runs_of = Per::<TestId, Vec<&TestRun>>::filled(Vec::new(), self.names.len());
        self.runs(events).into_iter().for_each(|(test, run)| runs_of[test].push(run));
        let mut shared = Per::<TestId, Vec<_>>::filled(Vec::new(), self.names.len());
        for event in events {
            if let Event::Shared { tests, hits } = event {
                let hits = numbered(&self.files, hits, &mut self.sure);
                let users = tests.iter().filter_map(|name| self.names.find(name));
                users.for_each(|test| shared[test].extend(&hits));
            }
        }
        let mut rows = Sets::new(self.requirements.len());
        for test in ids::<TestId>(self.names.len()) {
            let mut row = std::mem::take(&mut shared[test]);
            if test.index() < self.rows.len() {
                row.extend(self.rows.get(test).iter());
            }
            for run in &runs_of[test] {
                row.extend(numbered(&self.files, &run.hits, &mut self.sure));
                let late = numbered(&self.files, &run.late_import, &mut self.sure);
                late.into_iter().for_each(|at| self.at_late_import.insert(at));
            }
            rows.push_unsorted(&mut row);
        }
        self.rows = rows;
        for event in events {
            if let Event::Import(hits) = event {
                let early = numbered(&self.files, hits, &mut self.sure);
                early.into_iter().for_each(|at| self.at_import.insert(at));
            }
        }
    }

    pub fn mutants(&self) -> impl Iterator<Item = RequirementId> {
        self.requirements.entries().filter(|(_, own)| own.is_mutant).map(|(at, _)| at)
    }
}

/// Also notes which of the hits are certain.
fn numbered(
    files: &BTreeMap<String, File>,
    hits: &Hits,
    sure: &mut Mask<RequirementId>,
) -> Vec<RequirementId> {
    let mut all = Vec::new();
    for (file, (hit, certain)) in
        hits.iter().filter_map(|(name, own)| Some((files.get(name)?, own)))
    {
        let ids = |mask| {
            ones(mask).filter(|&at| at < file.count).map(|at| RequirementId::new(file.first + at))
        };
        all.extend(ids(hit));
        ids(certain).for_each(|at| sure.insert(at));
    }
    all
}

impl Test {
    fn add(&mut self, run: &TestRun) {
        self.outcome = self.outcome.max(run.outcome);
        self.seconds += run.seconds;
        let reasons = [
            (run.has_subprocess, Keep::Subprocess),
            (run.is_cached, Keep::Cache),
            (run.late_import.values().any(|(hit, _)| hit != "0"), Keep::Import),
        ];
        let reason = reasons.into_iter().find(|&(holds, _)| holds).map(|(_, reason)| reason);
        self.keep = self.keep.or(reason.filter(|_| run.outcome == Outcome::Passed));
    }
}
