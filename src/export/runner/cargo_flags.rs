//! What the measured `cargo test` or `cargo nextest run` built and chose, in a form for either.

use std::collections::BTreeSet;

use crate::matrix::{CargoRun, Matrix};
use crate::message::{Warning, examples};

/// Flags are single words, as `--NAME` or `--NAME=VALUE`.
#[derive(Clone, Default, PartialEq)]
pub struct Flags {
    pub packages: BTreeSet<String>,
    pub targets: Vec<String>,
    /// Features, the platform and configuration.
    pub build: Vec<String>,
    /// Cargo's. nextest has profiles of its own, which are among its flags.
    pub profile: Option<String>,
    /// In libtest's spelling: which ignored tests run, and on how many threads.
    pub harness: Vec<String>,
    /// Parts of names, or whole names if `is_exact`.
    pub filters: Vec<String>,
    pub skips: Vec<String>,
    pub is_exact: bool,
    pub filtersets: Vec<String>,
    /// What only nextest takes.
    pub nextest: Vec<String>,
}

/// What a command says besides its [`Flags`].
#[derive(Default)]
pub struct Rest {
    pub manifest: Option<String>,
    /// Whether Cargo may use the network, or change the lock file.
    pub locking: Vec<String>,
    pub unknown: BTreeSet<String>,
}

#[derive(Default)]
pub struct Measured {
    /// One for each way in which the tests were run. Empty for a table.
    pub runs: Vec<Flags>,
    unknown: BTreeSet<String>,
}

#[derive(Clone, Copy)]
enum Role {
    Package,
    Target,
    Build,
    Profile,
    Harness,
    RunIgnored,
    Skip,
    Exact,
    Filterset,
    Nextest,
    Manifest,
    Locking,
    /// It changes what is printed, where files go or when the run ends, and not which tests pass.
    Measuring,
}

/// A role, and its flags. `=` ends one that takes a value, and `:` parts the spellings of one.
type Table = &'static [(Role, &'static str)];

const CARGO: Table = &[
    (Role::Package, "-p:--package= --all:--workspace --exclude="),
    (Role::Target, "--lib --bins --tests --examples --benches --all-targets --doc"),
    (Role::Target, "--bin= --test= --example= --bench="),
    (Role::Build, "-F:--features= --all-features --no-default-features -r:--release"),
    (Role::Build, "--target= --config= -Z= --ignore-rust-version"),
    (Role::Measuring, "-v:--verbose -q:--quiet --color= --message-format= --timings"),
    (Role::Measuring, "--no-fail-fast --fail-fast --target-dir= --future-incompat-report"),
    (Role::Manifest, "--manifest-path="),
    (Role::Locking, "--locked --frozen --offline"),
];

const CARGO_TEST: Table = &[(Role::Profile, "--profile="), (Role::Measuring, "-j:--jobs=")];

const NEXTEST: Table = &[
    (Role::Profile, "--cargo-profile="),
    (Role::Harness, "-j:--jobs:--test-threads="),
    (Role::RunIgnored, "--run-ignored="),
    (Role::Filterset, "-E:--filter-expr:--filterset="),
    (Role::Nextest, "-P:--profile= --config-file= --ignore-default-filter --retries="),
    (Role::Measuring, "--nff --ff --max-fail= --no-tests= --build-jobs= --no-capture --nocapture"),
    (Role::Measuring, "--status-level= --final-status-level= --failure-output= --success-output="),
    (Role::Measuring, "--show-progress= --hide-progress-bar --no-input-handler --no-pager"),
    (Role::Measuring, "--cargo-quiet --cargo-verbose --cargo-message-format= --no-output-indent"),
];

/// What follows `--`.
const HARNESS: Table = &[
    (Role::Harness, "--include-ignored --ignored --test-threads="),
    (Role::Skip, "--skip="),
    (Role::Exact, "--exact"),
    (Role::Measuring, "--nocapture --no-capture --show-output -q:--quiet --color= --format="),
    (Role::Measuring, "-Z= --fail-fast --report-time --shuffle --shuffle-seed= --logfile="),
];

impl Measured {
    pub fn of(matrix: &Matrix) -> Self {
        let mut measured = Self::default();
        for run in &matrix.details.cargo_runs {
            let (mut flags, rest) = Flags::parse(run);
            measured.unknown.extend(rest.unknown);
            flags.build.extend(run.manifest.iter().map(|path| format!("--manifest-path={path}")));
            // cargo-mutants tests each mutant with its own package, and the suite is all of them.
            let packages = std::mem::take(&mut flags.packages);
            let is_alike =
                |other: &Flags| flags == Flags { packages: BTreeSet::new(), ..other.clone() };
            match measured.runs.iter().position(is_alike) {
                Some(at) => measured.runs[at].packages.extend(packages),
                None => measured.runs.push(Flags { packages, ..flags }),
            }
        }
        for flags in measured.runs.iter_mut().filter(|run| run.packages.contains("--workspace")) {
            flags.packages.retain(|flag| !flag.starts_with("--package="));
        }
        measured
    }

