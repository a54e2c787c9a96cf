//! Stryker's JSON report, which StrykerJS, Stryker.NET, Stryker4s and other tools write.

mod naming;
mod report;

use self::report::{Outcome, Report};
use crate::error::{Error, Result};
use crate::import::reader::Reader;
use crate::import::source::Source;
use crate::import::{Criterion, Format};
use crate::matrix::{Matrix, MatrixBuilder, Place};
use crate::message::counted;

pub const READER: Reader = Reader {
    format: Format::Stryker,
    criteria: &[Criterion::Mutant],
    recognises: |source| is_recognised(&source.head),
    read: |source, _| read(source),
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

fn read(source: Source<'_>) -> Result<Matrix> {
    if source.is_folder() {
        return Err(Error::new("this is a folder, and a Stryker report is a file")
            .fix("StrykerJS writes reports/mutation/mutation.json"));
    }
    let report = Report::read(source.into_reader())?;
    require_killers(&report)?;
    let mut builder = MatrixBuilder::new();
    let tests = naming::add_tests(&report, &mut builder);
    for (path, mutants) in &report.files {
        let file = &naming::relative(path, &report);
        for (mutant, killers) in mutants {
            let requirement = builder.new_requirement(&naming::label(file, mutant));
            let (line, operator) = (mutant.location.start.line, &*mutant.mutator_name);
            builder.details.set_place(requirement, Place { file, line, operator });
            builder.details.set_status(requirement, mutant.status.into());
            killers.iter().for_each(|&killer| builder.hits_of(tests[killer]).push(requirement));
        }
    }
    if let Some(fix) = truncation_fix(&report) {
        builder.warn_of_truncation(fix);
    }
    let pending = report.mutants().filter(|(mutant, _)| mutant.status == Outcome::Pending).count();
    if pending > 0 {
        let count = counted(pending, "mutant");
        builder.warn(
            "unfinished-run",
            format!("the run did not finish, so the suite may miss {count} still pending"),
        );
    }
    Ok(builder.build()?.described("a Stryker report of mutants"))
}

fn require_killers(report: &Report) -> Result<()> {
    let runner = report.config.as_ref().and_then(|config| config.test_runner.as_ref());
    let has_tests = report.test_files.iter().any(|(_, tests)| !tests.is_empty());
    let has_kills = report.mutants().any(|(mutant, _)| mutant.status == Outcome::Killed);
    let fault = match () {
        () if report.mutants().next().is_none() => {
            return Err(Error::new("this Stryker report has no mutants")
                .fix("check the files that Stryker's mutate option selects"));
        }
        () if runner.is_some_and(|runner| runner == "command") => {
            "Stryker's command runner reports the whole suite as one test"
        }
        () if report.killer_ids.len() == 0 && (has_kills || !has_tests) => {
            "this Stryker report does not say which tests killed each mutant"
        }
        () => return Ok(()),
    };
    Err(Error::new(fault)
        .fix("with your test runner's plugin, as in: stryker run --testRunner jest --disableBail --reporters json")
        .fix("for Stryker.NET: dotnet stryker --disable-bail --reporter json"))
}

/// Only StrykerJS records whether it stopped at the first killer. With the others, it shows in that
/// no mutant has two.
fn truncation_fix(report: &Report) -> Option<&'static str> {
    let framework = report.framework.as_ref().and_then(|framework| framework.name.as_deref());
    let is_javascript = framework.is_none_or(|name| name.eq_ignore_ascii_case("StrykerJS"));
    if let Some(config) = &report.config
        && (is_javascript || config.disable_bail.is_some())
    {
        return (config.disable_bail != Some(true))
            .then_some("set disableBail to true, or use stryker run --disableBail");
    }
    let has_two_killers =
        report.mutants().any(|(_, killers)| killers.windows(2).any(|pair| pair[0] != pair[1]));
    (report.killer_ids.len() > 0 && !has_two_killers).then_some(
        "use stryker run --disableBail or dotnet stryker --disable-bail, unless you did (the sign is that no mutant has two killers)",
    )
}
