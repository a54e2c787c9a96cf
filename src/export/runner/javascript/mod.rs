//! What Jest, Vitest and Mocha share: the selection is a script with a set of full titles.
//!
//! Their own filters take one regular expression. For 20,000 titles that is 1 MB, which no argument
//! holds, and which Node takes seconds to compile, again for each test file.

#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{ChosenTests, RunnerSelection, foreign, shell};
use crate::bits::{Mask, Per, TestId, ids};
use crate::error::{Error, Result};
use crate::export::list::Listed;
use crate::matrix::{Matrix, Selector, Watched};
use crate::message::{Warning, quoted};
use crate::policy::{GroupLink, links_by};

const SHARED_CODE: &str = include_str!("shared.cjs");
const FILES_CODE: &str = include_str!("files.cjs");

pub struct SelectionScript {
    pub runner: &'static str,
    /// The command, up to the script's path.
    pub command: &'static str,
    /// What the runner would misread in the script's path.
    pub not_in_path: &'static [char],
    /// The runner's own part, which defines `keyOf`.
    pub code: &'static str,
    /// The twin of `keyOf`: equal for the titles that the script cannot tell apart.
    pub key: fn(&str) -> Cow<'_, str>,
}

impl SelectionScript {
    /// For Jest and Mocha, Stryker reports all the tests with one title as a single test, in the last
    /// of their files. So files tell namesakes apart only if each is sure.
    pub fn links(&self, matrix: &Matrix) -> Result<Vec<GroupLink>> {
        let keys = ids(matrix.tests.len()).map(|test| Ok((self.key)(self.title(matrix, test)?)));
        let keys: Per<TestId, _> = keys.collect::<Result<_>>()?;
        let unsure = keys.entries().filter(|&(test, _)| sure_file(matrix, test).is_none());
        let unsure: FxHashSet<_> = unsure.map(|(_, key)| key).collect();
        let file = |test, key| sure_file(matrix, test).filter(|_| !unsure.contains(key));
        Ok(links_by(keys.entries().map(|(test, key)| (test, (file(test, key), key)))))
    }

    pub fn select(&self, choice: &ChosenTests<'_>) -> Result<RunnerSelection> {
        let Self { runner, command, code, .. } = self;
        let matrix = choice.matrix;
        let path = choice.path(&format!("suitecut.{runner}.cjs"));
        if let Some(sign) = path.matches(self.not_in_path).next() {
            let fault = format!("{runner} cannot load a file with {} in its path", quoted(sign));
            return Err(Error::new(fault).in_file(&path).fix("give -o another name"));
        }
        let entries = |tests: &[TestId], file: fn(&Matrix, TestId) -> Option<&str>| {
            let entry = |&test: &TestId| {
                let [file, title] =
                    [file(matrix, test).unwrap_or_default(), self.title(matrix, test)?]
                        .map(literal);
                let namesakes = matrix.details.test(test).map_or(0, |it| it.namesakes);
                Ok(match (sure_file(matrix, test), namesakes) {
                    (None, _) => format!("{file}, {title}"),
                    (Some(_), 0) => format!("{file}, {title}, true"),
                    (Some(_), _) => {
                        format!("{file}, {title}, true, {}", namesakes.saturating_add(1))
                    }
                })
            };
            tests.iter().map(entry).collect::<Result<Vec<_>>>().map(array)
        };
        let kept =
            entries(if choice.listed == Listed::Kept { choice.kept } else { &[] }, sure_file)?;
        // Stryker omits skipped tests and the files that import no mutated one, so only the tests
        // that it judged may be left out.
        let is_titled = |test| file(matrix, test).is_some();
        let dropped = if choice.listed == Listed::Dropped || ids(matrix.tests.len()).any(is_titled)
        {
            entries(choice.dropped, file)?
        } else {
            "null".to_owned()
        };
        let (dropped_files, watched) = dropped_files(choice);
        let may_be_empty = choice.may_be_empty;
        let text = format!(
            "// Written by suitecut for {runner}. Run it with: {command} THIS_FILE\n\
             /* eslint-disable */ /* istanbul ignore file */ /* v8 ignore start */\n\
             'use strict';\n\n\
             // The tests that have to exist: a file, a title, true if no other file will do, and how many\n\
             // tests of that file have that title.\n\
             const KEPT = {kept};\n\
             // The tests to leave out. If null, only the kept tests run.\n\
             const DROPPED = {dropped};\n\
             // The files that are not loaded while these entries of WATCHED hold.\n\
             const DROPPED_FILES = {dropped_files};\n\
             // Paths and their digests.\n\
             const WATCHED = {watched};\n\
             const MAY_BE_EMPTY = {may_be_empty};\n\n\
             {SHARED_CODE}\n{FILES_CODE}\n{code}"
        );
        let warnings = name_warning(&path).into_iter().collect();
        // A bare name could be taken for a flag or a package.
        let path: PathBuf = Path::new(".").join(path).components().collect();
        let command = format!("{command} {}", shell::word(&path.to_string_lossy()));
        Ok(RunnerSelection { text, command, warnings })
    }

