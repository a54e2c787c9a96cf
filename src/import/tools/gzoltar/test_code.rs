//! The warning about test classes that were measured along with the program.

use std::collections::BTreeSet;

use super::lists::{Element, Test};
use crate::import::tools::java;
use crate::matrix::MatrixBuilder;
use crate::message::counted;

/// The usual names of test files, by their start and their end.
const USUAL_NAMES: [(&str, &str); 5] = [
    ("", "Test.java"),
    ("", "Tests.java"),
    ("", "TestCase.java"),
    ("", "IT.java"),
    ("Test", ".java"),
];

pub fn warn_if_measured(
    builder: &mut MatrixBuilder,
    elements: &[Element],
    tests: &[Test],
    is_excluded: impl Fn(&str) -> bool,
) {
    let file_of = |test: &Test| java::source_file(java::class_and_method(&test.name).0);
    let test_files: BTreeSet<String> = tests.iter().map(file_of).collect();
    let files: BTreeSet<String> =
        elements.iter().map(|it| java::source_file(&it.class())).collect();
    let files = files.iter().filter(|file| !is_excluded(file));
    let (measured, others): (Vec<_>, Vec<_>) = files.partition(|file| test_files.contains(*file));
    if !measured.is_empty() {
        let count = counted(measured.len(), "file");
        let flags: Vec<String> = globs(measured, &others).iter().map(|glob| flag(glob)).collect();
        let flags = flags.join(" ");
        builder.warn(
            "measured-tests",
            format!("the run measured {count} with tests, and a test is then kept for its own lines; leave them out with {flags}"),
        );
    }
}

/// Few patterns that match all of `files` and none of `others`.
fn globs(mut files: Vec<&String>, others: &[&String]) -> Vec<String> {
    let mut globs = Vec::new();
    for (start, end) in USUAL_NAMES {
        let matches = |file: &&String| {
            file.ends_with(end) && file.split('/').any(|name| name.starts_with(start))
        };
        if files.iter().copied().filter(matches).count() > 1 && !others.iter().any(matches) {
            files.retain(|file| !matches(file));
            globs.push(format!("{start}*{end}"));
        }
    }
    globs.extend(files.into_iter().cloned());
    globs
}

/// What a shell or a terminal might obey is no part of a Java name, and becomes a wildcard.
fn flag(glob: &str) -> String {
    let is_plain = |char: char| char.is_alphanumeric() || "_./*".contains(char);
    format!("--exclude '{}'", glob.replace(|char| !is_plain(char), "?"))
}
