//! Finds a Stryker report's tests among collected ones, which have other names.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::bits::{Per, TestId, ids};
use crate::javascript::title_key;
use crate::matrix::{Matrix, MatrixBuilder, Selector, Watched};
use crate::message::{Warning, counted, examples};

/// The file and the name of each test whose file is sure, by the key of its title.
pub struct CollectedTitles<'a>(FxHashMap<String, Vec<(&'a str, &'a str)>>);

impl<'a> CollectedTitles<'a> {
    pub fn among(matrices: impl IntoIterator<Item = &'a Matrix>) -> Self {
        let mut tests = FxHashMap::<_, Vec<_>>::default();
        for matrix in matrices {
            for (test, file, key) in titled(matrix, true) {
                let (namesakes, entry) =
                    (tests.entry(key).or_default(), (file, matrix.tests.get(test)));
                if !namesakes.contains(&entry) {
                    namesakes.push(entry);
                }
            }
        }
        Self(tests)
    }

    /// Adds an input's tests to a join, under the collected names, and returns their ids there. A kill
    /// by one of several namesakes is sure only with all of them, so its test needs the others.
    pub fn add_tests(&self, input: &Matrix, builder: &mut MatrixBuilder) -> Per<TestId, TestId> {
        let behind = self.behind(input);
        let add = |(row, names): (TestId, &Vec<&str>)| {
            let test = builder.test_id(names.first().copied().unwrap_or(input.tests.get(row)));
            for other in names.iter().skip(1) {
                let other = builder.test_id(other);
                builder.details.test_mut(test).needs.push(other);
            }
            test
        };
        behind.entries().map(add).collect()
    }

    pub fn warning(&self, report: &Matrix) -> Option<Warning> {
        if self.0.is_empty() {
            return None;
        }
        let behind = self.behind(report);
        let unmatched = titled(report, false).filter(|&(test, ..)| behind[test].is_empty());
        let names = Vec::from_iter(unmatched.map(|(test, ..)| report.tests.get(test)));
        (!names.is_empty()).then(|| {
            let (count, names) = (counted(names.len(), "test"), examples(&names));
            let message = format!(
                "the collected matrix lacks {count} of this report: {names}; if tests were renamed or removed, measure both again"
            );
            Warning::new("unmatched-tests", message)
        })
    }

    /// For each test of the report, the names of the collected tests that it stands for, that of its
    /// own file first. Under Jest, those include the namesakes that the report has in no other file.
    pub fn behind(&self, report: &Matrix) -> Per<TestId, Vec<&'a str>> {
        let mut names = Per::filled(Vec::new(), report.tests.len());
        let tests = Vec::from_iter(titled(report, false));
        let listed: FxHashSet<_> = tests.iter().map(|(_, file, key)| (*file, key)).collect();
        for (test, file, key) in &tests {
            let namesakes = || self.0.get(key).into_iter().flatten();
            let in_file = namesakes().filter(|(other, _)| other == file);
            let merged = namesakes().filter(|&&(other, _)| !listed.contains(&(other, key)));
            names[*test] = in_file.chain(merged).map(|&(_, name)| name).collect();
        }
        names
    }
}

/// Those of a join. Where a file's tests were collected, the run knows better than the sources what
/// the file depends on.
pub fn test_files<'a>(
    inputs: impl Iterator<Item = &'a Matrix> + Clone,
) -> BTreeMap<String, Vec<Watched>> {
    let collected_in = |input| FxHashSet::from_iter(titled(input, true).map(|(_, file, _)| file));
    let collected: FxHashSet<&str> = inputs.clone().flat_map(collected_in).collect();
    let mut files = BTreeMap::new();
    for input in inputs {
        let collected_here = collected_in(input);
        for (file, watched) in &input.details.test_files {
            if collected_here.contains(&**file) || !collected.contains(&**file) {
                files.entry(file.clone()).or_insert_with(|| watched.clone());
            }
        }
    }
    files
}

/// The tests that have a title and such a file, with that file and the title's key.
fn titled(matrix: &Matrix, is_sure: bool) -> impl Iterator<Item = (TestId, &str, String)> {
    ids(matrix.tests.len()).filter_map(move |test| match matrix.details.selector(test)? {
        Selector::Titled { file, title, is_file_sure } if *is_file_sure == is_sure => {
            Some((test, file.as_str(), title_key(title)))
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::import::join::{NamedMatrix, join};
    use crate::import::{Format, ReadOptions};
    use crate::{Options, reduce, verify};

    /// Each test is a file, a title and its one hit.
    fn input(is_file_sure: bool, tests: &[(&str, &str, &str)]) -> NamedMatrix {
        let mut builder = MatrixBuilder::new();
        for (number, &(file, title, hit)) in tests.iter().enumerate() {
            let name = if is_file_sure { format!("{file}::{title}") } else { number.to_string() };
            let test = builder.hit(&name, hit).test_id(&name);
            let selector =
                Selector::Titled { file: file.into(), title: title.into(), is_file_sure };
            builder.details.test_mut(test).selector = Some(selector);
            if !is_file_sure || file == "a" {
                let path = is_file_sure.to_string();
                builder
                    .details
                    .test_files
                    .insert(file.into(), vec![Watched { path, digest: None }]);
            }
        }
        NamedMatrix { name: "in".into(), format: Format::Matrix, matrix: builder.build().unwrap() }
    }

    /// In both orders, with `a::c x`, `b::c x` and `b::y`, which all cover one branch.
    fn joined(report: &[(&str, &str, &str)]) -> [Matrix; 2] {
        let collected = [("a", "c x", "branch"), ("b", "c x", "branch"), ("b", "y", "branch")];
        [0, 1].map(|turn| {
            let mut inputs = vec![input(true, &collected), input(false, report)];
            inputs.rotate_left(turn);
            join(inputs, &ReadOptions::default()).unwrap()
        })
    }

    fn kept(matrix: &Matrix) -> Vec<String> {
        let outcome = reduce(matrix, &Options::default()).unwrap();
        let mut names = outcome.selected().to_vec();
        names.sort();
        names
    }

    #[test]
    fn vitests_duplicates_in_a_file_are_one_test_and_its_namesakes_are_two() {
        for matrix in joined(&[("a", "c > x", "1"), ("a", "c > x", "2"), ("b", "c > x", "1")]) {
            assert_eq!((kept(&matrix), matrix.tests.len()), (vec!["a::c x".into()], 3));
            assert_eq!((titled(&matrix, true).count(), matrix.warnings().len()), (3, 0));
            let watched = vec![Watched { path: "true".into(), digest: None }];
            assert_eq!(matrix.details.test_files, BTreeMap::from([("a".into(), watched)]));
        }
    }

    #[test]
    fn a_kill_by_jests_merged_namesakes_keeps_them_all() {
        for matrix in joined(&[("b", "c x", "1")]) {
            assert_eq!(kept(&matrix), ["a::c x", "b::c x"]);
            assert_eq!(verify(&matrix, ["b::c x"]).missing, ["a::c x"]);
            assert_eq!(verify(&matrix, ["a::c x"]).lost.len(), 1);
        }
        for matrix in joined(&[("b", "c x", "1"), ("b", "y", "1")]) {
            assert_eq!(kept(&matrix), ["b::y"]);
        }
    }

    #[test]
    fn a_test_that_only_the_report_has_is_warned_of() {
        for matrix in joined(&[("b", "y", "1"), ("b", "renamed", "2")]) {
            assert_eq!(matrix.warnings()[0].code, "unmatched-tests");
            assert_eq!(kept(&matrix), ["1", "b::y"]);
        }
    }
}
