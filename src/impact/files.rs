//! Which test files may now hold other tests than the matrix knows, and which cannot.

use std::collections::{BTreeMap, BTreeSet};

use flate2::Crc;
use serde::Serialize;

use super::code::{Codebase, FileState, words};
use super::diff::UnitChange;
use super::need::Share;
use super::spread::{Propagation, Taint};
use super::{Snapshot, node};
use crate::import::collected::project::{Kind, Language};
use crate::javascript::sources::is_named_as_test;
use crate::matrix::Watched;

/// By these, a file can have other tests in another run of the same code.
const VARYING: [&str; 5] = [".environ", ".getenv", ".getoption", ".option", ".argv"];

/// Files and tests go by the names that pytest has for them.
#[derive(Default)]
pub struct Files {
    /// The tests that were measured, and whose code is gone.
    pub gone: BTreeSet<String>,
    /// The functions that look like tests, and are new.
    pub new: Vec<String>,
    /// The files that may have gained or lost tests.
    pub unsettled: Vec<String>,
    /// Those that cannot, with their tests.
    settled: BTreeMap<String, Vec<String>>,
    root: String,
    digests: BTreeMap<String, Option<String>>,
}

/// What a list of dropped tests was made for. `python/suitecut/skipping.py` reads it.
#[derive(Serialize)]
pub struct Note<'a> {
    format_version: u32,
    /// The CRC-32 of its sorted names, since another list may take its place.
    list: u32,
    /// From pytest's rootdir.
    root: &'a str,
    /// Those that need not be collected.
    idle_files: Vec<&'a str>,
    digests: &'a BTreeMap<String, Option<String>>,
}

impl Files {
    pub(super) fn of(snapshot: &Snapshot, spread: &Propagation<'_>) -> Self {
        let code = spread.code;
        match code.language {
            Language::Rust => return Self::of_rust(code),
            Language::JavaScript => return Self::of_javascript(snapshot, spread),
            Language::Python => {}
        }
        let depth = snapshot.project.tests_folder.split_terminator('/').count();
        let mut files = Self {
            root: "../".repeat(depth),
            digests: snapshot.now.digests.clone(),
            ..Self::default()
        };
        let varying = (0..code.files.len()).filter(|&at| can_vary(code, at));
        let must_load = spread.imports.loaders(code, spread.loaded.iter().copied().chain(varying));
        let is_unsettled = spread.imports.loaders(code, reshaped(spread));
        for (at, file) in
            code.files.iter().enumerate().filter(|(_, it)| it.is_for_tests || !it.tests.is_empty())
        {
            let Some(name) = snapshot.name_of(file.path) else { continue };
            let tests =
                |tests: &[usize]| Vec::from_iter(tests.iter().map(|&it| code.tests[it].clone()));
            files.gone.extend(tests(&gone(code, at)));
            let is_new = |&&it: &&usize| code.units[it].old.is_none() && is_test(code, it);
            let new = file
                .units
                .iter()
                .filter(is_new)
                .map(|&it| code.units[it].outline.name.replace('.', "::"));
            files.new.extend(new.map(|test| format!("{name}::{test}")));
            let has_new_text = file.state != FileState::Same && !file.is_for_tests;
            if file.state != FileState::Gone
                && (file.is_for_tests && is_unsettled[at] || has_new_text)
            {
                files.unsettled.push(name.to_owned());
            }
            let is_whole = snapshot.project.files.get(at).is_some_and(|it| it.is_whole);
            if is_whole
                && file.is_for_tests
                && file.state == FileState::Same
                && !must_load[at]
                && !has_effects(spread, at)
            {
                files.settled.insert(name.to_owned(), tests(&file.tests));
            }
        }
        let is_gone =
            |test: &&String| snapshot.now.digests.get(&snapshot.file_of(test)) == Some(&None);
        files.gone.extend(code.unread.iter().map(|&it| &code.tests[it]).filter(is_gone).cloned());
        files
    }

    /// A test's name there has its binary and its module, which no file tells.
    fn of_rust(code: &Codebase<'_>) -> Self {
        let mut files = Self::default();
        for unit in code.units.iter().filter(|unit| unit.change == Some(UnitChange::Removed)) {
            let tests = unit.tests().map(|test| &code.tests[test]);
            files.gone.extend(tests.filter(|test| unit.outline.is_rust_test(test)).cloned());
        }
        let may_make_tests = |&at: &usize| {
            let unit = &code.units[at];
            unit.change.is_some_and(|it| it != UnitChange::Body)
                && (unit.outline.is_for_tests || !unit.is_function())
        };
        let unsettled = code
            .files
            .iter()
            .filter(|it| it.state == FileState::Broken || it.units.iter().any(may_make_tests));
        files.unsettled = unsettled.map(|file| file.path.to_owned()).collect();
        files
    }

