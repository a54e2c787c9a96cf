//! What is particular to JavaScript: how a project stands now, and what each kind of change affects.

mod bindings;
mod declarations;
mod load_order;
mod seeds;
mod stored;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};

pub(super) use declarations::{gone_tests, new_tests};
use rayon::prelude::*;
pub(super) use seeds::seed;

use super::survey::Survey;
use crate::error::{Error, Result};
use crate::import::collected::project::{NodeProject, Project};
use crate::javascript::{outline, sources, watch};

pub(super) fn survey(project: &Project, node: &NodeProject, root: &Path) -> Result<Survey> {
    let version =
        Command::new("node").arg("--version").current_dir(root).stdin(Stdio::null()).output();
    let version =
        version.map_err(|error| Error::new(format!("cannot ask node for its version: {error}")))?;
    let mut survey = Survey {
        interpreter: String::from_utf8_lossy(&version.stdout).trim().into(),
        ..Survey::default()
    };
    let digest = |path: &String| (path.clone(), sources::digest(root, path));
    survey.settings = project.environment.settings.keys().map(digest).collect();
    survey.digests = project.data.par_iter().map(|data| digest(&data.path)).collect();
    let mut test_files =
        sources::files_named_as_tests(root, project.files.iter().map(|file| &*file.path));
    project.other_files.iter().for_each(|path| _ = test_files.remove(path));
    let found = sources::find(root, &node.sources).into_iter().chain(test_files);
    let mut known = BTreeMap::from_iter(found.map(|path| (path, None)));
    known.extend(project.files.iter().map(|file| (file.path.clone(), Some(&file.digest))));
    let read = |(path, then): (String, Option<&String>)| {
        let Some((bytes, text)) = sources::read(root, &path) else { return (path, None, None) };
        let digest = watch::digest_of(bytes);
        let units = (then != Some(&digest)).then(|| outline::of(&path, &text).map(|it| it.units));
        // One that never parsed is watched as data.
        (path, Some(digest), units.filter(|units| units.is_some() || then.is_some()))
    };
    for (path, digest, units) in known.into_par_iter().map(read).collect::<Vec<_>>() {
        let outlines =
            units.map(|units| units.map(|all| all.into_iter().map(|it| it.outline).collect()));
        survey.outlines.extend(outlines.map(|it| (path.clone(), it)));
        survey.digests.insert(path, digest);
    }
    Ok(survey)
}
