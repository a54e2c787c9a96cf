//! A tool's configuration file for cargo-nextest, which is laid under the project's own.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::rust::{self, RustTest};
use super::{Choice, Dialect, Selection, shell};
use crate::bits::{Per, TestId};
use crate::error::Result;
use crate::export::list::Listed;
use crate::matrix::Matrix;
use crate::policy::{Link, links_by};

pub const DIALECT: Dialect = Dialect { links, select, keeps_order: false };

const GROUP: &str = "@tool:suitecut:dropped";

/// nextest walks a chain of unions by recursion, so a long one overflows its stack.
const MOST_TERMS_IN_A_CHAIN: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Target<'a> {
    /// Without a binary, the tests of this name in all of them.
    Test { binary_id: Option<&'a str>, name: &'a str },
    /// nextest runs none, so `cargo test --doc` runs them all or none.
    Docs,
}

fn links(matrix: &Matrix, _: Listed) -> Result<Vec<Link>> {
    Ok(links_by(targets(matrix)?.entries()))
}

fn select(choice: &Choice<'_>) -> Result<Selection> {
    let targets = targets(choice.matrix)?;
    let filter = filterset(choice.listed_tests().into_iter().map(|test| targets[test]));
    let (text, flags) = match choice.listed {
        Listed::Kept => (profile(&filter), "--profile suitecut".to_owned()),
        Listed::Dropped => (group(&filter), format!("-E 'not group(={GROUP})'")),
    };
    let file = shell::from_root(&choice.path("suitecut.toml"));
    let mut command =
        format!("cargo nextest run --workspace --tool-config-file suitecut:{file} {flags}");
    let docs = choice.kept.iter().filter(|&&test| targets[test] == Target::Docs).count();
    if docs == choice.kept.len() {
        command += " --no-tests=pass";
    }
    if docs > 0 {
        command += " && cargo test --workspace --doc";
    }
    Ok(Selection { text, command, warnings: Vec::new() })
}

/// The project's default filter for a platform would win over a plain one, but not over an override.
fn profile(filter: &str) -> String {
    format!(
        "# The tests that suitecut kept.
[[profile.suitecut.overrides]]
platform = 'cfg(all())'
default-filter = '''
{filter}
'''
"
    )
}

/// A default filter would replace the project's, and so run the tests that it leaves out.
fn group(filter: &str) -> String {
    format!(
        "# The tests that suitecut dropped.
nextest-version = \"0.9.133\"

[test-groups]
\"{GROUP}\" = {{ max-threads = \"num-cpus\" }}

[[profile.default.overrides]]
test-group = \"{GROUP}\"
filter = '''
{filter}
'''
"
    )
}

/// A report of `cargo test` names targets, from which nextest's ids do not follow.
fn targets(matrix: &Matrix) -> Result<Per<TestId, Target<'_>>> {
    let tests = rust::tests(matrix, "nextest")?;
    let compiled = tests.iter().filter_map(|test| match *test {
        RustTest::Compiled { binary, name } => Some((binary, name)),
        RustTest::Doc(_) => None,
    });
    let packages: FxHashSet<&str> =
        compiled.clone().filter_map(|(binary, _)| Some(binary.split_once("::")?.0)).collect();
    let is_id = |binary: &str| binary.contains([':', '-']) || packages.contains(binary);
    let unplaced: FxHashSet<&str> =
        compiled.filter(|(binary, _)| !is_id(binary)).map(|(_, name)| name).collect();
    Ok(tests
        .iter()
        .map(|test| match *test {
            RustTest::Compiled { binary, name } => {
                Target::Test { binary_id: (!unplaced.contains(name)).then_some(binary), name }
            }
            RustTest::Doc(_) => Target::Docs,
        })
        .collect())
}

fn filterset<'a>(targets: impl Iterator<Item = Target<'a>>) -> String {
    let mut binaries: BTreeMap<Option<&str>, BTreeSet<&str>> = BTreeMap::new();
    for target in targets {
        if let Target::Test { binary_id, name } = target {
            binaries.entry(binary_id).or_default().insert(name);
        }
    }
    let sets = binaries.into_iter().map(|(binary_id, names)| {
        let tests = union(names.into_iter().map(|name| equal("test", name)).collect());
        match binary_id {
            Some(id) => format!("{} & (\n{tests}\n)", equal("binary_id", id)),
            None => tests,
        }
    });
    union(sets.collect())
}

fn union(terms: Vec<String>) -> String {
    match terms.len() {
        0 => "none()".to_owned(),
        1..=MOST_TERMS_IN_A_CHAIN => terms.join("\n| "),
        _ => {
            let chains = terms.chunks(MOST_TERMS_IN_A_CHAIN);
            union(chains.map(|chain| format!("({})", chain.join("\n| "))).collect())
        }
    }
}

/// What is escaped can end neither the predicate nor the TOML string around it.
fn equal(predicate: &str, text: &str) -> String {
    let escape = |char: char| match char.is_alphanumeric() || "_:-.#".contains(char) {
        true => char.to_string(),
        false => char.escape_unicode().to_string(),
    };
    format!("{predicate}(={})", text.chars().map(escape).collect::<String>())
}
