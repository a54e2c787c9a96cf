//! From what the runs showed to the matrix and the file beside it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::reach::{self, Path};
use super::records::Records;
use super::subject::{ProbeRole, Subject};
use super::survivors::Survivors;
use super::verdict::Verdicts;
use crate::bits::{Id, Mask, Per, RequirementId, Sets, SiteId, TestId, ids};
use crate::error::Result;
use crate::import::collected::project::Outline;
use crate::import::collected::{
    self, Column, Companion, Function, Keep, LeftOut, PATH, RunOutcome, State, StoredClock,
    StoredMutant, StoredShared, StoredTest,
};
use crate::matrix::{Cost, Kills, Matrix, MatrixBuilder};
use crate::policy::Policy;
use crate::reduce::{Algorithm, Options, Watch, reduce_under};

/// No test is free.
const LEAST_SECONDS: f64 = 1e-6;

/// A kept test, and the hits that it is credited with.
pub type Promise = (TestId, Vec<SiteId>);

pub struct CollectedTable {
    /// Just as it is read back.
    pub matrix: Matrix,
    pub companion: Companion,
    sites: Per<RequirementId, SiteId>,
}

struct Source<'a> {
    subject: &'a Subject,
    records: &'a Records,
    verdicts: Option<&'a Verdicts>,
    columns: Per<SiteId, Option<RequirementId>>,
    /// Their columns follow those of the sites, from the first one here.
    paths: (usize, Vec<Path>),
}

impl CollectedTable {
    /// With no verdict, a mutant is hit by the tests that may infect it.
    pub fn of(
        subject: &Subject,
        records: &Records,
        kills: Kills,
        verdicts: Option<&Verdicts>,
    ) -> Result<Self> {
        let requirements = subject.sites.entries().filter(|(_, site)| site.is_requirement());
        let sites: Per<RequirementId, SiteId> = requirements.map(|(site, _)| site).collect();
        let mut columns = Per::filled(None, subject.sites.len());
        sites.entries().for_each(|(column, &site)| columns[site] = Some(column));
        let paths = (sites.len(), reach::paths(subject, records));
        let mut companion = Companion::new(kills, paths.0 + paths.1.len());
        let source = Source { subject, records, verdicts, columns, paths };
        source.describe_code(&sites, &mut companion);
        let own_hits = source.own_hits();
        let mut matrix = source.matrix(&companion.columns, &own_hits)?;
        let tests = ids(matrix.tests.len()).map(|test| source.test(test, &matrix, &own_hits[test]));
        companion.tests = tests.collect();
        let hit = matrix.rows.union_of_all();
        let mutants =
            sites.entries().filter(|&(_, &site)| subject.sites[site].role == ProbeRole::Mutant);
        let mut survivors = Survivors::of(subject, records);
        let mutant = |(at, &site): (_, &SiteId)| {
            let state = source.state(site, hit.contains(at));
            let survivor = matches!(state, State::NotInfected | State::Survived).then_some(site);
            let column = |part: SiteId| Some(source.columns[part]?.index());
            StoredMutant {
                label: matrix.requirements.get(at).to_owned(),
                state,
                parts: subject.sites[site].parts.and_then(|[a, b]| Some([column(a)?, column(b)?])),
                source_line: survivor.and_then(|site| survivors.source_line(site)),
                infected: survivor.and_then(|site| survivors.infected(site)),
            }
        };
        companion.mutants = mutants.map(mutant).collect();
        // Doc tests often take most of the time, and theirs is not known.
        let is_timed = records.tests.iter().all(|test| test.keep != Some(Keep::DocTest));
        companion.clock = is_timed.then(|| source.clock());
        companion.cargo.clone_from(&subject.cargo);
        companion.node.clone_from(&subject.node);
        collected::describe(&mut matrix, Some(&companion))?;
        matrix.count_shared_costs()?;
        Ok(Self { matrix, companion, sites })
    }

