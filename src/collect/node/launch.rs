//! Runs the user's command with the hooks loaded through the environment.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::json;
use tempfile::TempDir;

use super::answers::{self, Answers};
use crate::collect::Settings;
use crate::collect::command::{self, CommandLog};
use crate::embedded;
use crate::error::Result;

/// For each test file, the full titles of some of its tests.
pub type TitlesByFile<'a> = BTreeMap<&'a Path, Vec<&'a str>>;

pub struct NodeLauncher<'a> {
    pub settings: Settings<'a>,
    /// The working folder, where all names start.
    pub root: PathBuf,
    /// The root, or the checkout around it. What tests read elsewhere is not watched.
    pub repository: PathBuf,
    folder: PathBuf,
    _scratch: TempDir,
}

impl<'a> NodeLauncher<'a> {
    pub fn new(settings: Settings<'a>) -> Result<Self> {
        let root = env::current_dir()?;
        let repository =
            root.ancestors().find(|it| it.join(".git").exists()).unwrap_or(&root).to_owned();
        let scratch = embedded::node_hooks()?;
        // Node knows a module by its real path.
        let folder = if cfg!(windows) {
            scratch.path().to_owned()
        } else {
            scratch.path().canonicalize()?
        };
        fs::create_dir(folder.join("compiled"))?;
        Ok(Self { settings, root, repository, folder, _scratch: scratch })
    }

    pub fn log(&self) -> CommandLog {
        CommandLog(self.folder.join("log"))
    }

    /// With no titles, the command runs what it would.
    pub fn run(&self, titles: Option<&TitlesByFile<'_>>) -> Result<Answers> {
        for kind in answers::KINDS.map(|kind| self.folder.join(kind)) {
            kind.exists().then(|| fs::remove_dir_all(&kind)).transpose()?;
            fs::create_dir(kind)?;
        }
        let job =
            json!({"repository": self.repository.join("").to_string_lossy(), "titles": titles});
        fs::write(self.folder.join("job.json"), job.to_string())?;
        let preload = self.folder.join(embedded::HOOKS).join("preload.cjs");
        // NODE_OPTIONS has the quotes and the backslashes of JSON.
        let mut options =
            OsString::from(format!("--require {} ", json!(preload.to_string_lossy())));
        options.push(env::var_os("NODE_OPTIONS").unwrap_or_default());
        let prepare = |command: &mut Command| {
            _ = command.env("NODE_OPTIONS", &options).env("SUITECUT_NODE_JOB", "1")
        };
        command::wait(
            self.log().start(&self.settings, titles.is_none(), prepare)?,
            self.settings.stop,
        )?;
        Answers::read(&self.folder)
    }
}
