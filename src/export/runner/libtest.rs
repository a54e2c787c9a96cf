//! A script around `cargo test`, which takes names only as arguments and gives them to every binary.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::cargo_flags::{Flags, Measured};
use super::doctests::DocTests;
use super::rust::{self, RustTest};
use super::{ChosenTests, Dialect, RunnerSelection, script, shell};
use crate::bits::{Mask, Per, TestId};
use crate::error::Result;
use crate::export::list::Listed;
use crate::matrix::Matrix;
use crate::message::Warning;
use crate::policy::{GroupLink, links_by};

pub const DIALECT: Dialect = Dialect { links, select, keeps_order: false };

const PROGRAM: &str = "cargo test";

/// `cargo test` as one measured run had it.
struct Invocation<'a> {
    flags: &'a Flags,
    /// `cargo test`, or a function of the script that adds the flags.
    program: String,
    /// Empty if the flags are those of a table.
    definition: String,
}

fn links(matrix: &Matrix, _: Listed) -> Result<Vec<GroupLink>> {
    let tests = rust::tests(matrix, PROGRAM)?;
    let paths = || tests.entries().filter_map(|(id, test)| Some((id, path(test)?)));
    let mut links = links_by(paths());
    // To libtest-mimic, `NAME` also means `[KIND] NAME`.
    let by_path: FxHashMap<&str, TestId> = paths().map(|(id, path)| (path, id)).collect();
    links.extend(
        paths().filter_map(|(id, path)| Some((*by_path.get(rust::without_kind(path)?)?, id))),
    );
    links.extend(DocTests::among(&tests).links());
    Ok(links)
}

fn select(choice: &ChosenTests<'_>) -> Result<RunnerSelection> {
    let tests = rust::tests(choice.matrix, PROGRAM)?;
    let has_custom_harness =
        tests.iter().filter_map(path).any(|test_path| rust::without_kind(test_path).is_some())
            || choice.matrix.details.cargo_runs.iter().any(|run| run.has_custom_harness);
    let obstacle =
        has_custom_harness.then_some("a target with harness = false may take only one name");
    let (choice, inverted) = rust::expressible(choice, obstacle);
    let (measured, of_a_table) = (Measured::of(choice.matrix), Flags::default());
    let (invocations, arguments) = match &measured.runs[..] {
        [] => (vec![Invocation::plain(&of_a_table)], "--workspace"),
        runs => (runs.iter().zip(1..).map(Invocation::measured).collect(), ""),
    };
    let body = body(&choice, &tests, &invocations)
        .map_err(|error| error.fix("--to nextest has no such limit"))?;
    let mut selection = script::selection(&choice, PROGRAM, &body, arguments);
    let warnings = [inverted, measured.warning(), nextest_only(&measured)];
    selection.warnings.extend(warnings.into_iter().flatten());
    Ok(selection)
}

fn nextest_only(measured: &Measured) -> Option<Warning> {
    let has_any = |flags: &Flags| !flags.filtersets.is_empty() || !flags.nextest.is_empty();
    measured.runs.iter().any(has_any).then(|| {
        let message = "cargo test cannot apply the measured run's -E or its settings for nextest, \
            so it may run tests that were left out; --to nextest applies them";
        Warning::new("flags-not-carried", message)
    })
}

