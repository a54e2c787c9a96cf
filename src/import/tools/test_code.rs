//! The warning about test classes that were measured along with the program.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::bits::ids;
use crate::matrix::Matrix;
use crate::message::{Warning, counted};

/// The usual names of test files, by their start and their end.
const USUAL_NAMES: [(&str, &str); 6] = [
    ("", "Test.java"),
    ("", "Tests.java"),
    ("", "TestCase.java"),
    ("", "IT.java"),
    ("Test", ".java"),
    ("", "Test.php"),
];

/// For the reports that give no path for a test: its file is one that is named like its class.
pub fn in_files_named(
    matrix: &Matrix,
    classes: &[&str],
    is_excluded: impl Fn(&str) -> bool,
) -> Option<Warning> {
    // A test's path may also name the class that it tests.
    let is_of_tests = |class: &&str| class.contains("Test") || class.ends_with("IT");
    let classes: FxHashSet<&str> = classes.iter().copied().filter(is_of_tests).collect();
    let is_test_file = |file: &str| {
        let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
        classes.contains(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
    };
    warning(matrix, is_test_file, is_excluded)
}

pub fn warning(
    matrix: &Matrix,
    is_test_file: impl Fn(&str) -> bool,
    is_excluded: impl Fn(&str) -> bool,
) -> Option<Warning> {
    let places = ids(matrix.requirements.len()).filter_map(|at| matrix.details.place(at));
    let files: BTreeSet<&str> = places.map(|place| place.file).collect();
    let files = files.into_iter().filter(|file| !is_excluded(file));
    let (measured, others): (Vec<_>, Vec<_>) = files.partition(|file| is_test_file(file));
    (!measured.is_empty()).then(|| {
        let count = counted(measured.len(), "file");
        let flags: Vec<String> = globs(measured, &others).iter().map(|glob| flag(glob)).collect();
        let flags = flags.join(" ");
        Warning::new(
            "measured-tests",
            format!("the run measured {count} with tests, and a test is then kept for its own lines; leave them out with {flags}"),
        )
    })
}

/// Few patterns that match all of `files` and none of `others`.
fn globs(mut files: Vec<&str>, others: &[&str]) -> Vec<String> {
    let mut globs = Vec::new();
    for (start, end) in USUAL_NAMES {
        let matches = |file: &&str| {
            file.ends_with(end) && file.split('/').any(|name| name.starts_with(start))
        };
        if files.iter().copied().filter(matches).count() > 1 && !others.iter().any(matches) {
            files.retain(|file| !matches(file));
            globs.push(format!("{start}*{end}"));
        }
    }
    globs.extend(files.into_iter().map(str::to_owned));
    globs
}

/// What a shell or a terminal might obey is no part of a class's name, and becomes a wildcard.
fn flag(glob: &str) -> String {
    let is_plain = |char: char| char.is_alphanumeric() || "_./*".contains(char);
    format!("--exclude '{}'", glob.replace(|char| !is_plain(char), "?"))
}
