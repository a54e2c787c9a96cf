//! What each kind of change to JavaScript affects.
//!
//! Each test file loads its modules anew, and the run has shown which modules and functions that took.
//! What a declaration makes is followed by name. Whatever else runs on loading can affect every test of
//! the files that load it.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::bindings::{Bindings, Name};
use super::stored::StoredResults;
use super::{declarations, load_order};
use crate::export::runner::node_id;
use crate::impact::Snapshot;
use crate::impact::code::{FileState, words};
use crate::impact::diff::UnitChange;
use crate::impact::need::Share;
use crate::impact::spread::{Propagation, Taint};
use crate::import::collected::project::{Kind, Probes};

struct Follower<'s, 'a> {
    spread: &'s mut Propagation<'a>,
    bindings: Bindings<'a>,
    stored: StoredResults<'a>,
    names: FxHashSet<Name>,
    /// The test files that run whole, since the code of some of their tests has changed.
    disturbed: FxHashSet<&'a str>,
}

pub(in crate::impact) fn seed(snapshot: &Snapshot, spread: &mut Propagation<'_>) {
    let code = spread.code;
    let (bindings, stored) = (Bindings::of(code), StoredResults::of(code));
    let (names, disturbed) = Default::default();
    let mut follower = Follower { spread, bindings, stored, names, disturbed };
    for (at, file) in code.files.iter().enumerate() {
        follower.spread.cause = match file.state {
            FileState::Broken => format!("{} does not parse", file.path),
            FileState::Edited if load_order::has_changed(code, &follower.bindings, at) => {
                format!("{} loads other modules, or loads them in another order", file.path)
            }
            _ => continue,
        };
        follower.reload(code.loaders(at));
    }
    for data in &snapshot.project.data {
        if snapshot.now.digests.get(&data.path) != Some(&data.digest) {
            follower.spread.cause = format!("{} changed", data.path);
            let tests = data.tests.iter().collect();
            follower.stored.follow(None, &tests, &follower.bindings, follower.spread);
        }
    }
    // A unit is followed only once, and a change to the tests goes further than one to the source.
    for is_of_tests in [true, false] {
        for (at, unit) in code.units.iter().enumerate() {
            let file = &code.files[unit.file];
            let is_due = is_of_tests == (unit.outline.is_for_tests || !file.is_source);
            if let Some(change) = unit.change.filter(|_| is_due && file.state != FileState::New) {
                follower.spread.cause = code.cause(at, change);
                match is_of_tests {
                    true => follower.change_of_tests(at, change),
                    false => follower.change(at, change),
                }
            }
        }
    }
}

impl Follower<'_, '_> {
    /// A test can leave a mock, a timer or any other state to the others of its file, or begin to rely on
    /// what they leave. No name or hit shows that, so they all run.
    fn change_of_tests(&mut self, at: usize, change: UnitChange) {
        let (code, unit) = (self.spread.code, &self.spread.code.units[at]);
        let earlier_needs = self.spread.needs.len();
        self.change(at, change);
        let needs = self.spread.needs[earlier_needs..].iter().filter(|it| it.share > Share::One);
        let mut tests = Vec::from_iter(needs.flat_map(|it| &it.tests).copied());
        if code.files[unit.file].is_for_tests || unit.outline.is_for_tests {
            tests
                .extend(code.files[unit.file].tests.iter().copied().chain(code.loaders(unit.file)));
        }
        let file_of = |test: usize| node_id::file(&code.tests[test]);
        tests.retain(|&test| self.disturbed.insert(file_of(test)));
        if !tests.is_empty() {
            let files = FxHashSet::from_iter(tests.iter().map(|&test| file_of(test)));
            let neighbours = (0..code.tests.len()).filter(|&test| files.contains(file_of(test)));
            // Without isolation, the tests of other files count among a test file's loaders.
            let sharing = code.files_of(tests).flat_map(|file| code.loaders(file));
            let link = "may share state with a test that this affects";
            self.spread.need(link.into(), neighbours.chain(sharing), Share::All);
        }
    }

    fn change(&mut self, at: usize, change: UnitChange) {
        let (code, unit) = (self.spread.code, &self.spread.code.units[at]);
        let file = &code.files[unit.file];
        if file.is_for_tests {
            self.spread.loaded.insert(unit.file);
        }
        // With no entry of its own, even a function can only be followed by what holds it.
        if unit.is_function()
            && change == UnitChange::Body
            && unit.probes() == Probes::Hits
            && !unit.is_opaque()
        {
            self.spread.ways_through(at);
            return self.aftermath(at);
        }
        if !unit.is_function() && !file.is_for_tests {
            self.spread.need(format!("loads {}", file.path), code.loaders(unit.file), Share::One);
        }
        self.affect(at);
    }

    /// The unit may now do or make anything, and so may all that names it.
    fn affect(&mut self, first: usize) {
        let (code, mut open) = (self.spread.code, vec![first]);
        while let Some(at) = open.pop() {
            let unit = &code.units[at];
            if self.spread.seen.insert(Taint::Behaviour(at), Share::All).is_some() {
                continue;
            }
            let within = code.functions_in(at).filter(|_| unit.outline.kind == Kind::Class);
            let tests = unit.tests().chain(within.flat_map(|it| code.units[it].tests()));
            self.spread.need(format!("reaches {}", code.label(at)), tests, Share::All);
            if unit.is_opaque() && (!unit.is_function() || unit.change.is_some()) {
                self.reload(code.loaders(unit.file));
            }
            // A list of dropped tests would take a new case for the one whose title it has.
            let link = "may share its title with a new one";
            self.spread.need(link.into(), declarations::namesakes(code, unit), Share::All);
            if unit.is_function() {
                self.aftermath(at);
            } else if unit.outline.is_for_tests {
                // Its table may have more cases now.
                self.spread.loaded.extend(code.files_of(code.loaders(unit.file)));
            }
            // Whoever calls a function reaches it, so only a new binding of its name has to be followed.
            if !unit.is_function() || unit.change.is_some_and(|it| it != UnitChange::Body) {
                let defined = unit.outlines().flat_map(|it| words(&it.defines));
                open.extend(self.users(defined.map(|name| (unit.file, name.to_owned())).collect()));
            }
        }
    }

    fn users(&mut self, mut names: Vec<Name>) -> Vec<usize> {
        let mut users = Vec::new();
        while let Some(name) = names.pop() {
            if self.names.insert(name.clone()) {
                let (units, further) = self.bindings.users(&name);
                users.extend(units);
                names.extend(further);
            }
        }
        users
    }

    /// The files of these tests may load differently.
    fn reload(&mut self, tests: BTreeSet<usize>) {
        self.spread.loaded.extend(self.spread.code.files_of(tests.iter().copied()));
        self.spread.need_wide(tests, Share::All);
    }

    /// Follows what a function has left behind.
    fn aftermath(&mut self, at: usize) {
        let unit = &self.spread.code.units[at];
        self.reload(unit.old.iter().flat_map(|it| it.loaded_by.iter()).collect());
        self.stored.follow(Some(at), &unit.tests().collect(), &self.bindings, self.spread);
    }
}
