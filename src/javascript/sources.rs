//! Which files are the source, and their text.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::watch;

pub const EXTENSIONS: [&str; 8] = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"];
const TEST_FOLDERS: [&str; 6] =
    ["__tests__", "__test__", "__mocks__", "__fixtures__", "test", "tests"];
/// The marks of files that are not the product's.
const NOT_RUN: [&str; 8] = ["test", "spec", "test-d", "spec-d", "d", "bench", "stories", "config"];

/// As the last part of a path: the names of all files below that folder.
pub const TREE: &str = "**";

pub fn is_script(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
}

/// Whether it lies in one of the folders, and has no name that marks it as a test's. All paths start at
/// the project's root, which is `""`.
pub fn is_source(folders: &[String], path: &str) -> bool {
    let within = |folder: &String| match &**folder {
        "" => Some(path).filter(|_| !path.starts_with("../")),
        folder if folder == path => Some(""),
        folder => path.strip_prefix(folder)?.strip_prefix('/'),
    };
    let is_product = |rest: &str| {
        let (folders, name) = rest.rsplit_once('/').unwrap_or(("", rest));
        !folders.split('/').any(|it| TEST_FOLDERS.contains(&it))
            && !mark_of(name).is_some_and(|mark| NOT_RUN.contains(&mark))
    };
    folders.iter().filter_map(within).any(is_product)
}

/// The `test` of `a.test.ts`.
fn mark_of(path: &str) -> Option<&str> {
    Some(path.rsplit_once('.')?.0.rsplit_once('.')?.1)
}

/// Whether the runners would take it for a test file, with their default settings.
pub fn is_named_as_test(path: &str) -> bool {
    is_script(path)
        && (matches!(mark_of(path), Some("test" | "spec"))
            || path.split('/').any(|it| it == "__tests__"))
}

/// Those of the root's folders in which one of these files has such a name.
pub fn files_named_as_tests<'a>(
    root: &Path,
    known: impl Iterator<Item = &'a str>,
) -> BTreeSet<String> {
    let known = known.filter(|path| is_named_as_test(path) && !path.starts_with("../"));
    let folders = BTreeSet::from_iter(known.map(|path| path.split_once('/').unwrap_or_default().0));
    let all = folders.into_iter().flat_map(|folder| files_in(root, folder));
    all.filter(|path| is_named_as_test(path)).collect()
}

/// The files in a folder, however deep, without packages and hidden files. A file is itself.
fn files_in(root: &Path, folder: &str) -> Vec<String> {
    let is_of_project = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && name != "node_modules"
    };
    let entries = walkdir::WalkDir::new(root.join(folder))
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_of_project);
    entries.flatten().filter(|it| it.path().is_file()).map(|it| name_of(root, it.path())).collect()
}

pub fn find(root: &Path, folders: &[String]) -> Vec<String> {
    let all = folders.iter().flat_map(|folder| files_in(root, folder));
    all.filter(|path| is_script(path) && is_source(folders, path)).collect()
}

/// From the root, with `/`. Both paths are absolute.
pub fn name_of(root: &Path, path: &Path) -> String {
    let path = path_clean::clean(path);
    let relative = pathdiff::diff_paths(&path, root).unwrap_or(path);
    Vec::from_iter(relative.iter().map(|part| part.to_string_lossy())).join("/")
}

/// As Node decodes it.
pub fn read(root: &Path, path: &str) -> Option<(Vec<u8>, String)> {
    let bytes = fs::read(root.join(path)).ok()?;
    let text = encoding_rs::UTF_8.decode_with_bom_removal(&bytes).0.into_owned();
    Some((bytes, text))
}

pub fn digest(root: &Path, path: &str) -> Option<String> {
    match path.strip_suffix(TREE) {
        Some(folder) => Some(watch::digest_of(files_in(root, folder).join("\0"))),
        None => watch::digest(root, path),
    }
}
