//! The project's files that no test was seen to read. C code or another program may.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::collect::identity::digest;
use crate::import::collected::Companion;
use crate::import::collected::memory::Assets;
use crate::import::collected::project::Project;

/// A larger file is known by its size and time.
const MOST_BYTES: u64 = 16 << 20;
/// Prose and source text, which only another program reads unseen.
const TEXTS: &str = "md rst py pyi pyx c h cpp hpp rs go java js jsx ts tsx css sh";
/// What suitecut and pytest write, and then settings. In the root, or among the docs, these are no data.
const RESULTS: &str = "txt json xml html svg sh";
const SETTINGS: &str = "toml cfg ini in lock yml yaml";
/// In place of the digest of a file that the run itself wrote.
const WRITTEN: &str = "";

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum AssetChange {
    None,
    /// It matters only to a test that starts a program, or to which tests there are.
    Slight,
    /// Any test may have read this file.
    Unaccounted(String),
}

pub struct ProjectTree<'a> {
    pub root: &'a Path,
    pub project: &'a Project,
}

impl ProjectTree<'_> {
    /// `installed` are the modules that ran from another place than the checkout.
    pub fn assets(&self, installed: &[&str], run_began: SystemTime) -> Assets {
        let entry = |name: String| {
            let path = self.root.join(&name);
            // A shell empties the file that is to take the output, just before the run.
            let is_written = path.metadata().is_ok_and(|it| {
                it.len() == 0 && !name.contains('/')
                    || it.modified().is_ok_and(|it| it >= run_began)
            });
            (name, digest_of_file(&path).filter(|_| !is_written).unwrap_or(WRITTEN.into()))
        };
        let names = self.names().into_iter().chain(installed.iter().map(|&it| it.to_owned()));
        names.map(entry).collect()
    }

    pub fn change(&self, then: &Assets) -> AssetChange {
        let differs = |(name, was): &(&String, &String)| {
            *was != WRITTEN && digest_of_file(&self.root.join(name)).as_ref() != Some(was)
        };
        let change = |(name, _): (&String, &String)| match may_be_data(Path::new(name)) {
            true => AssetChange::Unaccounted(name.clone()),
            false => AssetChange::Slight,
        };
        // Results come and go in the root, and a test that looks for one is seen to.
        let is_result = |name: &str| {
            !name.contains('/') && !name.starts_with("test") && has_ending(name.as_ref(), RESULTS)
        };
        let is_new = |name: &String| !then.contains_key(name) && !is_result(name);
        let changes = then.iter().filter(differs).map(change);
        changes
            .chain(self.names().iter().any(is_new).then_some(AssetChange::Slight))
            .max()
            .unwrap_or(AssetChange::None)
    }

    fn names(&self) -> BTreeSet<String> {
        let (files, data) = (self.project.files.iter(), self.project.data.iter());
        // Of these, Cargo's are compared whole.
        let settings =
            self.project.environment.settings.keys().filter(|_| self.project.cargo.is_some());
        let known: BTreeSet<&Path> = files
            .map(|it| &it.path)
            .chain(data.map(|it| &it.path))
            .chain(settings)
            .map(Path::new)
            .collect();
        let (mut open, mut names) = (vec![PathBuf::new()], BTreeSet::new());
        while let Some(folder) = open.pop() {
            for entry in self.root.join(&folder).read_dir().into_iter().flatten().flatten() {
                let (name, full) = (folder.join(entry.file_name()), entry.path());
                let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
                match () {
                    () if is_by_product(&full) => {}
                    () if is_folder => open.push(name),
                    () if known.contains(&*name) || !full.is_file() => {}
                    () => names.extend(name.to_str().map(str::to_owned)),
                }
            }
        }
        names
    }
}

fn has_ending(path: &Path, endings: &str) -> bool {
    path.extension().is_some_and(|extension| endings.split(' ').any(|it| extension == it))
}

fn may_be_data(path: &Path) -> bool {
    let is_in_root = path.components().count() == 1;
    let is_chore =
        path.extension().is_none() || has_ending(path, RESULTS) || has_ending(path, SETTINGS);
    !(has_ending(path, TEXTS)
        || is_in_root && is_chore
        || path.starts_with("docs")
        || path.starts_with("doc"))
}

fn is_by_product(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') && path.is_dir()
        || name.starts_with(".coverage")
        || [
            ".log",
            ".meta.json",
            ".resume",
            ".state.json",
            ".egg-info",
            "__pycache__",
            "node_modules",
        ]
        .iter()
        .any(|it| name.ends_with(it))
        || Companion::path_for(path).exists()
        || is_generated(path)
}

/// Whether it is an environment, or a build's output.
pub fn is_generated(folder: &Path) -> bool {
    ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"].iter().any(|sign| folder.join(sign).exists())
}

pub fn digest_of_file(path: &Path) -> Option<String> {
    let (file, mut bytes) = (File::open(path).ok()?, Vec::new());
    let data = file.metadata().ok()?;
    if data.len() > MOST_BYTES {
        return Some(digest((data.len(), data.modified().ok()?)));
    }
    (&file).read_to_end(&mut bytes).ok()?;
    Some(digest(bytes))
}
