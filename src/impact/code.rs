//! The project's modules, with each unit as it was and as it is.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Snapshot;
use super::diff::{self, UnitChange};
use crate::import::collected::project::{self, Kind, Language, Outline, Probes};
use crate::policy::glob;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileState {
    Same,
    Edited,
    /// It does not parse.
    Broken,
    New,
    Gone,
}

pub struct CodeFile<'a> {
    pub path: &'a str,
    pub state: FileState,
    pub is_source: bool,
    pub is_for_tests: bool,
    pub units: Vec<usize>,
    /// Those whose names start with it.
    pub tests: Vec<usize>,
}

pub struct CodeUnit<'a> {
    pub file: usize,
    pub parent: Option<usize>,
    /// As it is, unless it is gone.
    pub outline: &'a Outline,
    pub old: Option<&'a project::Unit>,
    pub change: Option<UnitChange>,
    /// The functions that it ran as its module loaded.
    pub ran: Vec<usize>,
}

/// Files and units that were collected keep their positions.
pub struct Codebase<'a> {
    pub files: Vec<CodeFile<'a>>,
    pub units: Vec<CodeUnit<'a>>,
    pub tests: &'a [String],
    /// The tests whose own code was not outlined, such as doctests. They may use any name.
    pub unread: Vec<usize>,
    pub language: Language,
    /// The file of each test, if it has an outline.
    homes: Vec<Option<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnitPart {
    /// What runs where the unit stands.
    Head,
    Body,
}

/// For each name, the units that use it.
pub type Users<'a> = FxHashMap<&'a str, Vec<(usize, UnitPart)>>;

impl<'a> Codebase<'a> {
    pub fn of(snapshot: &'a Snapshot) -> Self {
        let Snapshot { project, now, tests } = snapshot;
        let mut code = Self {
            files: Vec::new(),
            units: Vec::new(),
            tests,
            unread: Vec::new(),
            language: project.language(),
            homes: vec![None; tests.len()],
        };
        let known: FxHashSet<&str> = project.files.iter().map(|file| &*file.path).collect();
        let new = now.outlines.keys().filter(|path| !known.contains(path.as_str()));
        let patterns =
            Vec::from_iter(project.test_files.iter().filter_map(|it| glob::matcher(it, false)));
        let old = project.files.iter().map(|file| (&file.path, Some(file.is_source)));
        for (path, is_source) in old.chain(new.map(|path| (path, None))) {
            let state = match (now.outlines.get(path), is_source) {
                (Some(None), _) => FileState::Broken,
                (Some(_), None) => FileState::New,
                (Some(_), _) => FileState::Edited,
                (None, _) if now.digests.get(path).is_some_and(Option::is_some) => FileState::Same,
                (None, _) => FileState::Gone,
            };
            let name = path.rsplit('/').next().unwrap_or_default();
            let is_for_tests = patterns.iter().any(|it| it.is_match(name) || it.is_match(path));
            let (is_source, units, tests) = (is_source == Some(true), Vec::new(), Vec::new());
            code.files.push(CodeFile { path, state, is_source, is_for_tests, units, tests });
        }
        for (at, unit) in project.units.iter().enumerate() {
            let units_of_file = &mut code.files[unit.file].units;
            let parent = unit.outline.parent.map(|position| units_of_file[position]);
            units_of_file.push(at);
            code.units.push(CodeUnit {
                file: unit.file,
                parent,
                outline: &unit.outline,
                old: Some(unit),
                change: None,
                ran: Vec::new(),
            });
        }
        for (at, unit) in project.units.iter().enumerate() {
            unit.ran_in.iter().for_each(|&statement| code.units[statement].ran.push(at));
        }
        for file in 0..code.files.len() {
            match (now.outlines.get(code.files[file].path), code.files[file].state) {
                (Some(Some(outlines)), _) => code.update(file, outlines),
                (_, FileState::Gone) => code.update(file, &[]),
                _ => {}
            }
        }
        code.place_tests(snapshot);
        code
    }

