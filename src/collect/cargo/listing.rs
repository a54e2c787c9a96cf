//! Which tests the user's command would run, and how it would start their binaries.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use cargo_metadata::Artifact;
use serde::Deserialize;

use super::build::{Build, Builder};
use super::invocation::Invocation;
use super::shim::{self, Launch};
use crate::error::{Error, Result};
use crate::matrix::CargoRun;
use crate::message::{Warning, counted, examples};
use crate::rust::workspace::is_library;

pub struct TestBinary {
    /// As nextest has it.
    pub id: String,
    path: PathBuf,
    folder: OsString,
    variables: BTreeMap<OsString, OsString>,
}

pub struct CargoTest {
    pub binary: usize,
    pub name: String,
    /// Whether it has `#[ignore]`.
    pub is_ignored: bool,
    pub is_skipped: bool,
}

#[derive(Default)]
pub struct Listing {
    pub binaries: Vec<TestBinary>,
    pub tests: Vec<CargoTest>,
    pub doc_tests: BTreeSet<String>,
    /// The binaries that do not list their tests.
    unlisted: Vec<String>,
    has_custom_harness: bool,
    /// What Cargo takes with nothing to build and no test to run.
    pub fixed_seconds: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct NextestList {
    rust_suites: BTreeMap<String, NextestSuite>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct NextestSuite {
    binary_path: PathBuf,
    testcases: BTreeMap<String, NextestCase>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct NextestCase {
    ignored: bool,
    filter_match: NextestMatch,
}

#[derive(Deserialize)]
struct NextestMatch {
    /// Why it does not run.
    reason: Option<String>,
}

pub fn list(builder: &Builder<'_>, build: &Build) -> Result<Listing> {
    let mut listing = Listing::default();
    match builder.invocation.run.is_nextest {
        true => listing.ask_nextest(builder)?,
        false => listing.ask_cargo(builder, build)?,
    }
    if listing.tests.iter().all(|test| test.is_skipped) {
        let error = Error::new("the command runs no test that can be measured");
        return Err(
            error.fix("check its packages, targets and filters; doc tests are not measured")
        );
    }
    Ok(listing)
}

impl Listing {
    fn ask_nextest(&mut self, builder: &Builder<'_>) -> Result<()> {
        let (toolchain, flags) = (&builder.toolchain, &builder.invocation.flags);
        let mut command =
            builder.cargo(&["nextest", "list", "--message-format=json"], "--cargo-profile");
        command
            .args(flags.compiled_targets())
            .env(builder.runner_variable(), shim::RECORDING_RUNNER);
        let of_running = ["--retries", "--test-threads"];
        let chosen = flags.harness_of_nextest().chain(flags.nextest.iter().map(String::as_str));
        command.args(chosen.filter(|flag| !of_running.iter().any(|it| flag.starts_with(it))));
        command.args(flags.filtersets.iter().map(|set| format!("--filterset={set}")));
        // nextest takes the name to skip only as a word of its own.
        let skips = flags.skips.iter().flat_map(|skip| ["--skip", skip]);
        command
            .arg("--")
            .args(flags.is_exact.then_some("--exact"))
            .args(skips)
            .args(&flags.filters);
        let start = Instant::now();
        let text = toolchain.output(&mut command, "list the tests with nextest")?;
        self.fixed_seconds = start.elapsed().as_secs_f64();
        let list: NextestList = serde_json::from_str(&text)
            .map_err(|error| Error::new(format!("cannot read nextest's list of tests: {error}")))?;
        for (id, suite) in list.rust_suites.into_iter().filter(|(_, it)| !it.testcases.is_empty()) {
            let binary = self.binaries.len();
            self.binaries.push(TestBinary::of(builder, id, &suite.binary_path)?);
            for (name, NextestCase { ignored, filter_match }) in suite.testcases {
                let is_skipped = match filter_match.reason.as_deref() {
                    None => false,
                    Some("ignored") if ignored => true,
                    Some(_) => continue,
                };
                self.tests.push(CargoTest { binary, name, is_ignored: ignored, is_skipped });
            }
        }
        Ok(())
    }

    fn ask_cargo(&mut self, builder: &Builder<'_>, build: &Build) -> Result<()> {
        let (toolchain, flags) = (&builder.toolchain, &builder.invocation.flags);
        let mut command = builder.cargo(&["test"], "--profile");
        // With just the targets of the build, or Cargo would build some crates another way.
        command.args(flags.compiled_targets()).env(builder.runner_variable(), shim::RECORDER);
        command.args(["--", "--list"]).args(flags.for_filtering());
        let start = Instant::now();
        let of_rustdoc = toolchain.output(&mut command, "list the tests")?;
        self.fixed_seconds = start.elapsed().as_secs_f64();
        self.doc_tests = BTreeSet::from_iter(names(&of_rustdoc).map(String::from));
        let of_tests = build.artifacts.iter().filter(|artifact| artifact.profile.test);
        let built =
            of_tests.filter_map(|it| Some((binary_id(builder, it)?, it.executable.as_ref()?)));
        let has = |flag: &str| flags.harness.iter().any(|given| given == flag);
        for (id, path) in BTreeMap::from_iter(built) {
            let binary = TestBinary::of(builder, id, path.as_std_path())?;
            let list = |more: &[String]| toolchain.run(binary.command().arg("--list").args(more));
            let all = list(&flags.for_filtering())?;
            let text = String::from_utf8_lossy(&all.output);
            let is_libtest = text
                .lines()
                .last()
                .is_some_and(|it| it.contains(", ") && it.contains(" benchmark"));
            self.has_custom_harness |= !is_libtest;
            if !all.is_success() || !is_libtest && names(&text).next().is_none() {
                self.unlisted.push(binary.id);
                continue;
            }
            let ignored = list(&["--ignored".to_owned()])?.output;
            let ignored = String::from_utf8_lossy(&ignored);
            let ignored = BTreeSet::from_iter(names(&ignored));
            for name in BTreeSet::from_iter(names(&text)) {
                let is_ignored = ignored.contains(name);
                let is_skipped = is_ignored && !has("--ignored") && !has("--include-ignored");
                let test = CargoTest {
                    binary: self.binaries.len(),
                    name: name.to_owned(),
                    is_ignored,
                    is_skipped,
                };
                self.tests.extend((is_ignored || !has("--ignored")).then_some(test));
            }
            self.binaries.push(binary);
        }
        Ok(())
    }

    pub fn run(&self, invocation: &Invocation<'_>) -> CargoRun {
        let (has_unnamed_tests, has_custom_harness) =
            (!self.unlisted.is_empty(), self.has_custom_harness);
        CargoRun { has_unnamed_tests, has_custom_harness, ..invocation.run.clone() }
    }

    pub fn warning(&self) -> Option<Warning> {
        (!self.unlisted.is_empty()).then(|| {
            let (count, names) = (counted(self.unlisted.len(), "target"), examples(&self.unlisted));
            let message = format!("{count} did not list any tests, and the matrix lacks those: {names}; every selection for cargo test runs them");
            Warning::new("uncollected-tests", message)
        })
    }
}

impl TestBinary {
    fn of(builder: &Builder<'_>, id: String, path: &Path) -> Result<Self> {
        let Some(Launch { folder, variables }) = Launch::recorded(&builder.shims, path) else {
            return Err(Error::new(format!(
                "Cargo did not start the tests of {id} for {}",
                builder.platform
            ))
            .fix("if your settings choose another platform, name it with --target"));
        };
        let mut variables = BTreeMap::from_iter(variables);
        let ours = builder.variables().into_iter().map(|(name, _)| name.to_owned());
        for name in ours.chain([builder.runner_variable()]).map(OsString::from) {
            variables.remove(&name);
            variables.extend(std::env::var_os(&name).map(|value| (name, value)));
        }
        let copy = builder.copy;
        variables.extend(copy.redirected(variables.clone()));
        // A test that starts Cargo must not build over what is being measured.
        for name in ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"] {
            variables.insert(name.into(), copy.scratch.join("target-of-tests").into());
        }
        // Rewritten functions have larger frames, which is no reason for a kill.
        variables.entry("RUST_MIN_STACK".into()).or_insert((8 << 20).to_string().into());
        // To print one takes far longer than most tests.
        variables.insert("RUST_BACKTRACE".into(), "0".into());
        Ok(Self { id, path: path.to_owned(), folder, variables })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.env_clear().envs(&self.variables).current_dir(&self.folder).stdin(Stdio::null());
        command
    }
}

fn binary_id(builder: &Builder<'_>, artifact: &Artifact) -> Option<String> {
    let is_its = |path: &Path| builder.copy.inside(path) == artifact.manifest_path;
    let package =
        &builder.workspace.0.packages.iter().find(|it| is_its(it.manifest_path.as_ref()))?.name;
    let target = &artifact.target;
    Some(match target.kind.first()? {
        _ if is_library(target) => package.to_string(),
        _ if target.is_test() => format!("{package}::{}", target.name),
        kind => format!("{package}::{kind}/{}", target.name),
    })
}

fn names(listing: &str) -> impl Iterator<Item = &str> {
    let lines = listing.lines().filter_map(|line| line.rsplit_once(": "));
    lines.filter(|(_, kind)| ["test", "bench", "benchmark"].contains(kind)).map(|(name, _)| name)
}
