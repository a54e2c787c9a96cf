//! Which modules may import which, and where names come from. A module that mentions the name of another is taken to import it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{CodeFile, Codebase, FileState, words};
use crate::import::collected::project::{Kind, Outline};

/// With these, a module can import any other.
const DYNAMIC: [&str; 7] = [
    "__import__",
    ".import_module",
    ".walk_packages",
    ".iter_modules",
    ".spec_from_file_location",
    ".run_module",
    ".entry_points",
];

pub struct Imports<'a> {
    /// For each file, those that import it directly.
    importers: Vec<FxHashSet<usize>>,
    dynamic_importers: FxHashSet<usize>,
    /// For each file, its own name and those that imports give it.
    names: Vec<Vec<&'a str>>,
    /// The units that give a module each name.
    globals: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Imports<'a> {
    pub fn of(code: &'a Codebase<'a>) -> Self {
        let mut by_stem = FxHashMap::<&str, Vec<usize>>::default();
        code.files
            .iter()
            .zip(0..)
            .for_each(|(file, at)| by_stem.entry(file.stem()).or_default().push(at));
        let mut names: Vec<Vec<&str>> = code.files.iter().map(|file| vec![file.stem()]).collect();
        for Outline { kind, uses, defines, .. } in code.units.iter().map(|unit| unit.outline) {
            // As in `from . import settings as config`.
            if *kind == Kind::Import
                && defines != "*"
                && words(uses).all(|it| it.get(1..) != Some(defines))
            {
                let named = words(uses).filter_map(|it| by_stem.get(it.get(1..)?)).flatten();
                named.for_each(|&file| names[file].push(defines));
            }
        }
        for (file, names) in names.iter_mut().enumerate() {
            names[1..].sort_unstable();
            names.dedup();
            names[1..].iter().for_each(|&alias| by_stem.entry(alias).or_default().push(file));
        }
        let mut importers = vec![FxHashSet::default(); code.files.len()];
        let mut dynamic_importers = FxHashSet::default();
        for unit in &code.units {
            let importer = &code.files[unit.file];
            for name in unit.outlines().flat_map(|it| words(&it.uses).chain(words(&it.body_uses))) {
                dynamic_importers.extend(DYNAMIC.contains(&name).then_some(unit.file));
                let named = name.strip_prefix(['.', '/']).and_then(|stem| by_stem.get(stem));
                for &file in named
                    .into_iter()
                    .flatten()
                    .filter(|&&it| !importer.is_source || !code.files[it].is_for_tests)
                {
                    importers[file].insert(unit.file);
                }
            }
        }
        // Python loads a module's packages first, and pytest each `conftest.py` above a test.
        for (outer, importers) in code.files.iter().zip(&mut importers) {
            if outer.is_package() || outer.is_conftest() {
                let inner = code
                    .files
                    .iter()
                    .zip(0..)
                    .filter(|(it, _)| it.path.starts_with(outer.folder()));
                let loads = |it: &CodeFile<'_>| {
                    outer.is_package() || it.is_for_tests || !it.tests.is_empty()
                };
                importers.extend(inner.filter(|(it, _)| loads(it)).map(|(_, at)| at));
            }
        }
        let mut globals = FxHashMap::<&str, Vec<usize>>::default();
        let is_global =
            |&at: &usize| code.around(at).all(|it| code.units[it].outline.kind == Kind::Statement);
        for at in (0..code.units.len()).filter(is_global) {
            words(&code.units[at].outline.defines)
                .for_each(|name| globals.entry(name).or_default().push(at));
        }
        Self { importers, dynamic_importers, names, globals }
    }

    pub fn names_of(&self, file: usize) -> impl Iterator<Item = &'a str> {
        self.names[file].iter().copied()
    }

    /// The units that may have made what a file knows by this name.
    pub fn definitions(&self, code: &Codebase<'_>, file: usize, name: &str) -> Vec<usize> {
        let (bare, all) = (name.trim_start_matches('.'), |name: &str| {
            self.globals.get(name).into_iter().flatten().copied()
        });
        let is_made = |&at: &usize| code.units[at].outline.kind != Kind::Import;
        let is_here = |&at: &usize| code.units[at].file == file;
        let (mut made, imports): (Vec<usize>, Vec<usize>) =
            all(name).filter(is_here).partition(is_made);
        if made.is_empty() {
            // An import may have renamed it, and may have got it through other modules.
            let originals = imports.iter().flat_map(|&at| words(&code.units[at].outline.uses));
            let names = originals.filter_map(|it| it.strip_prefix('.')).chain([bare]);
            let is_offered = |&at: &usize| {
                !code.files[code.units[at].file].is_for_tests
                    || self.can_name(file, code.units[at].file)
            };
            made.extend(names.flat_map(all).filter(is_made).filter(is_offered));
        }
        made
    }

    /// The project's functions that a unit may call as it loads, such as a decorator's, and those
    /// that these call in turn.
    pub fn callees(&self, code: &Codebase<'_>, unit: usize) -> Vec<usize> {
        let (mut open, mut seen, mut callees) =
            (vec![(unit, true)], FxHashSet::default(), Vec::new());
        while let Some((at, is_head)) = open.pop() {
            let current = &code.units[at];
            let names = current
                .outlines()
                .flat_map(|it| words(if is_head { &it.uses } else { &it.body_uses }));
            let named = names.flat_map(|name| self.definitions(code, current.file, name));
            for target in named.filter(|&it| seen.insert(it)) {
                let is_class = code.units[target].outline.kind == Kind::Class;
                // A class has its bases and its metaclass do their part.
                open.extend(is_class.then_some((target, true)));
                let functions = code
                    .functions_in(target)
                    .chain(code.units[target].is_function().then_some(target));
                let may_run = |&it: &usize| code.units[it].ran_on_import() || is_head && !is_class;
                for function in functions.filter(may_run) {
                    callees.push(function);
                    open.push((function, false));
                }
            }
        }
        callees
    }

    /// Whether a unit that mentions one of a file's names may mean that one.
    pub fn may_take_from(&self, code: &Codebase<'_>, unit: usize, file: usize) -> bool {
        let unit = &code.units[unit];
        let mut modules =
            words(&unit.outline.uses).filter_map(|it| it.strip_prefix('/')).peekable();
        let is_elsewhere = unit.outline.kind == Kind::Import
            && modules.peek().is_some()
            && modules.all(|it| it != code.files[file].stem());
        !is_elsewhere && self.can_name(unit.file, file)
    }

    /// Whether `user` can have `file` under some name.
    fn can_name(&self, user: usize, file: usize) -> bool {
        user == file
            || self.importers[file].contains(&user)
            || self.dynamic_importers.contains(&user)
    }

    /// For each file, whether it loads one of these, or is one.
    pub fn loaders(
        &self,
        code: &Codebase<'_>,
        files: impl IntoIterator<Item = usize>,
    ) -> Vec<bool> {
        let (mut is_loader, mut open) = (vec![false; code.files.len()], Vec::from_iter(files));
        while let Some(at) = open.pop() {
            if std::mem::replace(&mut is_loader[at], true) {
                continue;
            }
            let file = &code.files[at];
            open.extend(&self.importers[at]);
            if !file.is_for_tests
                && !file.is_conftest()
                && !file.is_package()
                && file.state != FileState::New
            {
                open.extend(&self.dynamic_importers);
                let has_run = |&it: &usize| {
                    code.units[it].ran_on_import() || code.units[it].tests().next().is_some()
                };
                // It was loaded, though nothing imports it: as a plugin of pytest, say.
                if self.importers[at].iter().all(|&it| it == at)
                    && (!file.is_source || file.units.iter().any(has_run))
                {
                    return vec![true; code.files.len()];
                }
            }
        }
        is_loader
    }

    /// The tests that may run with this file loaded.
    pub fn tests_loading(&self, code: &Codebase<'_>, file: usize) -> Vec<usize> {
        let loaders = code.files.iter().zip(self.loaders(code, [file])).filter(|&(_, it)| it);
        let mut tests: Vec<usize> =
            loaders.flat_map(|(file, _)| file.tests.iter().copied()).collect();
        tests.extend(code.files[file].units.iter().flat_map(|&unit| code.units[unit].tests()));
        let imported = &code.files[file];
        tests.extend(
            code.unread
                .iter()
                .filter(|_| !imported.is_for_tests && imported.state != FileState::New),
        );
        tests
    }
}
