//! A script around `cargo test`, which takes names only as arguments and gives them to every binary.

use std::collections::BTreeSet;

use super::doctests::DocTests;
use super::rust::{self, RustTest};
use super::{Choice, Dialect, Selection, script, shell};
use crate::bits::{Mask, TestId};
use crate::error::Result;
use crate::export::list::Listed;
use crate::matrix::Matrix;
use crate::policy::{Link, links_by};

pub const DIALECT: Dialect = Dialect { links, select, keeps_order: false };

const PROGRAM: &str = "cargo test";

fn links(matrix: &Matrix, _: Listed) -> Result<Vec<Link>> {
    let tests = rust::tests(matrix, PROGRAM)?;
    let mut links = links_by(tests.entries().filter_map(|(id, test)| Some((id, path(test)?))));
    links.extend(DocTests::among(&tests).links());
    Ok(links)
}

fn select(choice: &Choice<'_>) -> Result<Selection> {
    let body = body(choice).map_err(|error| error.fix("--to nextest has no such limit"))?;
    Ok(script::selection(choice, PROGRAM, &body, "--workspace"))
}

fn body(choice: &Choice<'_>) -> Result<String> {
    let tests = rust::tests(choice.matrix, PROGRAM)?;
    let (docs, named) = (DocTests::among(&tests), choice.listed_tests());
    let paths: BTreeSet<&str> = named.iter().filter_map(|&test| path(&tests[test])).collect();
    let mut body = match choice.listed {
        Listed::Kept => only(&paths)?,
        // `--doc` fails without a library, so doc tests are run apart only if some are known.
        Listed::Dropped => without(&paths, if docs.is_empty() { "" } else { " --tests" })?,
    };
    if !docs.is_empty() {
        body += &docs.script(&Mask::<TestId>::of(tests.len(), named), choice.listed)?;
    }
    Ok(body)
}

fn only(paths: &BTreeSet<&str>) -> Result<String> {
    // No filter at all would run every test.
    if paths.is_empty() {
        return Ok(String::new());
    }
    shell::require_room(PROGRAM, &Vec::from_iter(paths))?;
    let guard = script::guard(paths, r#"cargo test --tests "$@" -- --list"#);
    Ok(guard + "with_kept cargo test --tests \"$@\" -- --exact\n")
}

fn without(paths: &BTreeSet<&str>, targets: &str) -> Result<String> {
    let skips: Vec<String> = paths.iter().map(|path| format!("--skip={path}")).collect();
    // Unless it is kept from them, Cargo passes the same to rustdoc, each after an option.
    let option = targets.is_empty().then_some("--test-args");
    let passed: Vec<&str> =
        skips.iter().flat_map(|skip| option.into_iter().chain([skip.as_str()])).collect();
    shell::require_room(PROGRAM, &passed)?;
    Ok(format!("\ncargo test{targets} \"$@\" -- --exact{}\n", shell::continued(&skips)))
}

fn path<'a>(test: &RustTest<'a>) -> Option<&'a str> {
    match test {
        RustTest::Compiled { name, .. } => Some(name),
        RustTest::Doc(_) => None,
    }
}
