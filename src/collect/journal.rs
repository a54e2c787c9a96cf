//! The verdicts so far, from which an interrupted confirmation resumes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use serde_json::json;

use super::events::{self, Event};
use crate::error::{Error, Result};

const START: &str = r#"{"suitecut_resume":"#;

/// Fails if some other file has this name.
pub fn check(path: &Path) -> Result<()> {
    match first_line(path) {
        Some(line) if !line.starts_with(START) => {
            Err(Error::new("this is not the progress of a run, which is kept here")
                .in_file(path.display())
                .fix("move it, or give -o another name"))
        }
        _ => Ok(()),
    }
}

/// Leaves in the file only the whole verdicts of a run with the same `key`, and returns them.
pub fn open(path: &Path, key: &serde_json::Value) -> Result<Vec<Event>> {
    let header = format!("{START}{key}}}");
    let mut earlier =
        if first_line(path).as_ref() == Some(&header) { events::read(path)? } else { Vec::new() };
    earlier.retain(|event| matches!(event, Event::Verdict(_)));
    let write = || {
        let mut file = AtomicWriteFile::open(path)?;
        writeln!(file, "{header}")?;
        for event in &earlier {
            if let Event::Verdict(verdict) = event {
                file.write_all(format!("{}\n", json!({ "verdict": verdict })).as_bytes())?;
            }
        }
        file.commit()
    };
    write().map_err(|error| Error::from(error).in_file(path.display()))?;
    Ok(earlier)
}

fn first_line(path: &Path) -> Option<String> {
    let line = BufReader::new(std::fs::File::open(path).ok()?).lines().next()?;
    Some(line.unwrap_or_default())
}