fn body(
    choice: &ChosenTests<'_>,
    tests: &Per<TestId, RustTest<'_>>,
    invocations: &[Invocation<'_>],
) -> Result<String> {
    let (docs, named) = (DocTests::among(tests), choice.listed_tests());
    let paths: BTreeSet<&str> = named.iter().filter_map(|&test| path(&tests[test])).collect();
    let mut body: String =
        invocations.iter().map(|invocation| invocation.definition.as_str()).collect();
    let compiled: Vec<_> =
        invocations.iter().filter(|invocation| !invocation.flags.is_only_docs()).collect();
    match choice.listed {
        Listed::Kept => body += &only(&paths, &compiled)?,
        Listed::Dropped => {
            for invocation in compiled {
                body += &without(&paths, invocation, !docs.is_empty())?;
            }
        }
    }
    let named = Mask::<TestId>::of(tests.len(), named);
    let has_docs =
        |invocation: &&Invocation<'_>| invocation.flags.compiled_targets().next().is_none();
    for Invocation { program, flags, .. } in invocations.iter().filter(has_docs) {
        if !docs.is_empty() {
            body += &docs.script(&named, choice.listed, program, flags)?;
        }
    }
    Ok(body)
}

fn only(paths: &BTreeSet<&str>, invocations: &[&Invocation<'_>]) -> Result<String> {
    // No filter at all would run every test.
    if paths.is_empty() {
        return Ok(String::new());
    }
    shell::require_room(PROGRAM, &Vec::from_iter(paths))?;
    let commands = || invocations.iter().map(|invocation| invocation.compiled_tests());
    let listing = commands().map(|command| command + " --list").collect::<Vec<_>>().join(" && ");
    let runs: String = commands().map(|command| format!("with_kept {command} --exact\n")).collect();
    Ok(script::guard(paths, &listing, "s/: (test|benchmark)$//") + &runs)
}

fn without(paths: &BTreeSet<&str>, invocation: &Invocation<'_>, has_docs: bool) -> Result<String> {
    let Invocation { program, flags, .. } = invocation;
    let skips: Vec<String> = paths.iter().map(|path| format!("--skip={path}")).collect();
    shell::require_room(PROGRAM, &skips)?;
    let (command, skips) = (invocation.compiled_tests(), shell::continued(&skips));
    let (harness, filters) = (shell::words(&flags.harness), shell::words(flags.for_filtering()));
    let mut lines = match filters.is_empty() {
        true => format!("\n{command} --exact{skips}\n"),
        false => format!(
            r#"
# --exact would change the meaning of the measured run's filters, so they are turned into names.
# With each name that they pass there twice more, only one that they bar is there once.
all=$({command} --list)
passed=$({command} --list{filters})
barred=$({{ printf '%s\n' "$all" | LC_ALL=C sort -u; printf '%s\n' "$passed" "$passed"; }} |
  LC_ALL=C sort | LC_ALL=C uniq -u | sed -En 's/(.*): (test|bench|benchmark)$/--skip=\1/p')
set -f
IFS='
'
{command} --exact $barred{skips}
"#
        ),
    };
    if !has_docs && flags.targets.is_empty() {
        lines += &format!(
            r#"
# No doc test was measured, so all of them run. Without a library, asking for them is an error.
if ! {program} --doc "$@" -- --list 2>&1 | grep 'no library targets found' >/dev/null; then
  {program} --doc "$@" --{harness}{filters}
fi
"#
        );
    }
    Ok(lines)
}

impl<'a> Invocation<'a> {
    fn plain(flags: &'a Flags) -> Self {
        Self { flags, program: PROGRAM.to_owned(), definition: String::new() }
    }

    fn measured((flags, number): (&'a Flags, usize)) -> Self {
        let program = format!("measured_run_{number}");
        let (packages, build) = (shell::words(&flags.packages), flags.for_build("--profile"));
        let mut additions = String::new();
        if !packages.is_empty() {
            additions += &format!(
                "  case $given in *' -p'* | *' --package'* | *' --workspace '*) ;; *) set --{packages} \"$@\" ;; esac\n"
            );
        }
        // Cargo refuses a flag that is given twice.
        for flag in build.iter().map(|flag| shell::word(flag)) {
            additions +=
                &format!("  case $given in *' '{flag}' '*) ;; *) set -- {flag} \"$@\" ;; esac\n");
        }
        let definition = format!(
            "\n# Adds the flags of the measured run that the script was not given.\ngiven=\" $* \"\n{program}() {{\n{additions}  {PROGRAM} \"$@\"\n}}\n"
        );
        Self { flags, program, definition }
    }

    /// The command for all but the doc tests, to which arguments for the harness can be added.
    fn compiled_tests(&self) -> String {
        let targets = match self.flags.targets.is_empty() {
            true => " --tests".to_owned(),
            false => shell::words(self.flags.compiled_targets()),
        };
        format!("{}{targets} \"$@\" --{}", self.program, shell::words(&self.flags.harness))
    }
}

fn path<'a>(test: &RustTest<'a>) -> Option<&'a str> {
    match test {
        RustTest::Compiled { name, .. } => Some(name),
        RustTest::Doc(_) => None,
    }
}
