//! Warns if the tests' own code was measured, since each test is then kept for its own lines.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::functions::Functions;
use super::rust_source;
use crate::bits::{Per, RequirementId, ids};
use crate::import::ReadOptions;
use crate::import::exclude::Pattern;
use crate::import::source::Source;
use crate::matrix::Matrix;
use crate::message::{Warning, printable};

const CODE: &str = "measured-tests";
const WHOLE_FILE: RangeInclusive<u32> = 0..=u32::MAX;
const MOST_SOURCE_BYTES: u64 = 16 << 20;

type Hits = Vec<(u32, RequirementId)>;

pub fn warning(
    matrix: &Matrix,
    functions: &Functions,
    tracefile: Option<&Path>,
    options: &ReadOptions,
) -> Option<Warning> {
    let mut hitters: Per<RequirementId, usize> = Per::filled(0, matrix.requirements.len());
    for test in ids(matrix.tests.len()) {
        matrix.rows.get(test).iter().for_each(|requirement| hitters[requirement] += 1);
    }
    let tests: FxHashSet<&str> = matrix.tests().collect();
    let (mut flags, mut unexplained) = (String::new(), FxHashSet::default());
    for (file, hits) in hit_places(matrix, &hitters, options) {
        let is_line = |&&(line, at): &&_| matrix.requirements.get(at) == format!("{file}:{line}");
        let alone = || hits.iter().filter(|(_, at)| hitters[*at] == 1).filter(is_line);
        let ranges = match rust_text(file, tracefile, options) {
            Some(text) => match rust_source::test_ranges(&text) {
                ranges if !ranges.is_empty() && is_named_for_tests(file) => vec![WHOLE_FILE],
                ranges => ranges,
            },
            None if alone().next().is_some() && is_named_for_tests(file) => vec![WHOLE_FILE],
            None => {
                unexplained.extend(alone().map(|&(_, at)| at));
                functions.test_ranges(file, &tests)
            }
        };
        let is_hit =
            |range: &&RangeInclusive<u32>| hits.iter().any(|(line, _)| range.contains(line));
        flags.extend(ranges.iter().filter(is_hit).map(|range| exclusion(file, range)));
    }
    if !flags.is_empty() {
        let fault = "the tests' own code was measured, so a test is kept for its own lines";
        return Some(Warning::new(CODE, format!("{fault}; leave it out with{flags}")));
    }
    let measured: Vec<_> =
        ids(matrix.tests.len()).filter(|&test| matrix.has_own_hits(test)).collect();
    let has_own_line = |&test| matrix.rows.get(test).iter().any(|at| unexplained.contains(&at));
    (measured.len() > 1 && measured.iter().all(has_own_line)).then(|| {
        let message = "each test alone hits some line, as when the tests' own code is measured; \
            if it is, leave it out with --exclude FILE or --exclude FILE:FROM-TO";
        Warning::new(CODE, message)
    })
}

/// For each file, the requirements that some test hits and `--exclude` leaves, with their lines.
fn hit_places<'a>(
    matrix: &'a Matrix,
    hitters: &Per<RequirementId, usize>,
    options: &ReadOptions,
) -> BTreeMap<&'a str, Hits> {
    let mut files: BTreeMap<&str, Hits> = BTreeMap::new();
    for (requirement, _) in hitters.entries().filter(|&(_, &count)| count > 0) {
        if let Some(place) = matrix.details.place(requirement) {
            files.entry(place.file).or_default().push((place.line, requirement));
        }
    }
    // A pattern that does not parse is refused once all inputs are read.
    for pattern in options.exclude.iter().filter_map(|text| Pattern::parse(text).ok()) {
        for (_, hits) in files.iter_mut().filter(|(file, _)| pattern.matches(file)) {
            hits.retain(|(line, _)| !pattern.lines.contains(line));
        }
    }
    files
}

/// A relative path starts at the project's root: above the tracefile, or else here.
fn rust_text(file: &str, tracefile: Option<&Path>, options: &ReadOptions) -> Option<String> {
    if !file.ends_with(".rs") {
        return None;
    }
    let roots = tracefile.into_iter().flat_map(|path| path.ancestors().skip(1));
    let is_source = |path: &PathBuf| {
        path.metadata().is_ok_and(|about| about.is_file() && about.len() <= MOST_SOURCE_BYTES)
    };
    let path = roots.chain([Path::new("")]).map(|root| root.join(file)).find(is_source)?;
    Source::open(&path, options).and_then(Source::into_text).ok()
}

/// Such as `tests/a.rs`, `src/tests.rs`, `test_a.c`, `a_test.cc` and `a.spec.js`.
fn is_named_for_tests(file: &str) -> bool {
    let mut parts = file.rsplit(['/', '\\']);
    let (name, folder) = (parts.next().unwrap_or(file), parts.next().unwrap_or_default());
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let endings = ["_test", "_tests", "_unittest", ".test", ".spec"];
    matches!(folder, "test" | "tests" | "__tests__")
        || stem == "tests"
        || stem.starts_with("test_")
        || endings.iter().any(|ending| stem.ends_with(ending))
}

fn exclusion(file: &str, lines: &RangeInclusive<u32>) -> String {
    let place = match (*lines.start(), *lines.end()) {
        _ if *lines == WHOLE_FILE => file.to_owned(),
        (first, u32::MAX) => format!("{file}:{first}-"),
        (first, last) => format!("{file}:{first}-{last}"),
    };
    let place = printable(&if place.starts_with('-') { format!("./{place}") } else { place });
    format!(" --exclude {}", shlex::try_quote(&place).expect("a NUL byte is not printable"))
}
