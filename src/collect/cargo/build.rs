//! Builds the rewritten copy, and withdraws the mutants that the compiler rejects.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::ffi::OsString;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use cargo_metadata::{Artifact, Message};

use super::copy::PrivateCopy;
use super::invocation::Invocation;
use super::sources::SourceFile;
use super::{shim, warm_start};
use crate::child;
use crate::collect::sandbox::AccessLog;
use crate::error::{Error, Result};
use crate::message::{Warning, counted, examples};
use crate::rust::instrument::Rejection;
use crate::rust::workspace::{Toolchain, Workspace};

pub struct Builder<'a> {
    pub invocation: &'a Invocation<'a>,
    pub workspace: &'a Workspace,
    pub copy: &'a PrivateCopy,
    pub shims: PathBuf,
    pub compiler: String,
    /// The one that the tests are built for.
    pub platform: String,
    /// It starts in the copy, since Cargo's settings can give the build paths from their own folder.
    pub toolchain: Toolchain<'a>,
}

pub struct Build {
    /// Of all crates, and not of the workspace's alone.
    pub artifacts: Vec<Artifact>,
    /// What the compiler, build scripts and macros have read of the copy, and any module outside it.
    pub inputs: BTreeSet<PathBuf>,
    /// The folders that they or Cargo have listed.
    pub listed: BTreeSet<PathBuf>,
    /// Those that build scripts have set.
    pub conditions: Vec<String>,
}

impl Build {
    pub fn has_read(&self, file: &SourceFile) -> bool {
        self.inputs.contains(&file.path)
    }
}

pub fn unmeasured_warning(files: &[SourceFile], build: &Build) -> Option<Warning> {
    let unmeasured = files.iter().filter(|file| file.schema.is_none() && build.has_read(file));
    let names = Vec::from_iter(unmeasured.map(|file| &file.name));
    (!names.is_empty()).then(|| {
        let (count, names) = (counted(names.len(), "file"), examples(names));
        let message = format!("{count} could not be parsed or copied, and got no mutants: {names}; --keep the tests of that code");
        Warning::new("unmeasured-modules", message)
    })
}

impl<'a> Builder<'a> {
    pub fn new(
        invocation: &'a Invocation<'a>,
        workspace: &'a Workspace,
        copy: &'a PrivateCopy,
    ) -> Result<Self> {
        let (shims, (compiler, host)) =
            (copy.scratch.join("shims"), invocation.toolchain.compiler()?);
        shim::install(&shims)?;
        let stated = invocation.flags.build.iter().find_map(|flag| flag.strip_prefix("--target="));
        let platform =
            stated.map(String::from).or(env::var("CARGO_BUILD_TARGET").ok()).unwrap_or(host);
        warm_start::copy_dependencies(workspace, &invocation.flags, &platform, &copy.target());
        let folder = copy.inside(&invocation.toolchain.folder);
        let toolchain = Toolchain { folder, ..invocation.toolchain.clone() };
        if toolchain.compiler()?.0 != compiler {
            return Err(Error::new(
                "a copy of this folder gets another compiler, as after rustup override",
            )
            .fix("name the toolchain, as in cargo +nightly test"));
        }
        Ok(Self { invocation, workspace, copy, toolchain, shims, compiler, platform })
    }

    /// The ones that differ from the user's.
    pub fn variables(&self) -> Vec<(&'static str, OsString)> {
        let others = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(env::split_paths(&others).chain([self.shims.clone()]));
        vec![
            (shim::FOLDER, self.shims.clone().into()),
            // A runner's name cannot hold a space, as its folder may.
            ("PATH", path.unwrap_or(others)),
            ("RUSTC_WRAPPER", self.shims.join(shim::RUSTC).into()),
            ("RUSTDOC", self.shims.join(shim::RUSTDOC).into()),
            (shim::REAL_RUSTDOC, env::var_os("RUSTDOC").unwrap_or("rustdoc".into())),
            ("CARGO_BUILD_BUILD_DIR", self.copy.target().into()),
            // Nothing is built a second time.
            ("CARGO_INCREMENTAL", "0".into()),
            ("CARGO_TERM_COLOR", "never".into()),
        ]
    }

    /// The one that names the program with which Cargo starts a test binary.
    pub fn runner_variable(&self) -> String {
        format!("CARGO_TARGET_{}_RUNNER", self.platform.to_uppercase().replace(['-', '.'], "_"))
    }

    pub fn cargo(&self, words: &[&str], profile_flag: &str) -> Command {
        let (Invocation { flags, locking, .. }, mut command) =
            (self.invocation, self.toolchain.cargo());
        command.args(words).envs(self.copy.redirected(env::vars_os())).envs(self.variables());
        if let Some(manifest) = self.invocation.manifest() {
            command.arg("--manifest-path").arg(self.copy.inside(manifest));
        }
        command.arg("--target-dir").arg(self.copy.target());
        command.args(&flags.packages).args(flags.for_build(profile_flag)).args(locking);
        command
    }

