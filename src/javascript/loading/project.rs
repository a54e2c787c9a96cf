//! A project's modules, from the report or else from the disk, and the imports between them.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::module::LoadedModule;
use crate::javascript::imports::{Import, ImportTime};
use crate::javascript::sources::EXTENSIONS;
use crate::javascript::watch::{digest, digest_of};
use crate::matrix::Watched;

/// They hold no code.
const DATA: [&str; 2] = ["json", "css"];
/// Those that can be imported without `node:`, as far as they are common.
const NODE_MODULES: &str = "assert async_hooks buffer child_process crypto dns events fs http http2 \
    https module net os path perf_hooks process querystring readline stream string_decoder timers \
    tls tty url util v8 vm worker_threads zlib";

pub struct ModuleLoader<'a> {
    pub(super) root: &'a Path,
    reported: FxHashMap<String, String>,
    modules: RefCell<FxHashMap<String, Option<Rc<LoadedModule>>>>,
    digests: RefCell<FxHashMap<String, Option<String>>>,
    targets: RefCell<FxHashMap<String, Rc<Target>>>,
}

/// What a relative import may lead to.
struct Target {
    files: Vec<String>,
    /// It leads to no other file while these hold.
    watched: BTreeSet<Watched>,
}

/// A module, and all that it may load.
#[derive(Default)]
pub struct Closure {
    pub modules: BTreeMap<String, Rc<LoadedModule>>,
    /// By their specifiers. Their own code is not read.
    pub packages: BTreeSet<String>,
    pub watched: BTreeSet<Watched>,
}

impl Closure {
    pub fn imported(&self, start: &str) -> impl Iterator<Item = &LoadedModule> {
        self.modules.iter().filter(move |(path, _)| *path != start).map(|(_, module)| &**module)
    }
}

pub fn is_of_node(specifier: &str) -> bool {
    specifier.starts_with("node:") || NODE_MODULES.split(' ').any(|it| it == package_of(specifier))
}

pub fn package_of(specifier: &str) -> &str {
    let end = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    end.map_or(specifier, |(at, _)| &specifier[..at])
}

impl<'a> ModuleLoader<'a> {
    /// `reported` has the sources in the report, by their paths from `root`.
    pub fn new(root: &'a Path, reported: FxHashMap<String, String>) -> Self {
        let (modules, digests, targets) = Default::default();
        Self { root, reported, modules, digests, targets }
    }

    /// Whether its text is known to be that with which Stryker listed the tests.
    pub(super) fn is_reported(&self, path: &str) -> bool {
        self.reported.contains_key(path)
    }

    pub(super) fn text(&self, path: &str) -> Option<String> {
        let on_disk =
            || fs::read_to_string(Some(self.root.join(path)).filter(|it| it.is_file())?).ok();
        self.reported.get(path).cloned().or_else(on_disk)
    }

    pub(super) fn watched(&self, path: &str) -> Watched {
        let mut digests = self.digests.borrow_mut();
        let take = || self.reported.get(path).map(digest_of).or_else(|| digest(self.root, path));
        Watched {
            path: path.to_owned(),
            digest: digests.entry(path.to_owned()).or_insert_with(take).clone(),
        }
    }

    pub(super) fn module(&self, path: &str) -> Option<Rc<LoadedModule>> {
        let read = || match DATA.contains(&path.rsplit_once('.')?.1) {
            true => Some(Rc::default()),
            false => LoadedModule::read(path, &self.text(path)?).map(Rc::new),
        };
        self.modules.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }

    /// `None` if an import leads to nothing, or to what cannot be read.
    pub(super) fn closure(
        &self,
        start: &str,
        is_followed: fn(ImportTime) -> bool,
    ) -> Option<Closure> {
        let (mut closure, mut open) = (Closure::default(), vec![start.to_owned()]);
        let mut seen = FxHashSet::default();
        while let Some(path) = open.pop() {
            if closure.modules.contains_key(&path) {
                continue;
            }
            let module = self.module(&path)?;
            closure.watched.insert(self.watched(&path));
            for Import { specifier, .. } in module.imports.iter().filter(|it| is_followed(it.time))
            {
                if matches!(specifier.split('/').next(), Some("." | "..")) {
                    let target = joined(&format!("{path}/.."), specifier);
                    if seen.insert(target.clone()) {
                        let target = Some(self.target(target)).filter(|it| !it.files.is_empty())?;
                        open.extend(target.files.iter().cloned());
                        closure.watched.extend(target.watched.iter().cloned());
                    }
                } else if closure.packages.insert(specifier.clone()) && !is_of_node(specifier) {
                    closure.watched.insert(self.watched(&self.manifest_of(specifier, &path)?));
                }
            }
            closure.modules.insert(path, module);
        }
        Some(closure)
    }

    fn target(&self, path: String) -> Rc<Target> {
        let find = |path: &String| {
            let mut watched = BTreeSet::new();
            let files = [self.files_at(path, &mut watched), self.entries_of(path, &mut watched)];
            Rc::new(Target { files: files.concat(), watched })
        };
        self.targets.borrow_mut().entry(path).or_insert_with_key(find).clone()
    }

    /// The runners differ on which of these an import takes, so all count.
    pub(super) fn files_at(&self, path: &str, watched: &mut BTreeSet<Watched>) -> Vec<String> {
        let stem =
            path.rsplit_once('.').filter(|it| EXTENSIONS.contains(&it.1)).map_or(path, |it| it.0);
        if !matches!(stem.rsplit('/').next(), Some("" | "..")) {
            watched.insert(self.watched(&format!("{stem}.*")));
        }
        let completed = EXTENSIONS.iter().chain(&["json"]).map(|ending| format!("{stem}.{ending}"));
        completed.chain([path.to_owned()]).filter(|it| self.root.join(it).is_file()).collect()
    }

    fn entries_of(&self, folder: &str, watched: &mut BTreeSet<Watched>) -> Vec<String> {
        if !self.root.join(folder).is_dir() {
            return Vec::new();
        }
        let manifest = joined(folder, "package.json");
        watched.insert(self.watched(&manifest));
        let fields = self.text(&manifest).and_then(|text| serde_json::from_str(&text).ok());
        let fields: serde_json::Value = fields.unwrap_or_default();
        let named = ["main", "module"].into_iter().filter_map(|key| fields[key].as_str());
        let entries =
            named.flat_map(|it| [it.to_owned(), format!("{it}/index")]).chain(["index".into()]);
        entries.flat_map(|entry| self.files_at(&joined(folder, &entry), watched)).collect()
    }

    /// `None` for an alias, or a package of the workspace: either leads to the project's own code.
    fn manifest_of(&self, specifier: &str, importer: &str) -> Option<String> {
        let manifest = format!("node_modules/{}/package.json", package_of(specifier));
        let levels = self.root.join(importer).components().count();
        let mut places = (1..levels).map(|up| joined(importer, &("../".repeat(up) + &manifest)));
        let found = places.find(|it| self.root.join(it).is_file())?;
        let real = self.root.join(&found).canonicalize().ok()?;
        real.iter().any(|it| it == "node_modules").then_some(found)
    }
}

/// With no `.`, and `..` only at the start. The root is empty.
pub fn joined(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')).filter(|it| !matches!(*it, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}
