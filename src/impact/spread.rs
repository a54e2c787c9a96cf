//! Follows a change through the names that code mentions, to the tests that it can affect.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Codebase, UnitPart, Users, words};
use super::imports::Imports;
use super::need::{ImpactNeed, Share};
use crate::import::collected::project::{Kind, Probes};

/// The link of a need that rests on no name and no hit.
pub const WIDE: &str = "could depend on that";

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
    /// What a function has left behind: its results, on import too.
    Aftermath(usize),
    /// Anything, wherever this file is loaded.
    Module(usize),
}

pub struct Propagation<'a> {
    pub code: &'a Codebase<'a>,
    pub imports: &'a Imports<'a>,
    pub users: &'a Users<'a>,
    pub needs: Vec<ImpactNeed>,
    /// The change that is being followed.
    pub cause: String,
    /// The causes that affect every test of some file, with how many tests that are.
    pub wide: Vec<(String, usize)>,
    pub seen: FxHashMap<Taint<'a>, Share>,
    open: Vec<(Taint<'a>, Share)>,
    /// The files that may now load differently.
    pub loaded: FxHashSet<usize>,
}

impl<'a> Propagation<'a> {
    pub fn new(code: &'a Codebase<'a>, imports: &'a Imports<'a>, users: &'a Users<'a>) -> Self {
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
            self.needs.push(ImpactNeed { cause: self.cause.clone(), link, tests, share });
        }
    }

    /// For a change of which nothing says whom it affects among these tests.
    pub fn need_wide(&mut self, tests: impl IntoIterator<Item = usize>, share: Share) {
        let before = self.needs.len();
        self.need(WIDE.into(), tests, share);
        let need = self.needs.get(before).filter(|_| share == Share::All);
        self.wide.extend(need.map(|need| (need.cause.clone(), need.tests.len())));
    }

    /// For a function whose body has changed.
    pub fn ways_through(&mut self, at: usize) {
        let (unit, label) = (&self.code.units[at], self.code.label(at));
        let ways = unit.old.map_or(&[][..], |old| &old.reach);
        for (way, tests) in ways.iter().enumerate() {
            let link = format!("takes way {} of {} through {label}", way + 1, ways.len());
            self.need(link, tests.iter(), Share::Few);
        }
        self.need(format!("reaches {label}"), unit.tests(), Share::Around);
    }

    pub fn everything(&mut self, share: Share) {
        self.loaded.extend(0..self.code.files.len());
        self.need_wide(0..self.code.tests.len(), share);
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

    pub fn users_of(&self, name: &str) -> impl Iterator<Item = (usize, UnitPart)> + use<'a> {
        self.users.get(name).into_iter().flatten().copied()
    }

    /// Those that use a name of a module: in it, through an import, or by taking the module whole.
    pub fn users_of_global(&self, file: usize, name: &str, prefix: &str) -> Vec<(usize, UnitPart)> {
        let file_of = |unit: usize| self.code.units[unit].file;
        let (mut users, mut homes, mut open) = (Vec::new(), FxHashSet::default(), vec![file]);
        while let Some(home) = open.pop() {
            if !homes.insert(home) {
                continue;
            }
            let by_bare_name = self.users_of(&format!("{prefix}{name}")).chain(self.users_of("*"));
            users.extend(by_bare_name.filter(|&(unit, _)| file_of(unit) == home));
            let whole = self.imports.names_of(home).flat_map(|it| self.users_of(&format!("*{it}")));
            let others = self.users_of(&format!("{prefix}.{name}")).chain(whole);
            for (unit, part) in
                others.filter(|&(unit, _)| self.imports.may_take_from(self.code, unit, home))
            {
                match words(&self.code.units[unit].outline.defines).any(|it| it == "*")
                    && name != "__all__"
                {
                    true => open.push(file_of(unit)),
                    false => users.push((unit, part)),
                }
            }
        }
        users
    }

    fn global(&mut self, file: usize, name: &'a str, share: Share) {
        let code = self.code;
        let link = format!("uses {}::{name}", code.files[file].path);
        let users = self.users_of_global(file, name, "");
        let hinted = self
            .users_of_global(file, name, ":")
            .into_iter()
            .filter(|&(_, part)| part == UnitPart::Body);
        let hinted =
            hinted.filter(|_| share == Share::All).flat_map(|(unit, _)| code.units[unit].tests());
        self.need(format!("{link} in an annotation"), hinted, Share::Few);
        // These stand for names that the code does not spell out.
        if name == "__getattr__" || name == "*" {
            self.taint(Taint::Module(file), share);
        }
        self.reach_users(link, users, code.tests_named(file, name), share);
    }

    fn member(&mut self, name: &'a str, share: Share) {
        // So common a name may be followed no further, unless every test counts.
        let users = self
            .users_of(&format!(".{name}"))
            .filter(|&(_, part)| share == Share::All || part == UnitPart::Body);
        self.reach_users(format!("uses an attribute {name}"), users.collect(), Vec::new(), share);
    }

    fn reach_users(
        &mut self,
        link: String,
        users: Vec<(usize, UnitPart)>,
        mut tests: Vec<usize>,
        share: Share,
    ) {
        for (unit, part) in users {
            match (part, self.code.units[unit].is_function(), share) {
                (UnitPart::Head, ..) => self.taint(Taint::Definition(unit), share),
                // An annotation that nothing reads.
                (UnitPart::Body, false, _) => {}
                (UnitPart::Body, true, Share::All) => self.taint(Taint::Behaviour(unit), share),
                (UnitPart::Body, true, _) => {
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

    /// Says whether pytest itself reads the unit, for all tests within its scope.
    pub fn hook(&mut self, at: usize, share: Share) -> bool {
        let unit = &self.code.units[at];
        let is_read = |name: &str| {
            name.starts_with("pytest_")
                || name == "pytestmark"
                || name.starts_with("collect_ignore")
        };
        let is_hook = words(&unit.outline.defines).any(is_read);
        if is_hook {
            self.scope_of_hooks(unit.file, share);
        }
        is_hook
    }

    /// What pytest runs or reads in a test file acts on its tests, and in any other on all.
    pub fn scope_of_hooks(&mut self, file: usize, share: Share) {
        match self.code.files[file].is_for_tests {
            true => self.taint(Taint::Module(file), share),
            false => self.everything(share),
        }
    }

    fn definition(&mut self, at: usize, share: Share) {
        let (code, unit) = (self.code, &self.code.units[at]);
        if let Some(function) = code.nearest(at, Kind::Function) {
            self.need(format!("reaches {}", code.label(at)), unit.tests(), share);
            return self.taint(Taint::Behaviour(function), share);
        }
        // Such a test has other values now, as if it had been edited.
        let has_values = unit.is_function()
            && words(&unit.outline.uses).any(|it| it == ".parametrize" || it == ".fixture");
        let share = if has_values { Share::All } else { share };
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
        let (code, module) = (self.code, &self.code.files[file]);
        if self.loaded.insert(file) {
            let mut tests = module.tests.clone();
            if !module.is_for_tests {
                tests.extend(module.units.iter().flat_map(|&it| code.units[it].tests()));
            }
            let tests =
                if tests.is_empty() { self.imports.tests_loading(code, file) } else { tests };
            self.need(format!("loads {}", module.path), tests, Share::One);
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
            let is_neighbour = |&(it, part): &(usize, UnitPart)| {
                part == UnitPart::Head && code.nearest(it, Kind::Class) == Some(class)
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
}
