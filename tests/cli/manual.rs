//! Runs every `console` block of the README and the docs, and compares what it prints.
//!
//! In the expected text, `…` stands for any part of a line.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use crate::run::{Folder, PROGRAM};

fn matches(expected: &str, actual: &str) -> bool {
    let Some((start, rest)) = expected.split_once('…') else { return expected == actual };
    actual.strip_prefix(start).is_some_and(|actual| {
        (0..=actual.len()).filter_map(|at| actual.get(at..)).any(|tail| matches(rest, tail))
    })
}

/// Returns how many commands the page has.
fn run_examples(page: &Path) -> usize {
    let folder = Folder::new();
    std::os::unix::fs::symlink(crate::run::data(""), folder.path("data")).unwrap();
    let programs = Path::new(PROGRAM).parent().unwrap().display();
    let text = std::fs::read_to_string(page).unwrap();
    let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let examples: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    for example in &examples {
        let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
        let command = command.replace("cargo run -q --release --", "suitecut");
        let output = Command::new("sh")
            .args(["-c", &format!("exec 2>&1; {command}")])
            .env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap()))
            .current_dir(folder.root())
            .output();
        let actual = String::from_utf8(output.unwrap().stdout).unwrap();
        let is_same = expected.lines().count() == actual.lines().count()
            && expected
                .lines()
                .zip(actual.lines())
                .all(|(expected, actual)| matches(expected, actual));
        assert!(is_same, "{}: `{command}` printed:\n{actual}", page.display());
    }
    examples.len()
}

#[test]
fn the_examples_print_what_the_pages_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    assert!(run_examples(&root.join("README.md")) > 0);
    let folders = ["docs", "docs/generating", "docs/reports", "docs/runners"]
        .map(|folder| root.join(folder).read_dir());
    let pages = folders.into_iter().flatten().flatten().map(|page| page.unwrap().path());
    assert!(pages.filter(|page| page.is_file()).map(|page| run_examples(&page)).sum::<usize>() > 0);
}
