//! The files that configure a project's runner, compilers and packages.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::sources::name_of;
use super::test_api::JavaScriptRunner;

/// A stem is how the names of some settings start.
const STEMS: [&str; 14] = [
    "package.json",
    "package-lock.json",
    "npm-shrinkwrap.json",
    "yarn.lock",
    "pnpm-lock.yaml",
    "bun.lock",
    "tsconfig.json",
    "jsconfig.json",
    ".babelrc",
    "babel.config",
    ".swcrc",
    ".browserslistrc",
    ".env",
    ".env.test",
];
/// As in `tsconfig.base.json`. These count only through a file that extends them.
const STEMS_OF_BASES: [&str; 2] = ["tsconfig", "jsconfig"];
/// It may hold a mock of any package.
const MOCKS: &str = "__mocks__";

impl JavaScriptRunner {
    pub fn stems_of_settings(self) -> &'static [&'static str] {
        match self {
            Self::Jest => &["jest.config"],
            Self::Vitest => &["vitest.config", "vite.config", "vitest.workspace"],
            Self::Mocha => &[".mocharc"],
        }
    }
}

/// The paths to watch for a project under Jest or Vitest: the settings around its root and its modules,
/// as far as `top`, and the names that may yet appear around its root.
pub fn of_project<'a>(
    root: &Path,
    top: &Path,
    modules: impl Iterator<Item = &'a str>,
) -> BTreeSet<String> {
    let of_runners =
        [JavaScriptRunner::Jest, JavaScriptRunner::Vitest].map(|it| it.stems_of_settings());
    let stems = [&STEMS, &*of_runners.concat()].concat();
    let is_inside = |folder: &&Path| folder.starts_with(top);
    let mut folders =
        BTreeSet::from_iter(root.ancestors().take_while(is_inside).map(PathBuf::from));
    let mut paths = BTreeSet::new();
    for folder in &folders {
        paths.extend(possible(root, folder, &stems));
        paths.insert(name_of(root, &folder.join(MOCKS)));
    }
    for module in modules {
        for folder in path_clean::clean(root.join(module)).ancestors().skip(1).take_while(is_inside)
        {
            if !folders.insert(folder.to_owned()) {
                break;
            }
        }
    }
    let stems = [&*stems, &STEMS_OF_BASES].concat();
    paths.extend(folders.iter().flat_map(|folder| present(root, folder, &stems)));
    paths
}

/// The paths whose digests change if a file with one of these stems appears in the folder.
pub fn possible(root: &Path, folder: &Path, stems: &[&str]) -> Vec<String> {
    stems.iter().map(|stem| name_of(root, &folder.join(format!("{stem}.*")))).collect()
}

/// The folder's files that have one of these stems.
pub fn present(root: &Path, folder: &Path, stems: &[&str]) -> BTreeSet<String> {
    let is_setting = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        stems.iter().any(|stem| name.starts_with(stem))
            && !name.ends_with(".tsbuildinfo")
            && path.is_file()
    };
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(is_setting).map(|path| name_of(root, &path)).collect()
}
