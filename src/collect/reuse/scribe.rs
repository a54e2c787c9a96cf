//! Puts what a confirmation knows into the form in which it is stored.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::SystemTime;

use super::assets::ProjectTree;
use super::journal::{Journal, Stored};
use super::variables;
use crate::bits::{Id, Per, SiteId, TestId};
use crate::collect::identity::{Identities, digest};
use crate::collect::reach;
use crate::collect::records::{Records, TestRecord};
use crate::collect::subject::Subject;
use crate::collect::verdict::{KillEvidence, state_of};
use crate::error::Result;
use crate::impact;
use crate::import::collected::memory::{Defect, KnownTest, KnownVerdict, Memory};
use crate::import::collected::project::Project;
use crate::import::collected::{Keep, Named, RunOutcome, Runs};

pub struct Scribe<'a> {
    pub(super) subject: &'a Subject,
    pub(super) identities: &'a Identities<'a>,
    /// The matrix and its project. With none, nothing is stored.
    place: Option<(&'a Path, &'a Project)>,
    /// With no tests and no verdicts.
    frame: Memory,
    pub(super) digests: Per<TestId, String>,
}

impl<'a> Scribe<'a> {
    /// `records` are those of the first run alone.
    pub fn new(
        (subject, identities): (&'a Subject, &'a Identities<'a>),
        records: &Records,
        place: Option<(&'a Path, &'a Project)>,
    ) -> Self {
        let of_test = |record: &TestRecord| {
            let hits =
                record.hits.iter().map(|&site| identities.hash(site)).fold(0, u64::wrapping_add);
            digest((record.outcome as u8, hits))
        };
        let digests = records.tests.iter().map(of_test).collect();
        Self { subject, identities, place, frame: Memory::default(), digests }
    }

    /// Takes down what the run has met besides the project's code.
    pub fn note_surroundings(
        &mut self,
        conditions: String,
        variables: BTreeSet<String>,
        run_began: SystemTime,
    ) -> Result<()> {
        let Some((_, project)) = self.place else { return Ok(()) };
        let root = &impact::root(project)?;
        let files = self.subject.files.iter().zip(&project.files);
        let installed = files.filter(|(ran, source)| {
            root.join(&source.path).canonicalize().ok().as_deref() != Some(ran.path.as_ref())
        });
        let installed = Vec::from_iter(installed.map(|(ran, _)| &*ran.path));
        self.frame.assets = ProjectTree { root, project }.assets(&installed, run_began);
        self.frame.environment = variables::digest_of_all();
        self.frame.conditions = conditions;
        self.frame.variables = (variables.clone(), variables::digest_now(&variables));
        Ok(())
    }

    pub fn begin_journal(
        &self,
        records: &Records,
        evidence: &Per<SiteId, KillEvidence>,
    ) -> Result<Journal> {
        let (Some((matrix, project)), Some(memory)) = (self.place, self.memory(records, evidence))
        else {
            return Ok(Journal::default());
        };
        let project =
            Project { units: reach::units(self.subject, records, None), ..project.clone() };
        let tests = self.subject.test_names().into_iter().map(|name| Named { name }).collect();
        Journal::begin(Journal::path_for(matrix), Stored { tests, project, memory })
    }

    pub fn memory(
        &self,
        records: &Records,
        evidence: &Per<SiteId, KillEvidence>,
    ) -> Option<Memory> {
        self.place?;
        let tests = records.tests.entries().map(|(test, record)| self.test(test, record));
        let tried = evidence.entries().filter(|(_, it)| it.is_taken_on);
        let verdicts = tried.map(|(site, evidence)| self.verdict(records, site, evidence));
        Some(Memory { tests: tests.collect(), verdicts: verdicts.collect(), ..self.frame.clone() })
    }

    fn test(&self, test: TestId, record: &TestRecord) -> KnownTest {
        let names = |sites: &[SiteId]| {
            Vec::from_iter(sites.iter().map(|&it| self.identities.name(it))).join(" ")
        };
        KnownTest {
            digest: self.digests[test].clone(),
            is_open_ended: matches!(record.keep, Some(Keep::Subprocess | Keep::Uninstrumented)),
            is_screened: record.is_screened,
            alone: record.alone.as_deref().map(names),
            cached: names(&record.cached),
            needs: positions(record.needs.iter().copied()),
            defect: match (record.outcome, record.keep) {
                (RunOutcome::Flaky, _) => Some(Defect::Flaky),
                (_, Some(Keep::NeedsOthers)) => Some(Defect::NeedsOthers),
                _ => None,
            },
        }
    }

    pub fn verdict(
        &self,
        records: &Records,
        site: SiteId,
        evidence: &KillEvidence,
    ) -> KnownVerdict {
        let mut killers = BTreeMap::<_, Vec<TestId>>::new();
        for &(test, ending) in &evidence.killers {
            killers.entry(state_of(ending)).or_default().push(test);
        }
        KnownVerdict {
            site: self.identities.name(site),
            killers: killers.into_iter().map(|(state, tests)| (state, positions(tests))).collect(),
            spared: positions(evidence.spared.iter().copied()),
            units: evidence.trace.units.iter().copied().collect(),
            data: evidence.trace.data.iter().copied().collect(),
            is_open_ended: evidence.is_open_ended,
            runs_in_import: records.runs_in_import(site),
        }
    }
}

fn positions(tests: impl IntoIterator<Item = TestId>) -> Runs {
    BTreeSet::from_iter(tests.into_iter().map(Id::index)).into_iter().collect()
}
