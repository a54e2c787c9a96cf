//! What the user has to be told of the first run.

use std::collections::BTreeSet;
use std::path::Path;

use super::answers::Answers;
use super::trace::Trace;
use crate::collect::subject::{ProbeRole, Subject};
use crate::error::{Error, Result};
use crate::javascript::sources;
use crate::message::{Warning, counted, examples, quoted};

pub struct RunFindings<'a> {
    traces: &'a [Trace<'a>],
    /// Where the tests ran, if not in the root.
    other_folder: Option<String>,
    /// The files of the source that ran with no probes.
    unmeasured: BTreeSet<&'a String>,
}

impl<'a> RunFindings<'a> {
    pub fn of(
        answers: &Answers,
        traces: &'a [Trace<'a>],
        root: &Path,
        folders: &'a [String],
    ) -> Self {
        let elsewhere = answers.sessions.iter().find(|it| it.working != root);
        let stretches = traces.iter().flat_map(|it| &it.stretches);
        Self {
            traces,
            other_folder: elsewhere.map(|it| sources::name_of(root, &it.working)),
            unmeasured: stretches.flat_map(|it| it.unmeasured(folders)).collect(),
        }
    }

    pub fn require_hits(&self, subject: &Subject) -> Result<()> {
        let mut hits = self.traces.iter().flat_map(|it| &it.stretches).flat_map(|it| &it.hits);
        if hits.any(|&it| matches!(subject.sites[it].role, ProbeRole::Branch | ProbeRole::LeftOut))
        {
            return Ok(());
        }
        let error = Error::new("the tests ran no code of --source that could be measured");
        Err(if self.unmeasured.is_empty() {
            error.fix(
                "name the folder that they import; if they import a build, give it source maps",
            )
        } else {
            let names = examples(&self.unmeasured);
            error.fix(format!(
                "these have no source map, or are no JavaScript or TypeScript: {names}"
            ))
        })
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if let Some(folder) = &self.other_folder {
            let message = format!(
                "the tests ran in {}, where a selection's script from here would not find their \
                 settings; run collect there",
                quoted(folder)
            );
            warnings.push(Warning::new("other-folder", message));
        }
        let unloaded = self.traces.iter().filter(|it| !it.run.has_loaded);
        let unloaded = Vec::from_iter(unloaded.map(|it| &it.file));
        if !unloaded.is_empty() {
            let (count, names) = (counted(unloaded.len(), "test file"), examples(unloaded));
            let message = format!(
                "{count} did not load or did not end, so the matrix lacks those tests: {names}; \
                 they run under --dropped"
            );
            warnings.push(Warning::new("uncollected-tests", message));
        }
        if !self.unmeasured.is_empty() {
            let (count, names) =
                (counted(self.unmeasured.len(), "module"), examples(&self.unmeasured));
            let message = format!(
                "{count} could not be parsed, or had no fitting source map: {names}; the tests that \
                 run them stay"
            );
            warnings.push(Warning::new("unmeasured-modules", message));
        }
        warnings
    }
}
