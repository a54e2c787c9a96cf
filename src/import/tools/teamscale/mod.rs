//! Teamscale's testwise coverage. Version 1 names the files under each test, and version 2 refers
//! to a list of them, which may come before or after the tests.

mod lines;
mod report;

use self::lines::LineRequirements;
use self::report::{Entry, TeamscaleReport};
use super::{java, test_code};
use crate::bits::TestId;
use crate::error::{Error, Result};
use crate::import::reader::Reader;
use crate::import::source::Source;
use crate::import::{Criterion, Format, ReadOptions, exclude, limits};
use crate::matrix::{Cost, Matrix, MatrixBuilder, TestOutcome};
use crate::message::quoted;

pub const READER: Reader = Reader {
    format: Format::Teamscale,
    criteria: &[Criterion::Line],
    recognises: |source| is_recognised(&source.head),
    read,
};

fn is_recognised(head: &str) -> bool {
    let is_key = |key: &str| {
        head.split(&format!("\"{key}\"")).skip(1).any(|rest| rest.trim_start().starts_with(':'))
    };
    // A long list of files can push the tests out of view.
    let starts_with_files = || {
        let start: String = head.chars().filter(|char| !char.is_whitespace()).take(100).collect();
        ["path", "coverableLines"]
            .iter()
            .any(|key| start.contains(&format!(r#""files":[{{"{key}":"#)))
    };
    let has_tests = || {
        ["tests", "executionUnits"].into_iter().any(is_key)
            && ["uniformPath", "coveredLines"].into_iter().any(is_key)
    };
    head.trim_start().starts_with('{') && (has_tests() || starts_with_files())
}

fn read(source: Source<'_>, options: &ReadOptions) -> Result<Matrix> {
    if source.is_folder() {
        return Err(Error::new("this is a folder").fix("name the JSON files in it, with --shards"));
    }
    let TeamscaleReport { is_partial, files, entries } =
        TeamscaleReport::read(source.into_reader())?;
    let (mut builder, mut lines) = (MatrixBuilder::new(), LineRequirements::default());
    for file in &files {
        let ranges = file.coverable_lines.as_deref().unwrap_or_default();
        lines.add(&mut builder, &file.path, ranges, None)?;
    }
    for entry in &entries {
        if entry.uniform_path.is_empty() {
            return Err(Error::new("a test has an empty uniformPath").fix("give each test a name"));
        }
        let test = builder.test_id(&entry.name());
        limits::check_counts(builder.test_count(), 0)?;
        add_facts(&mut builder, test, entry)?;
        for part in entry.with_members() {
            for (file, ranges) in part.covered(&files)? {
                lines.add(&mut builder, &file, ranges, Some(test))?;
            }
        }
    }
    if builder.requirement_count() == 0 {
        return Err(Error::new("this report has no coverage of any test")
            .fix("run the tests under the profiler with mode=testwise, and check its includes"));
    }
    let mut matrix = builder.build()?.described("Teamscale's testwise coverage of lines");
    matrix.omits_idle_tests = is_partial;
    let class_of = |test| java::before(test, &['(', '[', '$']).rsplit('/').take(2);
    let classes: Vec<&str> = matrix.tests().flat_map(class_of).collect();
    let is_excluded = exclude::whole_files(&options.exclude)?;
    let warning = test_code::in_files_named(&matrix, &classes, is_excluded);
    matrix.warnings.extend(warning);
    Ok(matrix)
}

/// The invocations of one method may each have an entry under the same name.
fn add_facts(builder: &mut MatrixBuilder, test: TestId, entry: &Entry) -> Result<()> {
    let mut outcome = None;
    for result in entry.with_members().filter_map(|part| part.result.as_deref()) {
        outcome = outcome.max(Some(outcome_of(result)?));
    }
    let duration = |part: &Entry| part.duration.as_ref().map(|it| it.to_string().parse::<Cost>());
    let seconds = match duration(entry) {
        Some(stated) => vec![stated?],
        None => entry.with_members().filter_map(duration).collect::<Result<_>>()?,
    };
    let facts = builder.details.test_mut(test);
    facts.outcome = facts.outcome.max(outcome);
    facts.seconds = facts.seconds.into_iter().chain(seconds).reduce(Cost::plus);
    Ok(())
}

fn outcome_of(result: &str) -> Result<TestOutcome> {
    match &*result.to_ascii_uppercase() {
        "PASSED" => Ok(TestOutcome::Passed),
        "IGNORED" | "SKIPPED" | "INCONCLUSIVE" => Ok(TestOutcome::Skipped),
        "FAILURE" | "ERROR" => Ok(TestOutcome::Failed),
        _ => Err(Error::new(format!("{} is no result of a test", quoted(result)))
            .fix("the results are PASSED, IGNORED, SKIPPED, INCONCLUSIVE, FAILURE and ERROR")),
    }
}