    fn update(&mut self, file: usize, new: &'a [Outline]) {
        let old = self.files[file].units.clone();
        let were = Vec::from_iter(old.iter().map(|&at| self.units[at].outline));
        let pairs = diff::pair(&were, new, self.language != Language::Rust);
        old.iter().for_each(|&at| self.units[at].change = Some(UnitChange::Removed));
        let mut placed = Vec::new();
        for (outline, pair) in new.iter().zip(pairs) {
            let parent = outline.parent.and_then(|position| placed.get(position).copied());
            placed.push(pair.map_or(self.units.len(), |(was, _)| old[was]));
            match pair {
                Some((was, change)) => {
                    let unit = &mut self.units[old[was]];
                    (unit.outline, unit.change) = (outline, change);
                }
                None => {
                    self.files[file].units.push(self.units.len());
                    self.units.push(CodeUnit {
                        file,
                        parent,
                        outline,
                        old: None,
                        change: Some(UnitChange::Added),
                        ran: Vec::new(),
                    });
                }
            }
        }
    }

    fn place_tests(&mut self, snapshot: &Snapshot) {
        let by_path: FxHashMap<&str, usize> =
            self.files.iter().map(|file| file.path).zip(0..).collect();
        let mut is_read = vec![false; self.tests.len()];
        for unit in &self.units {
            let is_own = |&test: &usize| match self.language == Language::Rust {
                true => unit.outline.is_rust_test(&self.tests[test]),
                false => {
                    !self.files[unit.file].is_source
                        && function_of(&self.tests[test]).rsplit("::").next()
                            == Some(unit.outline.own_name())
                }
            };
            unit.tests().filter(is_own).for_each(|test| is_read[test] = true);
        }
        self.unread = (0..self.tests.len()).filter(|&test| !is_read[test]).collect();
        for (test, name) in self.tests.iter().enumerate() {
            if let Some(&file) = by_path.get(&*snapshot.file_of(name)) {
                self.files[file].tests.push(test);
                self.homes[test] = Some(file);
            }
        }
        self.files
            .iter_mut()
            .for_each(|it| it.is_for_tests |= !it.is_source && !it.tests.is_empty());
    }

