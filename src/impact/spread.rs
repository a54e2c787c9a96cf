//! Follows a change through the names that code mentions, to the tests that it can affect.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Code, Part, Users, words};
use super::imports::Imports;
use super::need::{Need, Share};
use crate::import::collected::project::{Kind, Probes};

/// Something that may now be different.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Taint<'a> {
    /// The value of a name of a module.
    Global(usize, &'a str),
    /// The value of an attribute of this name, on any object.
    Member(&'a str),
    /// What a unit makes where it stands, as its module loads.
    Definition(usize),
    /// What a function does.
    Behaviour(usize),
    /// What a function has left behind: its results on import, and what it stored.
    Aftermath(usize),
    /// Anything, wherever this file is loaded.
    Module(usize),
}

pub struct Spread<'a> {
    pub code: &'a Code<'a>,
    pub imports: &'a Imports<'a>,
    pub users: &'a Users<'a>,
    pub needs: Vec<Need>,
    /// The change that is being followed.
    pub cause: String,
    /// The causes that affect every test of some file, with how many tests that are.
    pub wide: Vec<(String, usize)>,
    pub seen: FxHashMap<Taint<'a>, Share>,
    open: Vec<(Taint<'a>, Share)>,
    loaded: FxHashSet<usize>,
}

impl<'a> Spread<'a> {
    pub fn new(code: &'a Code<'a>, imports: &'a Imports<'a>, users: &'a Users<'a>) -> Self {
        let (needs, cause, wide, seen, open, loaded) = Default::default();
        Self { code, imports, users, needs, cause, wide, seen, open, loaded }
    }

    pub fn taint(&mut self, taint: Taint<'a>, share: Share) {
        if self.seen.get(&taint) < Some(&share) {
            self.seen.insert(taint, share);
            self.open.push((taint, share));
        }
    }

    pub fn need(&mut self, link: String, tests: impl IntoIterator<Item = usize>, share: Share) {
        let mut tests = Vec::from_iter(tests);
        tests.sort_unstable();
        tests.dedup();
        if !tests.is_empty() {
            self.needs.push(Need { cause: self.cause.clone(), link, tests, share });
        }
    }

    /// For a change of which nothing says whom it affects among these tests.
    pub fn need_wide(&mut self, tests: impl IntoIterator<Item = usize>, share: Share) {
        let before = self.needs.len();
        self.need("could depend on that".into(), tests, share);
        let need = self.needs.get(before).filter(|_| share == Share::All);
        self.wide.extend(need.map(|need| (need.cause.clone(), need.tests.len())));
    }

    pub fn everything(&mut self, share: Share) {
        self.loaded.extend(0..self.code.files.len());
        self.need_wide(0..self.code.tests.len(), share);
    }

    /// The files that may now load differently.
    pub fn reloaded(&self) -> impl Iterator<Item = usize> {
        self.loaded.iter().copied()
    }

    pub fn settle(&mut self) {
        while let Some((taint, share)) = self.open.pop() {
            match taint {
                Taint::Global(file, name) => self.global(file, name, share),
                Taint::Member(name) => self.member(name, share),
                Taint::Definition(unit) => self.definition(unit, share),
                Taint::Behaviour(unit) => self.behaviour(unit, share),
                Taint::Aftermath(unit) => self.aftermath(unit, share),
                Taint::Module(file) => {
                    self.loaded.insert(file);
                    self.need_wide(self.imports.tests_loading(self.code, file), share);
                }
            }
        }
    }

    pub fn users_of(&self, name: &str) -> impl Iterator<Item = (usize, Part)> + use<'a> {
        self.users.get(name).into_iter().flatten().copied()
    }

    /// Those that use a name of a module: in it, through an import, or by taking the module whole.
    fn users_of_global(&self, file: usize, name: &str, prefix: &str) -> Vec<(usize, Part)> {
        let file_of = |unit: usize| self.code.units[unit].file;
        let own = self.users_of(&format!("{prefix}{name}")).chain(self.users_of("*"));
        let whole = self.users_of(&format!("*{}", self.code.files[file].stem()));
        let others = self.users_of(&format!("{prefix}.{name}")).chain(whole);
        let others = others.filter(|&(unit, _)| self.imports.can_name(file_of(unit), file));
        own.filter(|&(unit, _)| file_of(unit) == file).chain(others).collect()
    }

    fn global(&mut self, file: usize, name: &'a str, share: Share) {
        let code = self.code;
        let link = format!("uses {}::{name}", code.files[file].path);
        let is_star = |&(unit, _): &(usize, Part)| {
            words(&code.units[unit].outline.defines).any(|it| it == "*")
        };
        let (stars, users): (Vec<_>, Vec<_>) =
            self.users_of_global(file, name, "").into_iter().partition(is_star);
        for file in stars.into_iter().map(|(unit, _)| code.units[unit].file) {
            self.taint(
                if name == "__all__" { Taint::Module(file) } else { Taint::Global(file, name) },
                share,
            );
        }
        let hinted = self
            .users_of_global(file, name, ":")
            .into_iter()
            .filter(|&(_, part)| part == Part::Body);
        let hinted =
            hinted.filter(|_| share == Share::All).flat_map(|(unit, _)| code.units[unit].tests());
        self.need(format!("{link} in an annotation"), hinted, Share::Few);
        // A module's `__getattr__` answers for the names that it lacks.
        if name == "__getattr__" {
            self.taint(Taint::Module(file), share);
        }
        self.reach_users(link, users, code.tests_named(file, name), share);
    }

    fn member(&mut self, name: &'a str, share: Share) {
        // So common a name may be followed no further, unless every test counts.
        let users = self
            .users_of(&format!(".{name}"))
            .filter(|&(_, part)| share == Share::All || part == Part::Body);
        self.reach_users(format!("uses an attribute {name}"), users.collect(), Vec::new(), share);
    }

    fn reach_users(
        &mut self,
        link: String,
        users: Vec<(usize, Part)>,
        mut tests: Vec<usize>,
        share: Share,
    ) {
        for (unit, part) in users {
            match (part, self.code.units[unit].is_function(), share) {
                (Part::Head, ..) => self.taint(Taint::Definition(unit), share),
                // An annotation that nothing reads.
                (Part::Body, false, _) => {}
                (Part::Body, true, Share::All) => self.taint(Taint::Behaviour(unit), share),
                (Part::Body, true, _) => {
                    tests.extend(self.code.units[unit].tests());
                    self.taint(Taint::Aftermath(unit), share);
                }
            }
        }
        self.need(link, tests, share);
    }

    fn behaviour(&mut self, unit: usize, share: Share) {
        let code = self.code;
        self.need(format!("reaches {}", code.label(unit)), code.units[unit].tests(), share);
        if code.units[unit].probes() == Probes::None && code.units[unit].old.is_some() {
            self.bind(unit, share);
        }
        // A closure keeps what its maker gave it.
        if code.units[unit].ran_on_import() {
            code.functions_in(unit).for_each(|inner| self.taint(Taint::Behaviour(inner), share));
        }
        self.taint(Taint::Aftermath(unit), share);
    }

    fn aftermath(&mut self, at: usize, share: Share) {
        let (code, unit) = (self.code, &self.code.units[at]);
        if self.hook(at, share) {
            return;
        }
        let name = unit.outline.own_name();
        let class = code.nearest(at, Kind::Class);
        let mut callers = match class {
            Some(_) => self.users_of(&format!(".{name}")).collect(),
            None => self.users_of_global(unit.file, name, ""),
        };
        // A result that was stored in a module serves later tests, which never enter the function.
        let storing =
            callers.iter().filter(|&&(_, part)| part == Part::Body).map(|&(it, _)| it).chain([at]);
        for writer in
            storing.filter(|&it| code.units[it].tests().next().is_some()).collect::<Vec<_>>()
        {
            let globals =
                words(&code.units[writer].outline.body_writes).filter(|it| !it.starts_with('.'));
            globals.for_each(|name| _ = self.write(code.units[writer].file, name, share));
        }
        if !unit.ran_on_import() {
            return;
        }
        self.loaded.insert(unit.file);
        // Where no test enters it, only what it made can show a fault.
        let share = if unit.tests().next().is_none() { Share::All } else { share };
        words(&unit.outline.body_writes).for_each(|name| _ = self.write(unit.file, name, share));
        // Python and libraries call methods without naming them.
        callers.extend(class.iter().flat_map(|&it| {
            self.users_of_global(unit.file, code.units[it].outline.own_name(), "")
        }));
        callers.extend(code.nearest(at, Kind::Function).map(|outer| (outer, Part::Body)));
        callers.retain(|&(it, part)| {
            it != at && (part == Part::Head || code.units[it].ran_on_import())
        });
        if callers.is_empty() {
            self.taint(Taint::Module(unit.file), share);
        }
        for (caller, part) in callers {
            self.taint(
                if part == Part::Head {
                    Taint::Definition(caller)
                } else {
                    Taint::Aftermath(caller)
                },
                share,
            );
        }
    }

    /// Says whether pytest itself reads the unit, for all tests within its scope.
    pub fn hook(&mut self, at: usize, share: Share) -> bool {
        let unit = &self.code.units[at];
        let is_read = |name: &str| {
            name.starts_with("pytest_")
                || name == "pytestmark"
                || name.starts_with("collect_ignore")
        };
        let is_hook = words(&unit.outline.defines).any(is_read);
        match self.code.files[unit.file].is_for_tests {
            _ if !is_hook => {}
            true => self.taint(Taint::Module(unit.file), share),
            false => self.everything(share),
        }
        is_hook
    }

    fn definition(&mut self, at: usize, share: Share) {
        let (code, unit) = (self.code, &self.code.units[at]);
        if let Some(function) = code.nearest(at, Kind::Function) {
            self.need(format!("reaches {}", code.label(at)), unit.tests(), share);
            return self.taint(Taint::Behaviour(function), share);
        }
        self.load(unit.file);
        self.hook(at, share);
        match unit.outline.kind {
            Kind::Function => {
                self.taint(Taint::Behaviour(at), share);
                // Otherwise its users enter it, unless they only look at it.
                self.bind(at, if unit.is_opaque() { share } else { share.min(Share::Few) });
            }
            Kind::Class => {
                let tests = code.functions_in(at).flat_map(|it| code.units[it].tests());
                self.need(format!("uses {}", code.label(at)), tests, share);
                self.bind(at, share);
            }
            Kind::Import | Kind::Statement => {
                // It may hold a lambda.
                self.need(format!("reaches {}", code.label(at)), unit.tests(), share);
                self.bind(at, share);
            }
        }
        self.effects(at, share);
    }

    /// Some test has to show that the file still loads.
    pub fn load(&mut self, file: usize) {
        let (code, own) = (self.code, &self.code.files[file]);
        if self.loaded.insert(file) {
            let mut tests = own.tests.clone();
            if !own.is_for_tests {
                tests.extend(own.units.iter().flat_map(|&it| code.units[it].tests()));
            }
            let tests =
                if tests.is_empty() { self.imports.tests_loading(code, file) } else { tests };
            self.need(format!("loads {}", own.path), tests, Share::One);
        }
    }

    /// Taints the names that the unit gives a value.
    pub fn bind(&mut self, at: usize, share: Share) {
        let (code, unit) = (self.code, &self.code.units[at]);
        let Some(class) = code.nearest(at, Kind::Class) else {
            return words(&unit.outline.defines)
                .for_each(|name| self.taint(Taint::Global(unit.file, name), share));
        };
        for name in words(&unit.outline.defines).filter(|_| share == Share::All) {
            self.taint(Taint::Member(name), share);
            let is_neighbour = |&(it, part): &(usize, Part)| {
                part == Part::Head && code.nearest(it, Kind::Class) == Some(class)
            };
            self.users_of(name)
                .filter(is_neighbour)
                .for_each(|(it, _)| self.taint(Taint::Definition(it), share));
        }
        if !unit.is_function() || unit.is_opaque() {
            // A base or a decorator may read any member, and so may a test that is one.
            let is_read = code.units[class].is_opaque() || !code.files[unit.file].is_source;
            let is_all = is_read && !unit.is_function();
            self.taint(
                Taint::Definition(class),
                if is_all { share } else { share.min(Share::Few) },
            );
        }
    }

    /// Taints what the unit changes as it loads, by itself or by the functions that it calls.
    fn effects(&mut self, at: usize, share: Share) {
        let (code, unit) = (self.code, &self.code.units[at]);
        let mut is_unknown = unit.is_opaque();
        for name in [unit.outline]
            .into_iter()
            .chain(unit.old.map(|it| &it.outline))
            .flat_map(|it| words(&it.writes))
        {
            is_unknown |= !self.write(unit.file, name, share);
        }
        if is_unknown && unit.outline.kind == Kind::Statement {
            self.taint(Taint::Module(unit.file), share);
        }
        if unit.outline.kind != Kind::Import {
            for callee in self.imports.callees(code, at) {
                let callee = &code.units[callee];
                words(&callee.outline.body_writes)
                    .for_each(|name| _ = self.write(callee.file, name, share));
            }
        }
    }

    /// Says whether the name is known: an attribute, or an object that the project has made.
    fn write(&mut self, file: usize, name: &'a str, share: Share) -> bool {
        if let Some(attribute) = name.strip_prefix('.') {
            self.taint(Taint::Member(attribute), share);
            return true;
        }
        let is_state = |&at: &usize| {
            let unit = &self.code.units[at];
            unit.outline.kind == Kind::Statement || unit.is_function() && unit.is_opaque()
        };
        let homes: Vec<usize> =
            self.imports.definitions(self.code, file, name).into_iter().filter(is_state).collect();
        homes
            .iter()
            .for_each(|&at| self.taint(Taint::Global(self.code.units[at].file, name), share));
        !homes.is_empty()
    }
}
