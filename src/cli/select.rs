//! `suitecut select`

use std::path::Path;
use std::process::ExitCode;

use clap::Args;

use super::change::{ChangeFlags, ChangeSelection};
use super::interrupt::done_or_interrupted;
use super::output::{Destination, tell, warn};
use super::request::{Prepared, Request};
use super::suite::{NamedSuite, SuiteFlags, To};
use crate::bits::TestId;
use crate::error::Result;
use crate::export;
use crate::impact::{Impact, summary};
use crate::import::collected::project::Language;
use crate::matrix::Matrix;
use crate::message::{Warning, counted, examples};

/// Choose the tests for what has changed since a matrix was collected
#[derive(Args)]
#[command(after_help = "Example:
  suitecut select matrix.csv --dropped -o drop.txt
  pytest --suitecut-drop=drop.txt")]
#[command(mut_arg("inputs", |it| it.help("The matrix that collect -o wrote, with its .meta.json beside it")))]
pub struct SelectArguments {
    #[command(flatten)]
    request: Request,
    #[command(flatten)]
    change: ChangeFlags,
    #[command(flatten)]
    suite: SuiteFlags,
}

pub fn run(
    SelectArguments { request, change, suite: mut flags }: SelectArguments,
) -> Result<ExitCode> {
    let quiet = flags.output.quiet;
    let destination = flags.destination(&request)?;
    let ChangeSelection {
        collected: Prepared { mut matrix, options, .. },
        impacts,
        demands,
        outcome,
    } = change.select(&request, flags.order, quiet, |matrix| flags.links(matrix))?;
    destination.refuse_overwrite("-o", &matrix.opened)?;
    // A test that is gone cannot be run, and another may have taken its name.
    let is_there =
        |&test: &TestId| impacts.iter().all(|it| !it.files.gone.contains(matrix.tests.get(test)));
    let [mut kept, dropped] = [outcome.kept.clone(), outcome.dropped()]
        .map(|it| Vec::from_iter(it.into_iter().filter(is_there)));
    impacts.iter().for_each(|impact| impact.files.renew(&mut matrix.details.test_files));
    // A script that knew only the chosen tests would miss those whose titles have changed.
    flags.dropped |=
        has_language(&impacts, Language::JavaScript) && matches!(flags.to, To::Runner(_));
    if let ([impact], Some(file)) = (&impacts[..], destination.file())
        && impact.language == Language::Python
        && flags.dropped
    {
        write_note(file, impact, &matrix, &dropped)?;
    }
    let mut warnings = Vec::new();
    if !flags.dropped {
        warnings.extend(add_unknown_tests(&impacts, flags.to, &mut matrix, &mut kept));
    }
    let problem = (&demands.matrix, &demands.policy, &options);
    let written = flags.write(
        destination,
        &NamedSuite {
            matrix: &matrix,
            kept,
            dropped,
            problem,
            outcome: &outcome,
            is_for_change: true,
        },
    )?;
    if written.is_read {
        warn(&[outcome.warnings(), &warnings, &written.warnings].concat());
    }
    if written.is_read && !quiet {
        tell(summary::summary(&impacts, &demands, &outcome));
        if let Some(how_to_run) = written.how_to_run {
            tell(how_to_run);
        }
    }
    Ok(done_or_interrupted())
}

fn has_language(impacts: &[Impact], language: Language) -> bool {
    impacts.iter().any(|impact| impact.language == language)
}

fn write_note(list: &Path, impact: &Impact, matrix: &Matrix, dropped: &[TestId]) -> Result<()> {
    let note = impact.files.note(&dropped.iter().map(|&test| matrix.tests.get(test)).collect());
    let mut path = list.as_os_str().to_owned();
    path.push(".state.json");
    Destination::open(Some(path.as_ref()), &[])?
        .write(|out| export::json::write_pretty(out, &note))
        .map(drop)
}

/// A selection of the kept tests has to name those that the matrix cannot know.
fn add_unknown_tests(
    impacts: &[Impact],
    to: To,
    matrix: &mut Matrix,
    kept: &mut Vec<TestId>,
) -> Option<Warning> {
    let files = || impacts.iter().map(|impact| &impact.files);
    let unsettled = Vec::from_iter(files().flat_map(|it| &it.unsettled));
    match to {
        // Cargo cannot be given a file. Its selection then names the dropped tests instead.
        To::Runner(_) if has_language(impacts, Language::Rust) => {
            for run in &mut matrix.details.cargo_runs {
                run.has_unnamed_tests |= !unsettled.is_empty() || kept.is_empty();
            }
            return None;
        }
        To::Runner(_) => {
            kept.extend(unsettled.iter().map(|file| matrix.add_test(file)));
            let message = "nothing is to run, but with an empty file pytest runs everything; --dropped has no such case";
            return kept.is_empty().then(|| Warning::new("empty-selection", message));
        }
        To::List => {
            let new = files().flat_map(|it| &it.new).map(|test| matrix.add_test(test));
            let new = Vec::from_iter(new.filter(|test| !kept.contains(test)));
            kept.extend(new);
        }
        To::Json | To::Matrix => {}
    }
    (!unsettled.is_empty()).then(|| {
        let (count, names) = (counted(unsettled.len(), "file"), examples(&unsettled));
        let message = format!("{count} may have tests that this list lacks: {names}; --dropped runs those, and so does a selection for the runner");
        Warning::new("unknown-tests", message)
    })
}