    /// A small suite, with no search for the least.
    pub fn roughly_reduced(&self) -> Result<Vec<TestId>> {
        let options = Options { algorithm: Algorithm::Greedy, ..Options::default() };
        Ok(reduce_under(&self.matrix, &Policy::by_evidence(&self.matrix), &options, &Watch::NONE)?
            .kept)
    }

    /// The suite that `reduce` finds by default, and what it relies on.
    pub fn reduced(&self) -> Result<(Vec<TestId>, Vec<Promise>)> {
        let policy = Policy::by_evidence(&self.matrix);
        let kept = reduce_under(&self.matrix, &policy, &Options::default(), &Watch::NONE)?.kept;
        let site = |at: RequirementId| self.sites.get(at.index()).copied();
        let hits = |test| policy.hits(&self.matrix).get(test).iter().filter_map(site);
        let promises = kept.iter().map(|&test| (test, hits(test).collect())).collect();
        Ok((kept, promises))
    }
}

impl Source<'_> {
    /// Those whose hits come from probes, and not from trials.
    fn probed(&self, sites: impl Iterator<Item = SiteId>) -> Vec<RequirementId> {
        let is_probed = |&site: &SiteId| self.verdicts.is_none_or(|it| it[site].is_none());
        sites.filter(is_probed).filter_map(|site| self.columns[site]).collect()
    }

    fn own_hits(&self) -> Per<TestId, Vec<RequirementId>> {
        let records = self.records.tests.iter();
        let mut own_hits: Per<TestId, _> =
            records.map(|it| self.probed(it.hits.iter().copied())).collect();
        for (site, killers) in self.verdicts.iter().flat_map(|verdicts| verdicts.entries()) {
            if let Some(killers) = killers {
                killers.iter().for_each(|&(test, _)| own_hits[test].extend(self.columns[site]));
            }
        }
        for (column, path) in (self.paths.0..).zip(&self.paths.1) {
            path.tests.iter().for_each(|&test| own_hits[test].push(RequirementId::new(column)));
        }
        own_hits
    }

    /// Loading a file checks nothing, so it stands in for no test that runs the same code itself.
    fn hits_of_files(&self) -> Per<TestId, Vec<RequirementId>> {
        let Records { tests, test_files, .. } = self.records;
        let mut hits = Per::<TestId, Vec<_>>::filled(Vec::new(), tests.len());
        let reached = tests.iter().filter(|test| test.has_passed()).flat_map(|test| test.reached());
        let reached = Mask::of(self.subject.sites.len(), reached);
        for file in test_files {
            let loaded =
                self.probed(file.hits.iter().copied().filter(|&site| !reached.contains(site)));
            file.tests.iter().for_each(|&test| hits[test].extend(&loaded));
        }
        hits
    }

    fn matrix(
        &self,
        columns: &[Column],
        own_hits: &Per<TestId, Vec<RequirementId>>,
    ) -> Result<Matrix> {
        let Self { subject, records, .. } = *self;
        let is_mutant = |&site: &SiteId| subject.sites[site].role == ProbeRole::Mutant;
        // Whatever an import computed, every test may depend on it.
        // But a confirmation no longer keeps the test that set off a late one, so that keeps its hits.
        let late =
            records.at_late_import.iter().filter(|it| self.verdicts.is_none() && is_mutant(it));
        let shared = self.probed(records.at_import.iter().chain(late));
        let of_files = self.hits_of_files();
        let (mut builder, mut rows) = (MatrixBuilder::new(), Sets::new(columns.len()));
        columns.iter().for_each(|column| _ = builder.new_requirement(&column.label));
        for (test, record) in records.tests.entries() {
            let seconds: Cost = format!("{:.6}", record.seconds.max(LEAST_SECONDS)).parse()?;
            builder.cost(subject.tests.get(test), seconds);
            // So that even without its companion file the table lets no other test replace one.
            let hits = if record.has_passed() {
                [&own_hits[test][..], &shared, &of_files[test]].concat()
            } else {
                Vec::new()
            };
            rows.push_unsorted(&mut { hits });
        }
        builder.build_with_rows(rows)
    }

    fn test(&self, test: TestId, matrix: &Matrix, own_hits: &[RequirementId]) -> StoredTest {
        let (record, names) = (&self.records.tests[test], &self.subject.tests);
        let needs: BTreeSet<TestId> = record.needs.iter().copied().collect();
        StoredTest {
            name: names.get(test).to_owned(),
            outcome: record.outcome,
            hits: matrix.rows.size(test),
            keep: record.keep.or((record.outcome == RunOutcome::NotRun).then_some(Keep::NotRun)),
            unmeasured: own_hits.is_empty(),
            checks_nothing: record.has_passed() && !record.has_checked,
            needs: needs.into_iter().map(|other| names.get(other).to_owned()).collect(),
            stray: self.probed(record.stray.iter().copied()).into_iter().map(Id::index).collect(),
        }
    }

    fn state(&self, mutant: SiteId, is_hit: bool) -> State {
        let Some(verdicts) = self.verdicts else {
            return match (is_hit, self.records.sure.contains(mutant)) {
                (false, _) => State::NotInfected,
                (true, false) => State::Unknown,
                (true, true) => State::Infected,
            };
        };
        let Some(killers) = &verdicts[mutant] else { return State::Unconfirmed };
        killers
            .iter()
            .map(|&(_, ending)| ending)
            .min()
            .map_or(State::Survived, super::verdict::state_of)
    }

    fn describe_code(&self, sites: &Per<RequirementId, SiteId>, companion: &mut Companion) {
        let subject = self.subject;
        let (mut numbers, mut functions) = (FxHashMap::default(), Vec::new());
        let mut number_of = |unit: usize| {
            *numbers.entry(unit).or_insert_with(|| {
                let unit = &subject.units[unit];
                let Outline { name, fingerprint, .. } = unit.outline.clone();
                functions.push(Function {
                    file: subject.files[unit.file].name.clone(),
                    name,
                    fingerprint,
                });
                functions.len() - 1
            })
        };
        let (positions, mut uses) = (subject.positions(), FxHashMap::<String, u32>::default());
        let of_site = |&id: &SiteId| {
            let site = &subject.sites[id];
            (id, site.kind.clone(), site.change.clone(), positions[id])
        };
        let of_path =
            |path: &Path| (path.entry, PATH.into(), format!("branches {}", path.branches), 0);
        for (id, kind, change, position) in
            sites.iter().map(of_site).chain(self.paths.1.iter().map(of_path))
        {
            let (site, file) = (&subject.sites[id], &subject.file_of(id).name);
            let (line, column) = (site.line, site.column);
            let mut label = format!("{file}:{line}:{column} {kind}: {change}");
            let count = uses.entry(label.clone()).and_modify(|count| *count += 1).or_insert(1);
            label.extend((*count > 1).then(|| format!(" #{count}")));
            companion.columns.push(Column {
                label,
                function: number_of(site.unit),
                line,
                position,
                kind,
                change,
            });
        }
        let mut reach = BTreeMap::<usize, BTreeSet<usize>>::new();
        for (test, record) in self.records.tests.entries() {
            for site in record.reached().map(|site| &subject.sites[site]) {
                if site.role == ProbeRole::LeftOut {
                    reach.entry(site.unit).or_default().insert(test.index());
                }
            }
        }
        let left_out =
            |(unit, tests)| LeftOut { function: number_of(unit), tests: Vec::from_iter(tests) };
        companion.left_out = reach.into_iter().map(left_out).collect();
        companion.functions = functions;
    }

    fn clock(&self) -> StoredClock {
        let rounded = |seconds: f64| (seconds * 1e6).round() / 1e6;
        let shared = self.records.shared.iter().filter(|shared| shared.seconds >= 1e-3);
        let shared = shared.map(|shared| StoredShared {
            seconds: rounded(shared.seconds),
            tests: shared.tests.iter().map(|test| test.index()).collect(),
        });
        StoredClock {
            fixed_seconds: rounded(self.records.fixed_seconds),
            processes: self.records.processes,
            shared: shared.collect(),
        }
    }
}
