//! Toy projects whose tests append their names to the file `$TRACE`, run by the printed command.

use std::process::Command;

use crate::run::{Folder, Run, reduce};

pub const TOOLS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/tools");

/// A shell has to take this as one word, and a runner as a file.
const SELECTION: &str = "-it's $(a) selection";

/// Pairs in which only the `needed` tests hit anything.
pub fn pairs(tests: &[impl AsRef<str>], needed: &[impl AsRef<str>]) -> String {
    let cell = |name: &str| format!("\"{}\"", name.replace('"', "\"\""));
    let idle = tests.iter().map(|test| format!("{},\n", cell(test.as_ref())));
    let hits = needed.iter().zip(1..).map(|(test, n)| format!("{},m{n}\n", cell(test.as_ref())));
    ["test,requirement\n".to_owned()].into_iter().chain(idle).chain(hits).collect()
}

/// What `--to runner` writes, if every test is needed.
pub fn keeping(runner: &str, tests: &[impl AsRef<str>]) -> Run {
    reduce(pairs(tests, tests), &["--to", runner])
}

/// Writes the selection, and returns the printed command.
#[track_caller]
pub fn select(project: &Folder, pairs: &str, flags: &[&str]) -> String {
    let output = format!("--output={SELECTION}");
    let run = project.pipe(pairs, &[&["reduce", &output], flags].concat()).ok();
    run.err.split_once(" with:\n").unwrap().1.lines().next().unwrap().trim().to_owned()
}

pub fn selection(project: &Folder) -> String {
    project.read(SELECTION)
}

pub fn shell(project: &Folder, command: &str) -> Run {
    std::fs::write(project.path("trace"), "").unwrap();
    let mut sh = Command::new("sh");
    // The settings of the run that this test is part of are not meant for the toy.
    for (name, _) in std::env::vars() {
        if name.starts_with("NEXTEST") || name == "RUSTFLAGS" {
            sh.env_remove(name);
        }
    }
    let path = format!("{TOOLS}/go/bin:{TOOLS}/nextest/bin:{}", std::env::var("PATH").unwrap());
    sh.args(["-c", command]).current_dir(project.root()).env("PATH", path);
    sh.env("TRACE", project.path("trace")).env("CARGO_TARGET_DIR", project.path("target"));
    let output = sh.output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

/// The command passes, and runs each of these tests once and no other.
#[track_caller]
pub fn assert_runs(project: &Folder, command: &str, tests: &[&str]) -> Run {
    let run = shell(project, command).ok();
    let trace = project.read("trace");
    let (mut ran, mut tests): (Vec<&str>, _) = (trace.lines().collect(), tests.to_vec());
    ran.sort_unstable();
    tests.sort_unstable();
    assert_eq!(ran, tests, "{command}\n{}\n{run:?}", selection(project));
    run
}
