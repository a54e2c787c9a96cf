//! How a project stands now. For Python, its own interpreter answers, by `python/suitecut/collect/survey.py`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use serde::{Deserialize, Serialize};

use crate::child::{self, Limits};
use crate::embedded::{self, PACKAGE, ROOT};
use crate::error::{Error, Result};
use crate::import::collected::project::{Outline, Program, Project};
use crate::stop::Stop;

const MOST_TIME: Duration = Duration::from_secs(600);
const MOST_BYTES: u64 = 1 << 30;

#[derive(Serialize)]
struct Request<'a> {
    root: &'a Path,
    /// Only for the survey that is stored.
    sources: Option<&'a [String]>,
    modules: BTreeMap<&'a str, &'a str>,
    other_files: &'a [String],
    data: Vec<&'a str>,
    settings: Vec<&'a String>,
}

#[derive(Default, Deserialize)]
pub struct Survey {
    pub(super) has_pytest: bool,
    pub interpreter: String,
    pub packages: BTreeMap<String, Package>,
    pub settings: BTreeMap<String, Option<String>>,
    /// Of all known and new modules, and of the data. `None` for what is not there.
    pub digests: BTreeMap<String, Option<String>>,
    /// Of each module that is new or has another digest. `None` if it does not parse.
    pub outlines: BTreeMap<String, Option<Vec<Outline>>>,
    pub python_files: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Package {
    pub version: String,
    pub modules: Vec<String>,
    pub is_project: bool,
}

impl Survey {
    /// Of a project whose modules are as they were collected.
    pub(super) fn of_same_code(project: &Project) -> Self {
        let digests = project.files.iter().map(|it| (it.path.clone(), Some(it.digest.clone())));
        Self { digests: digests.collect(), ..Self::default() }
    }

    /// With no `interpreter`, by the one that the collected command would now start.
    pub fn take(project: &Project, root: &Path, interpreter: Option<&Path>) -> Result<Self> {
        if let Some(cargo) = &project.cargo {
            return super::cargo::survey(project, cargo, root);
        }
        if let Some(node) = &project.node {
            return super::node::survey(project, node, root);
        }
        let candidates = match interpreter {
            Some(path) => vec![find(path).unwrap_or(path.to_owned())],
            None => interpreters(&project.program, root),
        };
        let mut first = None;
        for candidate in candidates {
            match Self::by(&candidate, project, root, None) {
                Ok(survey) if survey.has_pytest => return Ok(survey),
                other => _ = first.get_or_insert(other),
            }
        }
        let none = || Err(Error::new("no Python was found, which reads the changed files"));
        first
            .unwrap_or_else(none)
            .map_err(|error| error.fix("name the one that runs the tests with --python"))
    }

    pub fn by(
        interpreter: &Path,
        project: &Project,
        root: &Path,
        sources: Option<&[String]>,
    ) -> Result<Self> {
        let request = Request {
            root,
            sources,
            modules: project.files.iter().map(|file| (&*file.path, &*file.digest)).collect(),
            other_files: &project.other_files,
            data: project.data.iter().map(|data| &*data.path).collect(),
            settings: project.environment.settings.keys().collect(),
        };
        let failure = |why: String| {
            Error::new(format!("it could not survey the project: {why}"))
                .in_file(interpreter.display())
        };
        let folder = embedded::python_package()?;
        let file = folder.path().join("survey.json");
        fs::write(&file, serde_json::to_vec(&request).map_err(|it| failure(it.to_string()))?)?;
        let mut command = Command::new(interpreter);
        let code = format!("import sys, {PACKAGE}.collect.survey as it; it.main(sys.argv[1])");
        // Not in the project, whose modules could hide those of Python.
        command.args(["-B", "-c", &code]).arg(file).current_dir(folder.path().join(ROOT));
        command.env_remove("PYTHONSAFEPATH").stdin(Stdio::null());
        let limits = Limits { time: MOST_TIME, output_bytes: MOST_BYTES, stop: Stop::NEVER };
        let finished = child::run(&mut command, &limits).map_err(|it| failure(it.to_string()))?;
        if let Some(why) = finished.failure(&limits, "too much") {
            return Err(failure(why));
        }
        let answer = finished.output.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        serde_json::from_slice(answer).map_err(|error| failure(error.to_string()))
    }
}

/// The likeliest first. A command that now leads elsewhere does so since another environment is active.
fn interpreters(program: &Program, root: &Path) -> Vec<PathBuf> {
    let now = find(Path::new(&program.name));
    let moved = now.filter(|now| program.path.as_ref().is_none_or(|it| root.join(it) != *now));
    let beside = moved.map(|path| match program.name.contains("python") {
        true => path,
        false => path.with_file_name(format!("python{}", env::consts::EXE_SUFFIX)),
    });
    let on_path = ["python3", "python"].map(|name| find(Path::new(name)));
    let all = [beside, Some(root.join(&program.interpreter))].into_iter().chain(on_path);
    all.flatten().filter(|path| path.is_file()).collect()
}

/// With its links left as they are, since a virtual environment is known by where its link lies.
pub fn find(program: &Path) -> Option<PathBuf> {
    std::path::absolute(which::which(program).ok()?).ok()
}

/// Of a file's bytes, or of the names in a folder. `None` if it is not there.
pub fn digest_of_path(path: &Path) -> Option<String> {
    let Ok(entries) = path.read_dir() else {
        return Some(crate::rust::digest(&fs::read(path).ok()?));
    };
    let mut names = Vec::from_iter(entries.flatten().map(|it| it.file_name().into_encoded_bytes()));
    names.sort_unstable();
    Some(crate::rust::digest(&names.join(&0)))
}

/// A link is known by where it leads. What lies there is data of its own.
pub fn digest_of_data(path: &Path) -> Option<String> {
    let target = path.read_link().map(|it| crate::rust::digest(it.as_os_str().as_encoded_bytes()));
    target.ok().or_else(|| digest_of_path(path))
}
