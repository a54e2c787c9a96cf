//! A project as it was collected, and as it stands now.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::survey::Survey;
use crate::error::{Error, Result};
use crate::export::runner::node_id;
use crate::import::ReadOptions;
use crate::import::collected::project::{Project, Unit};
use crate::import::collected::{Companion, Named, Runs, damaged};

const COLLECT: &str = "make one with: suitecut collect --source FOLDER -o matrix.csv -- COMMAND, where the \
    command is pytest, npx vitest run or npx jest; or with: suitecut collect -o matrix.csv -- cargo test";

pub struct Snapshot {
    pub project: Project,
    pub tests: Vec<String>,
    pub(super) now: Survey,
}

#[derive(Deserialize)]
struct Stored {
    tests: Vec<Named>,
    project: Option<Project>,
}

impl Snapshot {
    /// The file beside a matrix, which is `None` if it comes through a pipe.
    pub fn companion(matrix: Option<&Path>) -> Result<PathBuf> {
        matrix.map(Companion::path_for).filter(|path| path.is_file()).ok_or_else(|| {
            let error =
                Error::new("select needs a collected matrix, with its .meta.json file beside it");
            let error = error.fix(COLLECT);
            if let Some(path) = matrix { error.in_file(path.display()) } else { error }
        })
    }

    /// The project is the one around the working folder.
    pub fn take(matrix: Option<&Path>, interpreter: Option<&Path>) -> Result<Self> {
        let path = Self::companion(matrix)?;
        let blame = |error: Error| error.in_file(path.display());
        let Stored { tests, project } =
            Companion::read(&path, &ReadOptions::default()).map_err(blame)?;
        let lack = "this matrix was collected without the fingerprints that select compares";
        let project = project.ok_or_else(|| blame(Error::new(lack).fix(COLLECT)))?;
        check(&project, tests.len()).map_err(blame)?;
        Self::of(project, tests.into_iter().map(|test| test.name).collect(), interpreter)
    }

    pub fn of(project: Project, tests: Vec<String>, interpreter: Option<&Path>) -> Result<Self> {
        check(&project, tests.len())?;
        let now = Survey::take(&project, &root(&project)?, interpreter)?;
        Ok(Self { project, tests, now })
    }

    /// Whether a run that came later met what the survey saw. The command may have installed or
    /// generated something in between.
    pub fn agrees_with(&self, later: &Project) -> bool {
        let now = &self.now;
        let is_as_seen = |path: &String, digest: Option<&String>| {
            now.digests.get(path).is_none_or(|seen| seen.as_ref() == digest)
        };
        let packages = now.packages.iter().map(|(name, package)| (name, &package.version));
        now.interpreter == later.environment.interpreter
            && now.settings == later.environment.settings
            && packages.eq(&later.environment.packages)
            && later.files.iter().all(|file| is_as_seen(&file.path, Some(&file.digest)))
            && later
                .data
                .iter()
                .filter(|it| it.is_global)
                .all(|it| is_as_seen(&it.path, it.digest.as_ref()))
    }

    /// The path of the file that a test's name starts with.
    pub(super) fn file_of(&self, test: &str) -> String {
        let file = node_id::file(test);
        Vec::from_iter([&*self.project.tests_folder, file].into_iter().filter(|it| !it.is_empty()))
            .join("/")
    }

    /// The reverse.
    pub(super) fn name_of<'a>(&self, path: &'a str) -> Option<&'a str> {
        match &*self.project.tests_folder {
            "" => Some(path),
            folder => path.strip_prefix(folder)?.strip_prefix('/'),
        }
    }
}

/// The working folder, or the one around it that has the project's files.
pub fn root(project: &Project) -> Result<PathBuf> {
    let working = std::env::current_dir()?;
    let relative_paths =
        || project.files.iter().map(|file| Path::new(&file.path)).filter(|it| it.is_relative());
    let present = |folder: &Path| {
        relative_paths().take(100).filter(|path| folder.join(path).is_file()).count()
    };
    // Of equally good folders, the nearest.
    let folders: Vec<&Path> = working.ancestors().collect();
    let best = folders.into_iter().rev().max_by_key(|folder| present(folder));
    match best.filter(|folder| present(folder) > 0) {
        Some(folder) => Ok(folder.to_owned()),
        None if relative_paths().next().is_none() => Ok(working),
        None => Err(Error::new("none of the collected files is here")
            .in_file(working.display())
            .fix("run select in the project's root")),
    }
}

/// After this, every position can be used as it is.
fn check(project: &Project, tests: usize) -> Result<()> {
    let fits = |runs: &Runs| runs.last().is_none_or(|last| last < tests);
    let is_nested =
        |units: &[Unit]| units.iter().enumerate().all(|(at, unit)| unit.outline.parent < Some(at));
    let is_sound = project.units.is_sorted_by_key(|unit| unit.file)
        && project.units.iter().all(|it| {
            it.file < project.files.len() && it.reach.iter().chain([&it.loaded_by]).all(fits)
        })
        && project.units.iter().flat_map(|it| &it.ran_in).all(|&it| it < project.units.len())
        && project.units.chunk_by(|a, b| a.file == b.file).all(is_nested)
        && project.data.iter().all(|data| {
            fits(&data.tests) && data.statements.iter().all(|&unit| unit < project.units.len())
        });
    if is_sound { Ok(()) } else { Err(damaged("it refers to a test or a unit that it lacks")) }
}