    fn title<'a>(&self, matrix: &'a Matrix, test: TestId) -> Result<&'a str> {
        match matrix.details.selector(test) {
            Some(Selector::Titled { title, .. }) => Ok(title),
            None => Ok(matrix.tests.get(test)),
            Some(_) => Err(foreign(matrix, test, self.runner, "\"Cart adds an item\"")),
        }
    }
}

fn file(matrix: &Matrix, test: TestId) -> Option<&str> {
    match matrix.details.selector(test)? {
        Selector::Titled { file, .. } => Some(file),
        _ => None,
    }
}

fn sure_file(matrix: &Matrix, test: TestId) -> Option<&str> {
    match matrix.details.selector(test)? {
        Selector::Titled { file, is_file_sure: true, .. } => Some(file),
        _ => None,
    }
}

/// The script's `DROPPED_FILES` and `WATCHED`.
fn dropped_files(choice: &ChosenTests<'_>) -> (String, String) {
    let matrix = choice.matrix;
    let dropped = Mask::of(matrix.tests.len(), choice.dropped.iter().copied());
    let mut is_all_dropped = BTreeMap::new();
    for test in ids(matrix.tests.len()) {
        *is_all_dropped.entry(file(matrix, test)).or_insert(true) &= dropped.contains(test);
    }
    let (mut files, mut watched, mut positions) = (Vec::new(), Vec::new(), FxHashMap::default());
    for (file, paths) in &matrix.details.test_files {
        if is_all_dropped.get(&Some(file)) != Some(&true) {
            continue;
        }
        let position = |it @ Watched { path, digest }: &_| {
            *positions.entry(it.clone()).or_insert_with(|| {
                let digest = digest.as_deref().map_or("null".to_owned(), literal);
                watched.push(format!("{}, {digest}", literal(path)));
                watched.len() - 1
            })
        };
        // In a string, since the runner compiles the script again for each file that it does load.
        let listed = serde_json::Value::from_iter(paths.iter().map(position));
        files.push(format!("{}, \"{listed}\"", literal(file)));
    }
    (array(files), array(watched))
}

/// Of arrays with these contents.
fn array(rows: Vec<String>) -> String {
    format!("[\n{}]", String::from_iter(rows.iter().map(|row| format!("  [{row}],\n"))))
}

/// Editors and older parsers end a line at U+2028 and U+2029, which JSON leaves bare. Vitest
/// rewrites `import.meta` even in a string.
fn literal(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    json.replace('\u{2028}', r"\u2028")
        .replace('\u{2029}', r"\u2029")
        .replace("import.meta", r"import\u002emeta")
}

fn name_warning(path: &str) -> Option<Warning> {
    (!path.ends_with(".cjs")).then(|| {
        let name = quoted(path);
        let message =
            format!("{name} is a CommonJS script, and may not load unless it ends in .cjs; give -o such a name");
        Warning::new("script-name", message)
    })
}