    fn of_javascript(snapshot: &Snapshot, spread: &Propagation<'_>) -> Self {
        let (code, mut files) = (spread.code, Self::default());
        for (at, file) in code.files.iter().enumerate() {
            let gone = match file.state {
                FileState::Gone => file.tests.clone(),
                FileState::Edited => node::gone_tests(code, at),
                _ => Vec::new(),
            };
            files.gone.extend(gone.into_iter().map(|test| code.tests[test].clone()));
            let is_unsettled = match file.state {
                FileState::Gone => false,
                FileState::New => is_named_as_test(file.path),
                _ => spread.loaded.contains(&at) && !file.tests.is_empty(),
            };
            if is_unsettled {
                files.unsettled.push(file.path.to_owned());
                files.new.extend(node::new_tests(code, at));
            }
        }
        let data = BTreeSet::from_iter(snapshot.project.data.iter().map(|it| &*it.path));
        let followed =
            code.files.iter().filter(|it| it.state == FileState::Edited && !data.contains(it.path));
        files.digests = followed
            .map(|it| (it.path.to_owned(), snapshot.now.digests[it.path].clone()))
            .collect();
        files
    }

    /// An edit that no loading runs or uses cannot give a test file a new test.
    pub fn renew(&self, test_files: &mut BTreeMap<String, Vec<Watched>>) {
        self.unsettled.iter().for_each(|file| _ = test_files.remove(file));
        for watched in test_files.values_mut().flatten() {
            if let Some(digest) = self.digests.get(&watched.path) {
                watched.digest.clone_from(digest);
            }
        }
    }

    pub fn note<'a>(&'a self, dropped: &BTreeSet<&str>) -> Note<'a> {
        let idle = self
            .settled
            .iter()
            .filter(|(_, tests)| tests.iter().all(|it| dropped.contains(it.as_str())));
        let mut checksum = Crc::new();
        dropped.iter().for_each(|name| checksum.update(name.as_bytes()));
        Note {
            format_version: 1,
            list: checksum.sum(),
            root: &self.root,
            idle_files: idle.map(|(file, _)| file.as_str()).collect(),
            digests: &self.digests,
        }
    }
}

fn is_test(code: &Codebase<'_>, at: usize) -> bool {
    let unit = &code.units[at];
    let is_in_suite = |outer: usize| {
        let outer = &code.units[outer].outline;
        outer.kind == Kind::Class
            && (outer.own_name().starts_with("Test") || outer.uses.contains("TestCase"))
    };
    let is_named = unit.is_function() && unit.outline.own_name().starts_with("test");
    code.files[unit.file].is_for_tests && is_named && code.around(at).all(is_in_suite)
}

fn gone(code: &Codebase<'_>, file: usize) -> Vec<usize> {
    let units = || code.files[file].units.iter().map(|&it| &code.units[it]);
    let is_back = |name: &str| {
        units().any(|it| it.change != Some(UnitChange::Removed) && it.outline.name == name)
    };
    let removed =
        units().filter(|it| it.change == Some(UnitChange::Removed) && !is_back(&it.outline.name));
    let removed =
        removed.flat_map(|unit| code.tests_named(file, &unit.outline.name.replace('.', "::")));
    if code.files[file].state == FileState::Gone {
        code.files[file].tests.clone()
    } else {
        removed.collect()
    }
}

/// The files of tests and helpers in which something is defined differently that can make tests.
fn reshaped(spread: &Propagation<'_>) -> Vec<usize> {
    let code = spread.code;
    let tainted = spread.seen.iter().filter_map(|(taint, &share)| match *taint {
        Taint::Definition(at) => {
            let unit = &code.units[at];
            let makes_tests =
                unit.is_function() || share == Share::All && unit.outline.kind == Kind::Class;
            (makes_tests || unit.outline.defines.to_lowercase().contains("test"))
                .then_some(unit.file)
        }
        Taint::Module(file) => Some(file),
        _ => None,
    });
    let has_come_or_gone = |at: &usize| {
        matches!(code.units[*at].change, Some(UnitChange::Added | UnitChange::Removed))
            && code.units[*at].is_function()
            && code.nearest(*at, Kind::Function).is_none()
    };
    let edited = (0..code.units.len()).filter(has_come_or_gone).map(|at| code.units[at].file);
    let test_files = tainted.chain(edited).filter(|&file| !code.files[file].is_source);
    let is_total = spread.wide.iter().any(|&(_, tests)| tests == code.tests.len());
    test_files.chain((0..code.files.len()).filter(|_| is_total)).collect()
}

fn can_vary(code: &Codebase<'_>, file: usize) -> bool {
    let varies = |names: &str| words(names).any(|name| VARYING.contains(&name));
    !code.files[file].is_source
        && code.files[file].units.iter().map(|&it| &code.units[it]).any(|unit| {
            varies(&unit.outline.uses) || unit.ran_on_import() && varies(&unit.outline.body_uses)
        })
}

/// Whether the tests of other files may rely on what this one does as it loads.
fn has_effects(spread: &Propagation<'_>, file: usize) -> bool {
    let code = spread.code;
    let mut loaded =
        code.files[file].units.iter().filter(|&&it| code.nearest(it, Kind::Function).is_none());
    loaded.any(|&at| {
        let outline = code.units[at].outline;
        let is_foreign = |name: &str| {
            let homes = spread.imports.definitions(code, file, name);
            homes.iter().any(|&it| code.units[it].file != file)
                || homes.is_empty() && outline.kind == Kind::Statement
        };
        outline.kind == Kind::Statement && outline.is_opaque
            || words(&outline.writes).filter(|name| !name.starts_with('.')).any(is_foreign)
    })
}
