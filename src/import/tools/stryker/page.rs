//! The HTML page of a Stryker report. A script in it assigns the whole JSON to the viewer.

use std::io::{self, Read};

use super::report::StrykerReport;
use crate::error::{Error, Result};
use crate::import::ReadOptions;
use crate::import::source::Source;

/// Where older versions of StrykerJS and Stryker4s put that script.
const SCRIPTS: [&str; 2] = ["bind-mutation-test-report.js", "report.js"];
/// So that no string ends the script, its writers split each one after every `<`.
const SPLITS: [&str; 2] = [r#"<"+""#, r#"<" + ""#];

/// Any page will do, since the viewer's own code pushes every telling word out of view.
pub fn is_recognised(head: &str) -> bool {
    let starts_with = |start: &str| {
        head.trim_start()
            .get(..start.len())
            .is_some_and(|prefix| prefix.eq_ignore_ascii_case(start))
    };
    ["<!doctype html", "<html", "document.querySelector('mutation-test"]
        .into_iter()
        .any(starts_with)
}

pub fn read(source: Source<'_>, options: &ReadOptions) -> Result<StrykerReport> {
    let scripts = SCRIPTS.map(|name| (name, source.companion(name)));
    let page = source.into_text()?;
    if let Some(report) = assigned_report(&page)? {
        return Ok(report);
    }
    let loaded = scripts.into_iter().find_map(|(name, path)| path.filter(|_| page.contains(name)));
    if let Some(path) = loaded {
        let script = Source::open(&path, options)?.into_text();
        let report = script.and_then(|script| assigned_report(&script));
        if let Some(report) = report.map_err(|error| error.in_file(path.display()))? {
            return Ok(report);
        }
    }
    Err(Error::new("this HTML page holds no Stryker report, and suitecut reads no other page").fix(
        "give the tool's JSON, XML or data file, such as mutation.json, mutations.xml or .coverage",
    ))
}

fn assigned_report(text: &str) -> Result<Option<StrykerReport>> {
    let Some(json) = assigned_json(text) else { return Ok(None) };
    // Blanks stand for what comes before, so that an error has its place in the page.
    let before = &text[..text.len() - json.len()];
    let lines = io::repeat(b'\n').take(before.matches('\n').count() as u64);
    let columns = io::repeat(b' ').take(before.rsplit('\n').next().map_or(0, str::len) as u64);
    let json =
        SPLITS.iter().fold(json.trim_end().to_owned(), |json, split| json.replace(split, "<"));
    StrykerReport::read_start(io::BufReader::new(lines.chain(columns)).chain(json.as_bytes()))
        .map(Some)
}

/// From the JSON to the end of the text. The viewer's own objects have no quoted keys.
fn assigned_json(text: &str) -> Option<&str> {
    text.match_indices(".report").find_map(|(at, word)| {
        let json = text[at + word.len()..].trim_start().strip_prefix('=')?.trim_start();
        json.strip_prefix('{')?.trim_start().starts_with('"').then_some(json)
    })
}