    pub fn build(&self, files: &mut [SourceFile]) -> Result<Build> {
        files.iter().try_for_each(SourceFile::write_rewritten)?;
        let outside = files.iter().filter(|file| !file.path.starts_with(&self.copy.root));
        let mut inputs = BTreeSet::from_iter(outside.map(|file| file.path.clone()));
        let (log, mut listed) = (AccessLog::of(&self.copy.root), BTreeSet::new());
        loop {
            let mut command =
                self.cargo(&["test", "--no-run", "--message-format=json"], "--profile");
            command.args(self.invocation.flags.compiled_targets());
            let finished = self.toolchain.run(&mut command)?;
            let access = log.take();
            inputs.extend(access.files);
            listed.extend(access.folders);
            let (mut artifacts, mut errors, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
            for message in Message::parse_stream(&finished.output[..]).flatten() {
                match message {
                    Message::CompilerArtifact(artifact) => artifacts.push(artifact),
                    Message::BuildScriptExecuted(script) => conditions.extend(script.cfgs),
                    Message::CompilerMessage(it) if it.message.level == DiagnosticLevel::Error => {
                        errors.push(it.message)
                    }
                    _ => {}
                }
            }
            if finished.is_success() {
                let of_scripts = self.sources_of_scripts(&artifacts);
                files
                    .iter_mut()
                    .for_each(|file| file.is_of_build |= of_scripts.contains(&file.path));
                return Ok(Build { artifacts, inputs, listed, conditions });
            }
            // A note often shows the function that was called, which is seldom to blame.
            let notes = Vec::from_iter(errors.iter().flat_map(|error| error.children.clone()));
            if !self.withdraw(files, &errors)? && !self.withdraw(files, &notes)? {
                return Err(self.failure(&finished, &errors));
            }
        }
    }

    /// A build script may take in a module of the crate, by `#[path]` or `include!`.
    fn sources_of_scripts(&self, artifacts: &[Artifact]) -> BTreeSet<PathBuf> {
        let scripts = artifacts.iter().filter(|it| it.target.is_custom_build());
        let folders = scripts.filter_map(|it| it.filenames.first()?.parent()?.read_dir().ok());
        let lists = folders
            .flatten()
            .flatten()
            .map(|it| it.path())
            .filter(|it| it.extension().is_some_and(|it| it == "d"));
        let lists: String = lists.filter_map(|it| std::fs::read_to_string(it).ok()).collect();
        // The compiler writes them for make, with an empty rule for each source.
        let names = lists.lines().filter_map(|line| line.strip_suffix(':'));
        names.filter_map(|name| self.path_of(&name.replace("\\ ", " "))).collect()
    }

    /// Says whether anything was left to withdraw.
    fn withdraw(&self, files: &mut [SourceFile], errors: &[Diagnostic]) -> Result<bool> {
        let positions = BTreeMap::from_iter(files.iter().map(|file| file.path.clone()).zip(0..));
        let mut rejections = BTreeMap::<usize, Vec<Rejection>>::new();
        for error in errors {
            let places = Vec::from_iter(spans(error).filter_map(|span| {
                Some((
                    *positions.get(&self.path_of(&span.file_name)?)?,
                    span.byte_start as usize..span.byte_end as usize,
                ))
            }));
            // A macro that fails is in one file, and the rewritten call of it in another.
            for file in BTreeSet::from_iter(places.iter().map(|&(file, _)| file)) {
                let in_file = places.iter().filter(|(at, _)| *at == file);
                let ranges: Vec<Range<usize>> = in_file.map(|(_, range)| range.clone()).collect();
                let code = error.code.as_ref().map(|code| code.code.clone());
                rejections.entry(file).or_default().push(Rejection { code, ranges });
            }
        }
        let mut has_withdrawn = false;
        for (at, rejections) in rejections {
            let file = &mut files[at];
            if file.schema.as_mut().is_some_and(|schema| schema.withdraw(file.first, &rejections)) {
                has_withdrawn = true;
                file.write_rewritten()?;
            }
        }
        Ok(has_withdrawn)
    }

    fn path_of(&self, name: &str) -> Option<PathBuf> {
        self.copy.inside(self.workspace.root()).join(name).canonicalize().ok()
    }

    fn failure<'e>(&self, finished: &child::FinishedProcess, errors: &'e [Diagnostic]) -> Error {
        let placed = errors.iter().find_map(|error| {
            let inside = |span: &'e DiagnosticSpan| {
                Some((
                    self.path_of(&span.file_name).filter(|it| it.starts_with(&self.copy.root))?,
                    span,
                ))
            };
            Some((error, spans(error).find_map(inside)?))
        });
        let Some((error, (path, span))) = placed else {
            let first =
                errors.first().map_or(String::new(), |error| format!(": {}", error.message));
            return finished.explaining(format!("Cargo could not build the tests{first}"));
        };
        let name = self.copy.name(Path::new(&path));
        Error::new(format!("the tests do not build: {}", error.message))
            .in_file(&name)
            .at_line(span.line_start as u64)
            .fix("if cargo test --no-run fails too, mend that first")
            .fix(format!("if not, leave the code out, with #[mutants::skip] or --exclude {name}"))
    }
}

/// The primary ones first, each followed by the calls of the macros that it lies in.
fn spans(error: &Diagnostic) -> impl Iterator<Item = &DiagnosticSpan> {
    let (primary, others): (Vec<_>, Vec<_>) = error.spans.iter().partition(|span| span.is_primary);
    primary.into_iter().chain(others).flat_map(|span| {
        std::iter::successors(Some(span), |span| span.expansion.as_ref().map(|it| &it.span))
    })
}
