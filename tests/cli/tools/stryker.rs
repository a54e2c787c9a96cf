//! Stryker's report.

mod evidence;
mod page;

use serde_json::{Value, json};
use suitecut::{Matrix, ReadOptions};

use crate::run::{Folder, Run};

fn mutant(line: u32, status: &str, killers: &[&str]) -> Value {
    json!({
        "id": "1", "mutatorName": "BooleanLiteral", "replacement": "false", "status": status,
        "location": {"start": {"line": line, "column": 3}, "end": {"line": line, "column": 7}},
        "killedBy": killers, "coveredBy": ["0", "1", "2", "3"],
    })
}

/// The minimum is `adds` and `divides`.
fn report() -> Value {
    json!({
        "schemaVersion": "1.0",
        "config": {"disableBail": true},
        "files": {
            "a.js": {"source": "é\n", "mutants": [
                mutant(1, "Killed", &["0", "1", "0"]), mutant(2, "Killed", &["0"]),
            ]},
            "b.js": {"mutants": [mutant(1, "Timeout", &["2"]), mutant(2, "Survived", &[])]},
        },
        "testFiles": {"t.js": {"tests": [
            {"id": "0", "name": "adds"}, {"id": "1", "name": "rounds"},
            {"id": "2", "name": "divides"}, {"id": "3", "name": "idles"},
        ]}},
    })
}

fn changed(change: impl FnOnce(&mut Value)) -> Value {
    let mut report = report();
    change(&mut report);
    report
}

fn reduce(report: impl ToString) -> Run {
    Folder::new().pipe(report.to_string(), &["reduce", "-"])
}

fn matrix(report: &Value) -> Matrix {
    suitecut::read_from(report.to_string().as_bytes(), &ReadOptions::default()).unwrap()
}

fn warnings(report: &Value) -> Vec<&'static str> {
    matrix(report).warnings().iter().map(|warning| warning.code).collect()
}

#[test]
fn killers_hit_whatever_the_status_and_covering_tests_do_not() {
    let run = reduce(report()).ok().says(&["a Stryker report of mutants", "2 of 4 tests"]);
    assert_eq!(run.out, "adds\ndivides\n");
    assert!(warnings(&report()).is_empty());
}

#[test]
fn mutants_with_one_id_are_labelled_by_place_and_change() {
    let report = changed(|report| {
        report["projectRoot"] = json!("C:\\shop");
        report["files"]["C:\\shop\\src\\c.js"] =
            json!({"mutants": [mutant(5, "Survived", &[]), mutant(5, "Ignored", &[])]});
    });
    let places = ["src/c.js:5:3-5:7", "src/c.js:5:3-5:7", "a.js:1:3-1:7", "a.js:2:3-2:7"];
    let matrix = matrix(&report);
    let labels: Vec<&str> = matrix.requirements().collect();
    assert_eq!(labels.len(), 6);
    assert_eq!(labels[..4], places.map(|place| format!("{place} BooleanLiteral: false")));
}

#[test]
fn tests_that_share_a_name_stay_apart_and_one_listed_twice_is_one() {
    let test = |id: &str, name: &str| json!({"id": id, "name": name});
    let report = changed(|report| {
        report["testFiles"] = json!({
            "t.js": {"tests": [test("0", "works"), test("1", "works"), test("3", "alone")]},
            "u.js": {"tests": [test("2", "works"), test("3", "alone")]},
        });
    });
    assert!(matrix(&report).tests().eq(["t.js: works", "t.js: works #2", "alone", "u.js: works"]));
    assert_eq!(reduce(report).ok().out, "t.js: works\nu.js: works\n");
}

#[test]
fn an_unlisted_killer_is_named_by_its_id_and_is_not_its_namesake() {
    let report = changed(|report| {
        report["files"]["b.js"]["mutants"][0]["killedBy"] = json!(["adds"]);
        report["files"]["b.js"]["mutants"][1]["killedBy"] = json!([7]);
    });
    assert_eq!(reduce(report).ok().says(&["only an id for 2 tests"]).out, "adds\nadds #2\n7\n");
}

