//! The verdicts so far, from which an interrupted confirmation resumes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use serde::{Deserialize, Serialize};

use super::confirm::Verdicts;
use super::kills::Killers;
use super::records::Records;
use super::runner::Ending;
use super::subject::Subject;
use crate::bits::{Id, Mask, Per, SiteId, TestId};
use crate::error::{Error, Result};
use crate::import::collected::Outcome;

const START: &str = r#"{"suitecut_resume":"#;

/// The default keeps nothing.
#[derive(Default)]
pub struct Journal(Option<(PathBuf, File)>);

#[derive(Deserialize, Serialize)]
struct Entry {
    site: usize,
    killers: Vec<(String, Ending)>,
    /// The tests that had failed with no mutant by then.
    unreliable: Vec<String>,
}

impl Journal {
    /// Fails if some other file has this name.
    pub fn check(path: &Path) -> Result<()> {
        if fs::read(path)
            .is_ok_and(|bytes| !bytes.is_empty() && !bytes.starts_with(START.as_bytes()))
        {
            return Err(Error::new("this is not the progress of a run, which is kept here")
                .in_file(path.display())
                .fix("move it, or give -o another name"));
        }
        Ok(())
    }

    /// Keeps and returns what a run with the same `key` has found.
    pub fn open(
        path: &Path,
        key: &serde_json::Value,
        subject: &Subject,
        records: &mut Records,
    ) -> Result<(Self, Verdicts)> {
        let header = format!("{START}{key}}}\n");
        let text = fs::read_to_string(path).unwrap_or_default();
        let mut lines = text.strip_prefix(&header).unwrap_or_default();
        // A run that was killed may have left its last line unfinished.
        lines = &lines[..lines.rfind('\n').map_or(0, |end| end + 1)];
        let mut verdicts = Per::filled(None, subject.sites.len());
        for (number, line) in (2..).zip(lines.lines()) {
            take(line, subject, records, &mut verdicts).ok_or_else(|| {
                let error = Error::new("the progress of the last run is damaged");
                error.in_file(path.display()).at_line(number).fix("delete it, to start again")
            })?;
        }
        let rewrite = || -> io::Result<File> {
            let mut file = AtomicWriteFile::open(path)?;
            write!(file, "{header}{lines}")?;
            file.commit()?;
            File::options().append(true).open(path)
        };
        let file = rewrite().map_err(|error| Error::from(error).in_file(path.display()))?;
        Ok((Self(Some((path.to_owned(), file))), verdicts))
    }

    pub fn note(
        &self,
        subject: &Subject,
        mutant: SiteId,
        killers: &Killers,
        unreliable: &Mask<TestId>,
    ) -> Result<()> {
        let Some((path, file)) = &self.0 else { return Ok(()) };
        let name = |test| subject.tests.get(test).to_owned();
        let entry = Entry {
            site: mutant.index(),
            killers: killers.iter().map(|&(test, ending)| (name(test), ending)).collect(),
            unreliable: unreliable.iter().map(name).collect(),
        };
        let line = serde_json::to_string(&entry).map_err(io::Error::from)? + "\n";
        let mut file: &File = file;
        file.write_all(line.as_bytes()).map_err(|error| Error::from(error).in_file(path.display()))
    }
}

fn take(
    line: &str,
    subject: &Subject,
    records: &mut Records,
    verdicts: &mut Verdicts,
) -> Option<()> {
    let Entry { site, killers, unreliable } = serde_json::from_str(line).ok()?;
    let killers = killers.iter().map(|(name, ending)| Some((subject.tests.find(name)?, *ending)));
    *verdicts.get_mut(site)? = Some(killers.collect::<Option<_>>()?);
    for name in unreliable {
        let outcome = &mut records.tests[subject.tests.find(name)?].outcome;
        *outcome = Outcome::Flaky.max(*outcome);
    }
    Some(())
}
