//! Runs every `console` block of the README and the docs, and compares what it prints. Follows every link.
//!
//! In the expected text, `…` stands for any part of a line.
#![cfg(unix)]

use std::path::{Path, PathBuf};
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

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs =
        walkdir::WalkDir::new(root.join("docs")).into_iter().map(|it| it.unwrap().into_path());
    docs.filter(|page| page.is_file())
        .chain(["README.md", "CHANGELOG.md"].map(|it| root.join(it)))
        .collect()
}

#[test]
fn the_examples_print_what_the_pages_show() {
    assert!(pages().iter().map(|page| run_examples(page)).sum::<usize>() > 10);
}

/// As GitHub makes them of headings.
fn anchors(text: &str) -> Vec<String> {
    let headings = text.lines().filter(|line| line.starts_with('#'));
    let anchor = |line: &str| {
        let words = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor =
                || anchors(&std::fs::read_to_string(&target).unwrap()).contains(&anchor.into());
            if !target.exists() || !anchor.is_empty() && !has_anchor() {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