    /// A use that came or went with a change is left to the tests of that change.
    pub fn users(&self) -> Users<'a> {
        let mut users = Users::default();
        for (at, unit) in self.units.iter().enumerate() {
            let Some(old) = unit.old else { continue };
            let (was, is) = (&old.outline.body_uses, &unit.outline.body_uses);
            let is_still_used = |name: &&str| was == is || words(is).any(|it| it == *name);
            let body = words(was)
                .filter(is_still_used)
                .filter(|_| unit.change != Some(UnitChange::Removed));
            let head = words(&old.outline.uses).map(|name| (name, UnitPart::Head));
            for (name, part) in head.chain(body.map(|name| (name, UnitPart::Body))) {
                users.entry(name).or_default().push((at, part));
            }
        }
        users
    }

    /// In JavaScript, the tests for which the module was loaded. Its first unit stands for it.
    pub fn loaders(&self, file: usize) -> BTreeSet<usize> {
        let module = self.files[file].units.first().and_then(|&at| self.units[at].old);
        module
            .iter()
            .flat_map(|it| it.reach.iter().chain([&it.loaded_by]))
            .flat_map(|it| it.iter())
            .collect()
    }

    pub fn files_of(&self, tests: impl IntoIterator<Item = usize>) -> impl Iterator<Item = usize> {
        tests.into_iter().filter_map(|test| self.homes[test])
    }

    /// From the nearest outwards.
    pub fn around(&self, unit: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.units[unit].parent, |&at| self.units[at].parent)
    }

    pub fn nearest(&self, unit: usize, kind: Kind) -> Option<usize> {
        self.around(unit).find(|&at| self.units[at].outline.kind == kind)
    }

    /// The functions in it, however deep.
    pub fn functions_in(&self, outer: usize) -> impl Iterator<Item = usize> {
        let units = self.files[self.units[outer].file].units.iter().copied();
        units.filter(move |&at| {
            self.units[at].is_function() && self.around(at).any(|it| it == outer)
        })
    }

    /// The tests that are this function or class of the file, or lie in it.
    pub fn tests_named(&self, file: usize, name: &str) -> Vec<usize> {
        let is_within = |&test: &usize| {
            let rest = function_of(&self.tests[test]).strip_prefix(name);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
        };
        self.files[file].tests.iter().copied().filter(is_within).collect()
    }

    /// A clause on how the unit has changed.
    pub fn cause(&self, unit: usize, change: UnitChange) -> String {
        let label = self.label(unit);
        match (change, self.units[unit].outline.kind) {
            (UnitChange::Added | UnitChange::Removed, Kind::Import | Kind::Statement) => {
                format!("{label} changed")
            }
            (UnitChange::Added, _) => format!("{label} is new"),
            (UnitChange::Removed, _) => format!("{label} is gone"),
            (UnitChange::Header, _) => format!("the definition of {label} changed"),
            (UnitChange::Body, _) => format!("the body of {label} changed"),
            (UnitChange::Doc, _) => format!("the docstring of {label} changed"),
            (UnitChange::Rank, _) => format!("{label} has moved"),
        }
    }

    pub fn label(&self, unit: usize) -> String {
        let CodeUnit { file, outline, parent, .. } = &self.units[unit];
        let path = self.files[*file].path;
        let separator = if self.language == Language::Rust { "::" } else { "." };
        let scope =
            if parent.is_some() { format!("{}{separator}", outline.name) } else { String::new() };
        match (outline.kind, words(&outline.defines).next()) {
            (Kind::Function | Kind::Class, _) => format!("{path}::{}", outline.name),
            (_, Some(">=" | ">*")) => format!("the exports of {path}"),
            (_, Some(name)) => format!("{path}::{scope}{}", name.trim_start_matches('>')),
            (_, None) => format!("a statement of {path}"),
        }
    }
}

impl CodeUnit<'_> {
    pub fn is_function(&self) -> bool {
        self.outline.kind == Kind::Function
    }

    pub fn tests(&self) -> impl Iterator<Item = usize> {
        self.old.iter().flat_map(|old| &old.reach).flat_map(|tests| tests.iter())
    }

    pub fn ran_on_import(&self) -> bool {
        self.old.is_some_and(|old| old.ran_before_tests || !old.ran_in.is_empty())
    }

    pub fn probes(&self) -> Probes {
        self.old.map_or(Probes::None, |old| old.probes)
    }

    /// As it is, and as it was.
    pub fn outlines(&self) -> impl Iterator<Item = &Outline> {
        [self.outline]
            .into_iter()
            .chain(self.old.filter(|_| self.change.is_some()).map(|it| &it.outline))
    }

    pub fn is_opaque(&self) -> bool {
        self.outlines().any(|outline| outline.is_opaque)
    }
}

impl CodeFile<'_> {
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// With its last slash.
    pub fn folder(&self) -> &str {
        self.path.strip_suffix(self.name()).unwrap_or_default()
    }

    pub fn is_package(&self) -> bool {
        self.name() == "__init__.py"
    }

    pub fn is_conftest(&self) -> bool {
        self.name() == "conftest.py"
    }

    /// The last part of its import name.
    pub fn stem(&self) -> &str {
        let module = self.path.strip_suffix("/__init__.py").or(self.path.strip_suffix(".py"));
        module.and_then(|it| it.rsplit('/').next()).unwrap_or_default()
    }
}

pub fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split_ascii_whitespace()
}

/// A test's name without its file and its parameters.
pub fn function_of(test: &str) -> &str {
    let (_, rest) = test.split_once("::").unwrap_or_default();
    rest.split('[').next().unwrap_or_default()
}
