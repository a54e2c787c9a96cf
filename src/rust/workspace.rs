//! A workspace's packages and targets, as Cargo describes them.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use cargo_metadata::{DependencyKind, Metadata, Package, Target};

use super::modules::{CrateRoot, Purpose};
use crate::child::{self, Limits};
use crate::error::{Error, Result};
use crate::stop::Stop;

/// Besides the manifests, the files that decide how the tests are built and run.
const SETTINGS: [&str; 6] = [
    LOCK,
    ".cargo/config.toml",
    ".cargo/config",
    ".config/nextest.toml",
    "rust-toolchain.toml",
    "rust-toolchain",
];
pub const LOCK: &str = "Cargo.lock";
const MOST_BYTES: u64 = 1 << 30;

/// Starts Cargo and the compiler as the user's command would.
#[derive(Clone)]
pub struct Toolchain<'a> {
    pub cargo: OsString,
    /// That of `cargo +NAME`.
    pub name: Option<String>,
    /// Cargo and rustup look for their settings from here.
    pub folder: PathBuf,
    pub stop: Stop<'a>,
}

impl Toolchain<'_> {
    pub fn cargo(&self) -> Command {
        self.command(self.cargo.clone())
    }

    pub fn rustc(&self) -> Command {
        self.command(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
    }

    fn command(&self, program: OsString) -> Command {
        let mut command = Command::new(program);
        command.envs(self.name.iter().map(|name| ("RUSTUP_TOOLCHAIN", name)));
        command.current_dir(&self.folder).stdin(Stdio::null());
        command
    }

    /// However it ends, unless it is interrupted.
    pub fn run(&self, command: &mut Command) -> Result<child::FinishedProcess> {
        let limits = Limits { time: Duration::MAX, output_bytes: MOST_BYTES, stop: self.stop };
        let finished = child::run(command, &limits).map_err(|error| {
            Error::new(format!("cannot start it: {error}")).in_file(command.get_program().display())
        })?;
        self.stop.check().map(|()| finished)
    }

    /// What the command prints, if it succeeds.
    pub fn output(&self, command: &mut Command, task: &str) -> Result<String> {
        let finished = self.run(command)?;
        match finished.is_success() {
            true => Ok(String::from_utf8_lossy(&finished.output).into_owned()),
            false => Err(finished.explaining(format!("Cargo could not {task}"))),
        }
    }

    /// The compiler's version, and the platform that it runs on.
    pub fn compiler(&self) -> Result<(String, String)> {
        let about = self.output(self.rustc().arg("-vV"), "start the compiler")?;
        let host = about.lines().find_map(|line| line.strip_prefix("host: "));
        Ok((about.lines().next().unwrap_or_default().into(), host.unwrap_or_default().into()))
    }
}

pub struct Workspace(pub Metadata);

impl Workspace {
    /// Writes nothing, not even a lock file.
    pub fn read(toolchain: &Toolchain<'_>, manifest: Option<&Path>) -> Result<Self> {
        let mut command = toolchain.cargo();
        command.args(["metadata", "--no-deps", "--format-version=1"]);
        if let Some(manifest) = manifest {
            command.arg("--manifest-path").arg(manifest);
        }
        let text = toolchain.output(&mut command, "read the project")?;
        let unreadable = |error| Error::new(format!("cannot read Cargo's metadata: {error}"));
        serde_json::from_str(&text).map(Self).map_err(unreadable)
    }

    pub fn root(&self) -> &Path {
        self.0.workspace_root.as_std_path()
    }

    /// Whether they are there or not.
    pub fn settings(&self) -> BTreeSet<PathBuf> {
        let manifests = self.0.packages.iter().map(|package| package.manifest_path.clone().into());
        let usual = SETTINGS.into_iter().chain(["Cargo.toml"]).map(|name| self.root().join(name));
        // Cargo finds one by its name alone.
        let scripts =
            self.0.packages.iter().map(|it| it.manifest_path.with_file_name("build.rs").into());
        manifests.chain(scripts).chain(usual).collect()
    }

    /// The first file of each crate but the build scripts. Those of the product come first, so that a
    /// module which a test borrows stays the product's.
    pub fn roots(&self) -> Vec<CrateRoot> {
        let mut roots = Vec::new();
        for (package, manifest) in self.0.packages.iter().enumerate() {
            for target in manifest.targets.iter().filter(|target| !target.is_custom_build()) {
                let is_product = is_library(target) || target.is_bin();
                let purpose = if is_product { Purpose::Product } else { Purpose::Tests };
                roots.push(CrateRoot { path: target.src_path.clone().into(), package, purpose });
            }
        }
        roots.sort_by_key(|root| root.purpose);
        roots
    }

    /// The packages whose code also runs during the build: procedural macros, what build scripts
    /// use, and what those depend on. No switch at run time can change what they have made.
    pub fn build_time_packages(&self) -> BTreeSet<usize> {
        let packages = &self.0.packages;
        let dependencies = |package: &Package, kind| -> Vec<usize> {
            let local =
                package.dependencies.iter().filter(|it| it.kind == kind && it.path.is_some());
            local.filter_map(|it| packages.iter().position(|other| other.name == it.name)).collect()
        };
        let macros = (0..packages.len())
            .filter(|&at| packages[at].targets.iter().any(Target::is_proc_macro));
        let of_scripts = packages.iter().flat_map(|it| dependencies(it, DependencyKind::Build));
        let (mut open, mut all) = (Vec::from_iter(macros.chain(of_scripts)), BTreeSet::new());
        while let Some(at) = open.pop() {
            if all.insert(at) {
                open.extend(dependencies(&packages[at], DependencyKind::Normal));
            }
        }
        all
    }
}

pub fn is_library(target: &Target) -> bool {
    !(target.is_bin()
        || target.is_test()
        || target.is_example()
        || target.is_bench()
        || target.is_custom_build())
}
