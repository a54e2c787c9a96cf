//! What `collect` saw of a project, by which `select` tells what has changed. It is one field of the
//! companion file. Paths start at the project's root, and tests and units go by their positions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::runs::Runs;

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Project {
    /// In seconds since 1970.
    pub collected_at: u64,
    /// Where the names of tests start.
    pub tests_folder: String,
    /// Globs for the names of files that hold tests.
    pub test_files: Vec<String>,
    pub program: Program,
    pub environment: Environment,
    pub files: Vec<File>,
    /// Those of one file are consecutive, and in its order.
    pub units: Vec<Unit>,
    pub data: Vec<Data>,
    /// The code that no test loaded, so that a new file can be told from it.
    pub other_files: Vec<String>,
    /// A project of pytest has neither of these.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cargo: Option<CargoProject>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub node: Option<NodeProject>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    Rust,
    JavaScript,
}

impl Project {
    pub fn language(&self) -> Language {
        match (&self.cargo, &self.node) {
            (Some(_), _) => Language::Rust,
            (_, Some(_)) => Language::JavaScript,
            _ => Language::Python,
        }
    }
}

#[derive(Clone, PartialEq, Eq, Deserialize, Serialize)]
pub struct NodeProject {
    /// The folders of `--source`.
    pub sources: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, Deserialize, Serialize)]
pub struct CargoProject {
    /// That of the workspace.
    pub manifest: String,
    /// That of `cargo +NAME`.
    pub toolchain: Option<String>,
}

/// What started the tests.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Program {
    /// The first word of the command, and where that was found.
    pub name: String,
    pub path: Option<PathBuf>,
    pub interpreter: PathBuf,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Environment {
    pub interpreter: String,
    /// For each file that could have the runner's settings, their digest.
    pub settings: BTreeMap<String, Option<String>>,
    /// The version of each.
    pub packages: BTreeMap<String, String>,
    /// The packages that no test imported, or that are watched by their files.
    pub idle_packages: BTreeSet<String>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct File {
    pub path: String,
    pub digest: String,
    pub is_source: bool,
    /// Whether it has tests, and all of them were measured.
    pub is_whole: bool,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Unit {
    pub file: usize,
    pub outline: Outline,
    /// The tests that reach it. Those in one entry have the same hits in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reach: Vec<Runs>,
    /// The units that ran this function as their modules loaded.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ran_in: BTreeSet<usize>,
    /// Whether the runner had it run, as in a hook.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ran_before_tests: bool,
    /// Where each test file loads its modules anew, the tests of the files whose loading ran it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub loaded_by: Runs,
    #[serde(default, skip_serializing_if = "is_default")]
    pub probes: Probes,
}

/// What the runs could show of a unit.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Probes {
    #[default]
    None,
    /// Which tests reach it.
    Reach,
    /// Also how they differ there.
    Hits,
}

/// A function, the header of a class or an `impl`, one name of an import, or another statement outside any function.
/// Its lists of names are separated by spaces.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Outline {
    /// Qualified within its file. A statement has the name of its class or module.
    pub name: String,
    pub kind: Kind,
    /// Of its syntax, so that comments, formatting and its place in the file do not count.
    pub fingerprint: String,
    /// The fingerprint of a function without its body.
    #[serde(skip_serializing_if = "is_default")]
    pub header: String,
    /// That of the annotations in it, which `header` lacks unless a decorator may read them.
    #[serde(skip_serializing_if = "is_default")]
    pub hints: String,
    #[serde(skip_serializing_if = "is_default")]
    pub doc: String,
    /// The unit around it, by its position in the file.
    #[serde(skip_serializing_if = "is_default")]
    pub parent: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub defines: String,
    /// By the code that runs where it stands.
    #[serde(skip_serializing_if = "is_default")]
    pub uses: String,
    #[serde(skip_serializing_if = "is_default")]
    pub writes: String,
    /// By the code that runs when it is called.
    #[serde(skip_serializing_if = "is_default")]
    pub body_uses: String,
    #[serde(skip_serializing_if = "is_default")]
    pub body_writes: String,
    /// Whether it may matter other than through its names: by a decorator, a base or an effect.
    #[serde(skip_serializing_if = "is_default")]
    pub is_opaque: bool,
    /// In JavaScript, those of the tests which its own code declares, by `javascript::title::full_title`.
    #[serde(skip_serializing_if = "is_default")]
    pub titles: Vec<String>,
    /// Of a module of JavaScript, the modules that are loaded with it, in order.
    #[serde(skip_serializing_if = "is_default")]
    pub loads: String,
    /// In Rust, where tests and the source share files.
    #[serde(skip_serializing_if = "is_default")]
    pub is_for_tests: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Function,
    Class,
    Import,
    Statement,
}

/// A file that was read, or a folder that was listed.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Data {
    pub path: String,
    /// `None` if it was not there.
    pub digest: Option<String>,
    pub tests: Runs,
    /// The units that read it as their modules loaded.
    pub statements: BTreeSet<usize>,
    /// Whether any test may depend on it.
    pub is_global: bool,
}

impl Outline {
    /// Whether it is the function of a test that is named `BINARY module::function`, or of its cases.
    pub fn is_rust_test(&self, test: &str) -> bool {
        let mut path = test.split_once(' ').map_or("", |(_, path)| path).split("::");
        self.is_for_tests
            && self.kind == Kind::Function
            && path.any(|it| it.trim_start_matches("r#") == self.own_name())
    }

    /// Without those of the classes and functions around it.
    pub fn own_name(&self) -> &str {
        self.name.rsplit(['.', ':']).next().unwrap_or_default()
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