#[test]
fn a_long_value_may_come_before_every_telling_key() {
    let long = "x".repeat(100_000);
    let report = report();
    let (tests, mutant) = (&report["testFiles"], mutant(1, "Killed", &["1"]));
    let files = format!(r#""files": {{"a.js": {{"source": "{long}", "mutants": [{mutant}]}}}}"#);
    let config = format!(r#""config": {{"note": "{long}", "disableBail": true}}"#);
    let tests = format!(r#""testFiles": {tests}"#);
    for keys in [[&files, &config, &tests], [&config, &tests, &files], [&tests, &files, &config]] {
        let text = format!(r#"{{ {}, {}, {}, "schemaVersion": "2"}}"#, keys[0], keys[1], keys[2]);
        assert_eq!(reduce(text).ok().out, "rounds\n");
    }
    reduce(format!("{{{config}}}")).refuses(&["not a Stryker report"]);
    reduce(r#"{"files": ["a.ts"]}"#).refuses(&["no report that suitecut knows"]);
}

#[test]
fn stopping_at_the_first_killer_is_noticed() {
    reduce(changed(|report| report["config"] = json!({}))).ok().says(&["--disableBail"]);
    let mut unconfigured = changed(|report| report["config"] = Value::Null);
    assert!(warnings(&unconfigured).is_empty());
    unconfigured["files"]["a.js"]["mutants"][0]["killedBy"] = json!(["0", "0"]);
    assert_eq!(warnings(&unconfigured), ["truncated-report"]);
    let scala = changed(|report| {
        (report["config"], report["framework"]) = (json!({}), json!({"name": "Stryker4s"}));
    });
    assert!(warnings(&scala).is_empty());
}

#[test]
fn only_a_pending_mutant_is_warned_of() {
    let with = |status: &str| {
        warnings(&changed(|report| report["files"]["b.js"]["mutants"][1]["status"] = json!(status)))
    };
    assert_eq!([with("Pending"), with("NotRun")], [["unfinished-run"]; 2]);
    for status in ["Timeout", "RuntimeError", "BuildError", "Skipped"] {
        assert!(with(status).is_empty(), "{status}");
    }
}

#[test]
fn a_report_without_tests_is_scored_and_not_reduced() {
    let fates = ["Killed", "Killed", "Survived", "BuildError"];
    let with = |killers: &[&str]| {
        let killers = |fate| if fate == "Killed" { killers } else { &[] };
        let mutants = (1..).zip(fates).map(|(line, fate)| mutant(line, fate, killers(fate)));
        let mut mutants: Vec<Value> = mutants.collect();
        mutants.iter_mut().for_each(|mutant| mutant["coveredBy"] = Value::Null);
        json!({"files": {"a.js": {"mutants": mutants}}})
    };
    let mut old_command = with(&["0"]);
    old_command["testFiles"] = json!({"": {"tests": [{"id": "0", "name": "All tests"}]}});
    let mut command = old_command.clone();
    command["config"] = json!({"testRunner": "command"});
    let whole = "whole suite as one test";
    for (report, cause) in
        [(with(&[]), "which tests killed"), (command, whole), (old_command, whole)]
    {
        assert_eq!(matrix(&report).tests().count(), 0);
        let score = Folder::new().pipe(report.to_string(), &["score", "-"]).ok();
        assert!(score.out.contains("2 of 3"), "{score:?}");
        reduce(report).refuses(&[cause, "--testRunner jest --disableBail"]);
    }
}

#[test]
fn shards_unite_by_place_though_their_ids_differ() {
    let other = json!({
        "files": {"b.js": {"mutants": [mutant(1, "Killed", &["9"])]}},
        "testFiles": {"t.js": {"tests": [{"id": "9", "name": "adds"}]}},
    });
    let folder =
        Folder::new().with("1.json", report().to_string()).with("2.json", other.to_string());
    assert_eq!(folder.run(&["reduce", "1.json", "2.json", "--shards"]).ok().out, "adds\n");
}

#[test]
fn a_malformed_report_is_refused_with_the_place() {
    let text = format!("{:#}", report());
    reduce(&text[..text.len() / 2]).refuses(&["line ", "column ", "ends too early"]);
    reduce(format!("{text}\n{text}")).refuses(&["line ", "trailing characters"]);
    reduce(text.replace("Survived", "Alive")).refuses(&["line ", "Alive"]);
    reduce(text.replacen("\"mutants\"", "\"others\"", 1)).refuses(&["line ", "`mutants`"]);
}

#[test]
fn a_report_cut_at_any_byte_is_refused() {
    let text = report().to_string();
    for end in 0..text.len() {
        let cut = suitecut::read_from(&text.as_bytes()[..end], &ReadOptions::default());
        assert!(cut.is_err(), "cut at {end}");
    }
}

#[test]
fn mutants_that_were_never_tried_are_no_gap() {
    let fates = ["CompileError", "CompileError", "Ignored", "Survived"];
    let mutants: Vec<Value> =
        (1..).zip(fates).map(|(line, fate)| mutant(line, fate, &[])).collect();
    reduce(changed(|report| report["files"]["b.js"]["mutants"] = json!(mutants))).ok().says(&[
        "1 more is covered by no test: \"b.js:4:",
        "aside 2 mutants that did not build or load, and 1 mutant that did not run.",
    ]);
}
