//! `--costs` with several files, and with folders.

use super::{FAILED, facts, suite};
use crate::run::Folder;

const TABLE: &str = "test,m1,m2\na.A#x,1,0\na.B#y,0,1\na.B#both,1,1\n";

fn project(reports: &str) -> Folder {
    let both = [("a.B", "y", "0.25", ""), ("a.B", "both", "5", "")];
    Folder::new()
        .with("in", TABLE)
        .with(&format!("{reports}/TEST-a.A.xml"), suite("a.A", &[("a.A", "x", "0.5", "")]))
        .with(&format!("{reports}/TEST-a.B.xml"), suite("a.B", &both))
}

fn times(folder: &Folder, costs: &[&str]) -> Vec<String> {
    facts(folder, costs).into_values().collect()
}

#[test]
fn the_folder_of_surefire_gives_only_its_junit_files() {
    let again = suite("a.A", &[("a.A", "x[1](0)", "7", "")]);
    let folder = project("target/reports")
        .with("target/reports/a.A.txt", "Tests run: 1")
        .with("target/reports/._TEST-a.A.xml", "\0\u{5}")
        .with("target/reports/testng-results.xml", "<testng-results><suite/></testng-results>")
        .with("target/reports/failsafe-summary.xml", "<?xml version='1.0'?><failsafe-summary/>")
        .with("target/reports/junitreports/TEST-a.A.xml", again)
        .with("target/classes/beans.xml", "<beans/>");
    for path in ["target/reports", "target"] {
        assert_eq!(times(&folder, &[path]), ["0.5", "5", "0.25"]);
    }
    let run = |path| folder.run(&["reduce", "in", "--costs", path]);
    run("target/reports/testng-results.xml").refuses(&["\"testng-results\"", "the folder"]);
    run("target/classes").refuses(&["target/classes: this folder has no JUnit XML"]);
}

#[test]
fn a_file_that_a_crash_left_unfinished_is_refused() {
    for content in ["", "<testsuite><testcase name='z'/>"] {
        let folder = project("r").with("r/TEST-a.C.xml", content);
        folder.run(&["reduce", "in", "--costs=r"]).refuses(&["TEST-a.C.xml"]);
    }
}

#[test]
fn a_test_in_several_files_has_its_longest_time_and_its_worst_outcome() {
    let folder = project("r")
        .with("rerun.xml", suite("a.A", &[("a.A", "x", "0.125", FAILED)]))
        .with("more.csv", "a.B#y,2\na.B#both,1\n");
    let each = ["r/TEST-a.A.xml", "r/TEST-a.B.xml"];
    assert_eq!(times(&folder, &each), ["0.5", "5", "0.25"]);
    assert_eq!(times(&folder, &["r", each[0], "r"]), ["0.5", "5", "0.25"]);
    assert_eq!(times(&folder, &["more.csv", "rerun.xml", "r"]), ["0.5 failed", "5", "2"]);
}

#[test]
fn a_result_remembers_every_path_and_no_output_replaces_a_file_of_times() {
    let folder = project("r");
    for costs in [&["--costs=r"][..], &["--costs=r/TEST-a.A.xml", "--costs=r/TEST-a.B.xml"]] {
        let run = |words: &[&str]| folder.run(&[words, costs].concat());
        run(&["reduce", "in", "--to=json", "-o", "result"]).ok();
        folder.run(&["verify", "in", "--suite=result"]).ok().says(&["less than 0.75"]);
        let stored: serde_json::Value = serde_json::from_str(&folder.read("result")).unwrap();
        assert!(stored["options"]["costs"].is_string());
        for command in ["reduce", "convert --to=pairs", "score", "explain --test=a.A#x", "compare"]
        {
            let words: Vec<&str> =
                command.split(' ').chain(["in", "-o", "r/TEST-a.B.xml"]).collect();
            run(&words).refuses(&["overwrite the input"]);
        }
        let explain = ["explain", "in", "--suite=result", "--test=a.A#x", "-o", "r/TEST-a.B.xml"];
        folder.run(&explain).refuses(&["overwrite the input"]);
    }
}
