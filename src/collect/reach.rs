//! Which tests reach each unit, and how they differ there.

use std::collections::{BTreeMap, BTreeSet};

use super::records::Records;
use super::subject::{ProbeRole, Subject};
use super::verdict::Verdicts;
use crate::bits::{Id, Per, SiteId, TestId};
use crate::import::collected::project::{Probes, Unit};
use crate::import::collected::{BRANCH, ENTER, Runs};

/// A function's paths are requirements up to this number. Without a bound, every case of a
/// table-driven test would stay.
const MOST_PATHS: usize = 24;

/// For each unit, the tests that have each set of its sites.
type Sets = Vec<BTreeMap<Vec<SiteId>, Vec<TestId>>>;

/// One set of a function's branches, which some tests take and no more.
pub struct Path {
    /// The function's first branch.
    pub entry: SiteId,
    /// By their positions in the function, from 1.
    pub branches: Runs,
    pub tests: Vec<TestId>,
}

pub fn paths(subject: &Subject, records: &Records) -> Vec<Path> {
    let is_branch = |site: &SiteId| subject.sites[*site].role == ProbeRole::Branch;
    let mut branches = vec![Vec::new(); subject.units.len()];
    for (id, site) in subject.sites.entries().filter(|(id, _)| is_branch(id)) {
        branches[site.unit].push(id);
    }
    let passed = records.tests.entries().filter(|(_, record)| record.has_passed());
    let taken =
        passed.map(|(test, it)| (test, it.hits.iter().copied().filter(is_branch).collect()));
    let mut paths = Vec::new();
    for (sets, branches) in sets(subject, taken).into_iter().zip(branches) {
        let mut sets = Vec::from_iter(sets);
        // Otherwise, entering the function says as much.
        if branches.len() > 1 {
            // A short path is about one thing. No other test has a say in this order, so a
            // reduced suite that is measured again has the same paths.
            sets.sort_by_key(|(set, _)| set.len());
            paths.extend(sets.into_iter().take(MOST_PATHS).map(|(set, tests)| Path {
                entry: branches[0],
                branches:
                    set.iter().map(|site| branches.partition_point(|it| it <= site)).collect(),
                tests,
            }));
        }
    }
    paths
}

pub fn units(subject: &Subject, records: &Records, verdicts: Option<&Verdicts>) -> Vec<Unit> {
    let mut hits: Per<TestId, Vec<SiteId>> =
        records.tests.iter().map(|record| record.reached().collect()).collect();
    // A killer differs from a test that only infects the mutant, so it has that site twice.
    for (site, killers) in verdicts.iter().flat_map(|verdicts| verdicts.entries()) {
        if let Some(killers) = killers {
            killers.iter().for_each(|&(test, _)| hits[test].push(site));
        }
    }
    let sets = sets(subject, hits.entries().map(|(test, sites)| (test, sites.clone())));
    let unit = |(unit, sets): (&super::subject::SubjectUnit, BTreeMap<_, Vec<TestId>>)| Unit {
        file: unit.file,
        outline: unit.outline.clone(),
        reach: sets.values().map(|tests| tests.iter().map(|test| test.index()).collect()).collect(),
        ran_in: Default::default(),
        ran_before_tests: false,
        loaded_by: Runs::default(),
        probes: Probes::Hits,
    };
    let mut units: Vec<Unit> = subject.units.iter().zip(sets).map(unit).collect();
    let mut has_sites = vec![false; units.len()];
    for site in subject.sites.iter() {
        let unit = &mut units[site.unit];
        has_sites[site.unit] = true;
        if site.kind == BRANCH && site.role != ProbeRole::Branch {
            unit.probes = Probes::Reach;
        }
    }
    for (unit, _) in units.iter_mut().zip(has_sites).filter(|&(_, has_sites)| !has_sites) {
        unit.probes = Probes::None;
    }
    for (statements, sites) in &records.loads {
        // A default argument is part of its function, and runs without a call.
        let entries = sites
            .iter()
            .map(|&site| &subject.sites[site])
            .filter(|it| it.change.starts_with(ENTER));
        for at in entries.map(|site| site.unit) {
            units[at].ran_in.extend(statements);
            units[at].ran_before_tests |= statements.is_empty();
        }
    }
    let mut loaders = vec![BTreeSet::new(); units.len()];
    for file in &records.test_files {
        for at in BTreeSet::from_iter(file.relied_on.iter().map(|&site| subject.sites[site].unit)) {
            loaders[at].extend(file.tests.iter().map(|test| test.index()));
        }
    }
    units
        .iter_mut()
        .zip(loaders)
        .for_each(|(unit, tests)| unit.loaded_by = tests.into_iter().collect());
    units
}

fn sets(subject: &Subject, hits: impl Iterator<Item = (TestId, Vec<SiteId>)>) -> Sets {
    let mut sets: Sets = vec![BTreeMap::new(); subject.units.len()];
    let unit = |site: &SiteId| subject.sites[*site].unit;
    for (test, mut sites) in hits {
        sites.sort_unstable_by_key(|site| (unit(site), *site));
        for of_unit in sites.chunk_by(|a, b| unit(a) == unit(b)) {
            sets[unit(&of_unit[0])].entry(of_unit.to_vec()).or_default().push(test);
        }
    }
    sets
}