    pub fn warning(&self) -> Option<Warning> {
        (!self.unknown.is_empty()).then(|| {
            let flags = examples(&self.unknown);
            let message = format!(
                "the selection lacks flags of the measured run that suitecut does not know; add those that the tests need: {flags}"
            );
            Warning::new("flags-not-carried", message)
        })
    }
}

impl Flags {
    pub fn parse(run: &CargoRun) -> (Self, Rest) {
        let (mut flags, mut rest) = (Self::default(), Rest::default());
        let mut tables = [if run.is_nextest { NEXTEST } else { CARGO_TEST }, CARGO];
        let mut arguments = run.arguments.iter().peekable();
        while let Some(argument) = arguments.next() {
            if argument == "--" {
                tables = [HARNESS, &[]];
                continue;
            }
            let Some((name, attached)) = split_flag(argument) else {
                flags.filters.push(argument.clone());
                continue;
            };
            match look_up(&tables, name) {
                Some((role, flag)) if flag.ends_with('=') => {
                    let value = attached.or_else(|| arguments.next().map(String::as_str));
                    flags.add(role, flag, value.unwrap_or_default(), &mut rest);
                }
                Some((role, flag)) => flags.add(role, flag, "", &mut rest),
                None => {
                    // Taken for a filter, its value would keep tests from running.
                    let value =
                        arguments.next_if(|next| attached.is_none() && !next.starts_with('-'));
                    let value = value.map(|value| format!(" {value}")).unwrap_or_default();
                    rest.unknown.insert(format!("{argument}{value}"));
                }
            }
        }
        (flags, rest)
    }

    /// The flags that build the measured code. The two programs differ in their `profile_flag`.
    pub fn for_build(&self, profile_flag: &str) -> Vec<String> {
        let profile = self.profile.iter().map(|name| format!("{profile_flag}={name}"));
        self.build.iter().cloned().chain(profile).collect()
    }

    /// The flags of the harness, as nextest takes them.
    pub fn harness_of_nextest(&self) -> impl Iterator<Item = &str> {
        self.harness.iter().map(|flag| match flag.as_str() {
            "--include-ignored" => "--run-ignored=all",
            "--ignored" => "--run-ignored=only",
            flag => flag,
        })
    }

    /// The filters, as libtest takes them.
    pub fn for_filtering(&self) -> Vec<String> {
        let skips = self.skips.iter().map(|skip| format!("--skip={skip}"));
        let mut words: Vec<String> = self.filters.iter().cloned().chain(skips).collect();
        words.extend((self.is_exact && !words.is_empty()).then(|| "--exact".to_owned()));
        words
    }

    /// The targets, but for the doc tests, which always have a command of their own.
    pub fn compiled_targets(&self) -> impl Iterator<Item = &str> {
        self.targets.iter().map(String::as_str).filter(|&target| target != "--doc")
    }

    pub fn is_only_docs(&self) -> bool {
        self.targets == ["--doc"]
    }

    fn add(&mut self, role: Role, flag: &str, value: &str, rest: &mut Rest) {
        let word = if flag == "-Z=" { format!("-Z{value}") } else { format!("{flag}{value}") };
        match role {
            Role::Package => _ = self.packages.insert(word),
            Role::Target => self.targets.push(word),
            Role::Build => self.build.push(word),
            Role::Profile => self.profile = Some(value.to_owned()),
            Role::Harness => self.harness.push(word),
            Role::RunIgnored => match value {
                "all" => self.harness.push("--include-ignored".to_owned()),
                "only" | "ignored-only" => self.harness.push("--ignored".to_owned()),
                _ => {}
            },
            Role::Skip => self.skips.push(value.to_owned()),
            Role::Exact => self.is_exact = true,
            Role::Filterset => self.filtersets.push(value.to_owned()),
            Role::Nextest => self.nextest.push(word),
            Role::Manifest => rest.manifest = Some(value.to_owned()),
            Role::Locking => rest.locking.push(word),
            Role::Measuring => {}
        }
    }
}

/// A flag's name, and the value in the same word. `None` for what is no flag.
fn split_flag(argument: &str) -> Option<(&str, Option<&str>)> {
    if argument.starts_with("--") {
        let split = argument.split_once('=');
        return Some(split.map_or((argument, None), |(name, value)| (name, Some(value))));
    }
    let letter = argument.strip_prefix('-')?.chars().next()?;
    let (name, value) = argument.split_at(1 + letter.len_utf8());
    Some((name, (!value.is_empty()).then(|| value.strip_prefix('=').unwrap_or(value))))
}

/// A flag's role and its last spelling.
fn look_up(tables: &[Table], name: &str) -> Option<(Role, &'static str)> {
    let is_named =
        |flag: &&str| flag.trim_end_matches('=').split(':').any(|spelling| spelling == name);
    tables.iter().copied().flatten().find_map(|&(role, flags)| {
        Some((role, flags.split(' ').find(is_named)?.rsplit(':').next()?))
    })
}
