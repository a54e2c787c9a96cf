//! Stryker's report, which StrykerJS, Stryker.NET, Stryker4s and other tools write.

mod hook;
mod loading;
mod naming;
mod page;
mod reach;
mod report;

use self::naming::StrykerTests;
use self::report::{MutantStatus, StrykerReport};
use crate::error::{Error, Result};
use crate::import::reader::Reader;
use crate::import::source::Source;
use crate::import::{Criterion, Format, ReadOptions};
use crate::matrix::{Matrix, MatrixBuilder, Place, Status};
use crate::message::counted;

pub const READER: Reader = Reader {
    format: Format::Stryker,
    criteria: &[Criterion::Mutant],
    recognises: |source| is_recognised(&source.head) || page::is_recognised(&source.head),
    read,
};

const TOP_KEYS: [&str; 10] = [
    "$schema",
    "config",
    "files",
    "framework",
    "performance",
    "projectRoot",
    "schemaVersion",
    "system",
    "testFiles",
    "thresholds",
];

fn is_recognised(head: &str) -> bool {
    let Some(body) = head.trim_start().strip_prefix('{') else { return false };
    let has = |key: &str| body.contains(&format!("\"{key}\""));
    if has("mutatorName") || has("schemaVersion") && (has("files") || has("thresholds")) {
        return true;
    }
    // A long source or configuration can push every telling key out of view.
    let first_key = body.trim_start().strip_prefix('"').and_then(|rest| rest.split('"').next());
    first_key.is_some_and(|key| TOP_KEYS.contains(&key))
        && serde_json::from_str::<serde::de::IgnoredAny>(head).is_err()
}

fn read(source: Source<'_>, options: &ReadOptions) -> Result<Matrix> {
    if source.is_folder() {
        return Err(Error::new("this is a folder, and a Stryker report is a file")
            .fix("StrykerJS writes reports/mutation/mutation.json"));
    }
    let mut report = if page::is_recognised(&source.head) {
        page::read(source, options)?
    } else {
        StrykerReport::read(source.into_reader())?
    };
    if report.mutants().next().is_none() {
        return Err(Error::new("this Stryker report has no mutants")
            .fix("check the files that Stryker's mutate option selects"));
    }
    let mut builder = MatrixBuilder::new();
    if is_of_command_runner(&report) {
        forget_tests(&mut report);
        warn_of_no_killers(
            "Stryker's command runner reports the whole suite as one test",
            &mut builder,
        );
    } else if lacks_killers(&report) {
        warn_of_no_killers(
            "this Stryker report does not say which tests killed each mutant",
            &mut builder,
        );
    } else if let Some(fix) = truncation_fix(&report) {
        builder.warn_of_truncation(fix);
    }
    add_mutants(&report, &mut builder);
    let sources = report.sources.iter().filter_map(|(path, raw)| {
        Some((naming::relative(path, &report), serde_json::from_str(raw.get()).ok()?))
    });
    builder.details.sources = sources.collect();
    builder.details.test_files = loading::test_files(&report);
    let pending = report.mutants().filter(|mutant| mutant.status == MutantStatus::Pending).count();
    if pending > 0 {
        let count = counted(pending, "mutant");
        let message = format!(
            "the run did not finish, so the suite may miss {count} still pending; \
             let Stryker finish, and reduce again"
        );
        builder.warn("unfinished-run", message);
    }
    Ok(builder.build()?.described("a Stryker report of mutants"))
}

fn add_mutants(report: &StrykerReport, builder: &mut MatrixBuilder) {
    let needed = report.mutants().flat_map(|mutant| reach::detectors(report, mutant));
    let tests = StrykerTests::add(report, needed, builder);
    for (path, mutants) in &report.files {
        let file = &naming::relative(path, report);
        for mutant in mutants {
            let requirement = builder.new_requirement(&naming::label(file, mutant));
            let (line, operator) = (mutant.location.start.line, &*mutant.mutator_name);
            let status = Status::from(mutant.status);
            builder.details.set_place(requirement, Place { file, line, operator });
            builder.details.set_anchor(requirement, naming::anchor(mutant));
            builder.details.set_status(requirement, status);
            for test in tests.of(&mutant.killers) {
                builder.hits_of(test).push(requirement);
            }
            for test in tests.of(reach::reached_by(report, mutant)) {
                builder.reach_of(test).push(requirement);
            }
            if status.is_detected() && tests.of(&mutant.killers).next().is_none() {
                builder.details.set_suspects(requirement, reach::suspects(report, &tests, mutant));
            }
        }
    }
    reach::note_tests(report, &tests, builder);
}

/// Older reports have no configuration, and show it by that runner's one test.
fn is_of_command_runner(report: &StrykerReport) -> bool {
    match report.test_runner() {
        Some(runner) => runner == "command",
        None => report.tests().map(|test| &test.name).eq(["All tests"]),
    }
}

fn forget_tests(report: &mut StrykerReport) {
    report.test_files.clear();
    for mutant in report.files.iter_mut().flat_map(|(_, mutants)| mutants) {
        mutant.killers.clear();
        mutant.coverers.clear();
    }
}

fn lacks_killers(report: &StrykerReport) -> bool {
    let has_kills = report.mutants().any(|mutant| mutant.status == MutantStatus::Killed);
    report.mutants().all(|mutant| mutant.killers.is_empty())
        && (has_kills || report.tests().next().is_none())
}

fn warn_of_no_killers(cause: &str, builder: &mut MatrixBuilder) {
    let message = format!(
        "{cause}; to reduce, run a current Stryker with your test runner's plugin, as in \
         stryker run --testRunner jest --disableBail --reporters json, or \
         dotnet stryker --disable-bail --reporter json"
    );
    builder.warn("no-killers", message);
}

/// Only StrykerJS records whether it stopped at the first killer. With the others, it shows in that
/// no mutant has two.
fn truncation_fix(report: &StrykerReport) -> Option<&'static str> {
    if let Some(config) = &report.config
        && (report.tool().is_none() || report.is_by("StrykerJS") || config.disable_bail.is_some())
    {
        return (config.disable_bail != Some(true))
            .then_some("set disableBail to true, or use stryker run --disableBail");
    }
    let killers = || report.mutants().map(|mutant| &mutant.killers);
    let has_two_killers = killers().any(|ids| ids.windows(2).any(|pair| pair[0] != pair[1]));
    if has_two_killers || killers().all(Vec::is_empty) {
        return None;
    }
    Some(if report.is_by("Infection") {
        "use another tool, since Infection records one killer at most"
    } else {
        "use stryker run --disableBail or dotnet stryker --disable-bail, unless you did (the sign is that no mutant has two killers)"
    })
}
