//! Names for a Stryker report's tests and mutants that do not depend on its running numbers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::report::{Mutant, Report};
use crate::bits::{Per, TestId, WordId, ids};
use crate::matrix::{MatrixBuilder, Selector};
use crate::message::{counted, examples};

/// Adds every test, and returns the test of each killer's id.
pub fn add_tests(report: &Report, builder: &mut MatrixBuilder) -> Per<WordId, TestId> {
    let mut seen = FxHashSet::default();
    let mut listed = Vec::new();
    let mut namesakes: FxHashMap<&str, usize> = FxHashMap::default();
    for (path, tests) in &report.test_files {
        for test in tests.iter().filter(|test| seen.insert(&test.id.0)) {
            listed.push((path, test));
            *namesakes.entry(&test.name).or_default() += 1;
        }
    }
    let mut names = UniqueNames::default();
    let mut by_id = FxHashMap::default();
    for (path, test) in listed {
        let (file, title) = (relative(path, report), test.name.clone());
        let name = match () {
            () if title.trim().is_empty() => test.id.0.clone(),
            () if namesakes[&*title] > 1 && !file.is_empty() => format!("{file}: {title}"),
            () => title.clone(),
        };
        let added = names.add(name, builder);
        builder.details.test_mut(added).selector = Some(Selector::Titled { file, title });
        by_id.insert(&*test.id.0, added);
    }
    let mut unlisted = Vec::new();
    let test_of = |killer| {
        let id = report.killer_ids.get(killer);
        by_id.get(id).copied().unwrap_or_else(|| {
            unlisted.push(id);
            names.add(id.to_owned(), builder)
        })
    };
    let tests = ids(report.killer_ids.len()).map(test_of).collect();
    if !unlisted.is_empty() {
        let (count, ids) = (counted(unlisted.len(), "killing test"), examples(unlisted));
        builder.warn(
            "unlisted-tests",
            format!("the report has only an id for {count}, which serves as the name: {ids}"),
        );
    }
    tests
}

/// How often each name was asked for.
#[derive(Default)]
struct UniqueNames(FxHashMap<String, usize>);

impl UniqueNames {
    fn add(&mut self, name: String, builder: &mut MatrixBuilder) -> TestId {
        let uses = self.0.entry(name.clone()).or_default();
        let before = builder.test_count();
        loop {
            *uses += 1;
            let test = match *uses {
                1 => builder.test_id(&name),
                number => builder.test_id(&format!("{name} #{number}")),
            };
            if builder.test_count() > before {
                return test;
            }
        }
    }
}

/// The end belongs to the label: `a && b` and `a && b && c` start at one place, and both become
/// `true`.
pub fn label(file: &str, mutant: &Mutant) -> String {
    let Mutant { mutator_name, replacement, description, location, .. } = mutant;
    let mut label = format!("{file}:{}:{}", location.start.line, location.start.column);
    label.extend(location.end.iter().map(|end| format!("-{}:{}", end.line, end.column)));
    label.extend([" ", mutator_name]);
    if let Some(change) = replacement.as_ref().or(description.as_ref()) {
        label.push(':');
        change.lines().for_each(|line| label.extend([" ", line.trim()]));
    }
    label
}

/// Older reports have absolute paths, which differ between the machines that ran the shards.
pub fn relative(path: &str, report: &Report) -> String {
    let path = path.replace('\\', "/");
    let root = report.project_root.as_deref().filter(|root| !root.is_empty());
    let root = root.map(|root| root.replace('\\', "/"));
    let inside = root.and_then(|root| {
        path.strip_prefix(root.trim_end_matches('/'))?.strip_prefix('/').map(str::to_owned)
    });
    inside.unwrap_or(path)
}
