//! `suitecut verify`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::CHECK_FAILED;
use super::input::{self, Input};
use super::output::{Destination, tell, warn};
use crate::audit::{Audit, Minimality, StoredSuite};
use crate::error::{Error, Result};
use crate::export::list::line_of;
use crate::import::ReadOptions;
use crate::import::source::Source;
use crate::matrix::Matrix;
use crate::message::{counted, grouped};

/// Check that a suite loses nothing, and recheck the proof of a JSON result
#[derive(Args)]
#[command(after_help = "Example:\n  suitecut verify kills.csv --suite keep.txt")]
pub struct Arguments {
    /// A list of test names, one a line, or a result of `reduce --to json`; - reads a pipe
    #[arg(long, value_name = "FILE")]
    suite: PathBuf,
    /// Show no summary and no progress; findings and warnings remain
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    input: Input,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let path = Some(arguments.suite.as_path()).filter(|&path| path != "-");
    if path.is_none() && arguments.input.paths().contains(&None) {
        return Err(Error::new("the input and the suite cannot both come from the pipe")
            .fix("name a file for one"));
    }
    let (name, source) = input::open(path, &ReadOptions::default(), false);
    let stored = source
        .and_then(Source::into_text)
        .and_then(StoredSuite::parse)
        .map_err(|error| error.in_file(name))?;
    let options = arguments.input.options(stored.options().read);
    let matrix = arguments.input.read(&options, arguments.quiet)?;
    let audit = Audit::of(&matrix, &stored);
    warn(matrix.warnings());
    let is_read = Destination::StandardOutput.write(|out| write_findings(out, &matrix, &audit))?;
    if is_read && !arguments.quiet {
        tell(summary(&matrix, &audit));
    }
    Ok(if audit.has_passed() { ExitCode::SUCCESS } else { CHECK_FAILED.into() })
}

fn write_findings(out: &mut dyn Write, matrix: &Matrix, audit: &Audit) -> io::Result<()> {
    for &lost in &audit.coverage.lost {
        writeln!(out, "lost: {}", line_of(matrix.requirements.get(lost)))?;
    }
    audit.unknown.iter().try_for_each(|name| writeln!(out, "unknown: {}", line_of(name)))?;
    audit.false_claims.iter().try_for_each(|claim| writeln!(out, "false: {claim}"))
}

fn summary(matrix: &Matrix, audit: &Audit) -> String {
    let suite = format!("The suite of {}", counted(audit.size, "test"));
    let all = counted(audit.coverage.coverable, "coverable requirement");
    let mut lines = vec![match audit.coverage.lost.len() {
        0 => format!("{suite} loses none of {all}."),
        lost => format!("{suite} loses {} of {all}.", grouped(lost)),
    }];
    if !audit.unknown.is_empty() {
        lines.push(format!(
            "It also has {} that the input does not know.",
            counted(audit.unknown.len(), "name")
        ));
    }
    if !audit.false_claims.is_empty() {
        lines.push(
            "The result does not hold for this input: one of the two has been changed.".into(),
        );
    }
    lines.extend(audit.minimality.as_ref().filter(|_| audit.has_passed()).map(minimality));
    lines.push(format!("Read as {}.", matrix.understood_as));
    lines.join("\n")
}

fn minimality(&Minimality { cost, certified, claimed }: &Minimality) -> String {
    let proves =
        format!("the certificate proves that no suite costs less than {}", grouped(certified));
    if certified == cost {
        format!("It is minimal: {proves}.")
    } else if claimed == cost {
        format!(
            "That its cost of {} is minimal rests on the search, which is not rechecked; {proves}.",
            grouped(cost)
        )
    } else if claimed > certified {
        format!(
            "Its cost of {} is not proven minimal: {proves}, and the bound of {} rests on the search.",
            grouped(cost),
            grouped(claimed)
        )
    } else {
        format!("Its cost of {} is not proven minimal: {proves}.", grouped(cost))
    }
}
