//! The tests by their files and titles. Those that share both cannot be selected apart, and are one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::answers::Answers;
use super::launch::TitlesByFile;
use crate::bits::{Id, Per, TestId};
use crate::collect::subject::Subject;
use crate::javascript::{sources, test_name, trim};
use crate::message::printable;

#[derive(Default)]
pub struct TitleIndex {
    /// Each test's file, and its titles as the runner has them, with how many tests have each.
    tests: Per<TestId, (PathBuf, BTreeMap<String, usize>)>,
    by_title: FxHashMap<PathBuf, FxHashMap<String, TestId>>,
}

impl TitleIndex {
    pub fn of(root: &Path, answers: &Answers, subject: &mut Subject) -> Self {
        let mut test_index = Self::default();
        for run in &answers.files {
            let file = sources::name_of(root, &run.path);
            let mut counts = FxHashMap::<&str, usize>::default();
            run.tests.iter().for_each(|test| *counts.entry(&test.title).or_default() += 1);
            for title in run.tests.iter().map(|test| &test.title) {
                let test = subject.tests.intern(&test_name(&file, title));
                let (path, titles) = test_index.tests.grown_to(test);
                path.clone_from(&run.path);
                // A file may run in several projects. Too low a count only has more tests run.
                let count = titles.entry(title.clone()).or_insert(usize::MAX);
                *count = counts[&**title].min(*count);
                test_index
                    .by_title
                    .entry(run.path.clone())
                    .or_default()
                    .insert(title.clone(), test);
            }
        }
        test_index
    }

    pub fn find(&self, path: &Path, title: &str) -> Option<TestId> {
        self.by_title.get(path)?.get(title).copied()
    }

    pub fn titles(&self, tests: impl Iterator<Item = TestId>) -> TitlesByFile<'_> {
        let mut all = TitlesByFile::new();
        for (path, titles) in tests.map(|test| &self.tests[test]) {
            all.entry(path).or_default().extend(titles.keys().map(String::as_str));
        }
        all
    }

    /// Those that the names do not spell out, by the tests' positions.
    pub fn hidden_titles(&self) -> BTreeMap<usize, String> {
        let hidden = self.script_titles().filter(|(_, title, _)| printable(title).trim() != *title);
        hidden.map(|(at, title, _)| (at, title.to_owned())).collect()
    }

    /// How many more tests have a test's file and title, by its position.
    pub fn namesakes(&self) -> BTreeMap<usize, usize> {
        let repeated = self.script_titles().filter(|&(.., count)| count > 1);
        repeated.map(|(at, _, count)| (at, count - 1)).collect()
    }

    /// Each test's position, the title by which a script finds it, and how many tests that finds.
    fn script_titles(&self) -> impl Iterator<Item = (usize, &str, usize)> {
        self.tests.entries().filter_map(|(test, (_, titles))| {
            let title = trim(titles.keys().next()?);
            let found = titles.iter().filter(|(other, _)| trim(other) == title);
            Some((test.index(), title, found.map(|(_, count)| count).sum()))
        })
    }
}
