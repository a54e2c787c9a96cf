//! Teamscale's testwise coverage.

use serde_json::{Value, json};

use crate::run::{Folder, reduce};

/// A name, a duration, a result, and the lines in each of the two files.
type Test<'a> = (&'a str, f64, &'a str, [&'a str; 2]);

const TESTS: [Test<'_>; 3] = [
    ("p/CartTest/adds()", 0.5, "PASSED", ["3,7-8", ""]),
    ("p/CartTest/rates(int)", 1.0, "PASSED", ["", "7"]),
    ("p/CartTest/all()", 9.0, "PASSED", ["3,7-8", "7"]),
];

fn version_1(tests: &[Test<'_>]) -> Value {
    let test = |(name, duration, result, [packaged, other]): &Test<'_>| {
        let paths = [("p", packaged), ("", other)]
            .map(|(path, lines)| json!({"path": path, "files": [{"fileName": "Cart.java", "coveredLines": lines}]}));
        json!({"uniformPath": name, "duration": duration, "result": result, "message": null, "paths": paths})
    };
    json!({"tests": Value::from_iter(tests.iter().map(test))})
}

fn entry((name, duration, result, [packaged, other]): &Test<'_>) -> Value {
    json!({"uniformPath": name, "duration": duration, "result": result, "coverage": {"0": packaged, "1": other}})
}

fn version_2(tests: &[Test<'_>]) -> Value {
    let files = json!([{"path": "p/Cart.java"}, {"path": "Cart.java"}]);
    json!({"version": 2, "files": files, "tests": Value::from_iter(tests.iter().map(entry))})
}

fn kept(report: &Value, flags: &[&str]) -> String {
    reduce(report.to_string(), flags).ok().out.replace("p/CartTest/", "")
}

#[test]
fn both_versions_give_the_same_lines_and_durations() {
    for report in [version_1(&TESTS), version_2(&TESTS)] {
        let table =
            Folder::new().pipe(format!("{report:#}"), &["convert", "--to=matrix", "--cost=time"]);
        assert_eq!(
            table.ok().out,
            "test,cost,p/Cart.java:3,p/Cart.java:7,p/Cart.java:8,Cart.java:7\n\
             p/CartTest/adds(),0.5,1,1,1,0\np/CartTest/rates(int),1,0,0,0,1\np/CartTest/all(),9,1,1,1,1\n"
        );
        assert_eq!(kept(&report, &[]), "all()\n");
        reduce(report.to_string(), &["--exclude=p/Cart.java:7-"]).ok().says(&["2 excluded"]);
    }
}

#[test]
fn a_test_that_did_not_pass_or_did_not_run_stays() {
    for result in ["FAILURE", "ERROR", "SKIPPED", "IGNORED", "INCONCLUSIVE"] {
        let mut tests = TESTS;
        tests[2].2 = result;
        assert_eq!(kept(&version_1(&tests), &[]), "adds()\nrates(int)\nall()\n");
    }
    let mut report = version_1(&TESTS);
    report["tests"].as_array_mut().unwrap().push(json!({"uniformPath": "never"}));
    assert_eq!(kept(&report, &[]), "all()\nnever\n");
}

#[test]
fn entries_of_one_name_are_one_test_unless_their_parameters_differ() {
    let mut report = version_2(&[("t", 1.0, "PASSED", ["1", ""]), ("t", 2.0, "PASSED", ["2", ""])]);
    reduce(report.to_string(), &["--cost=time"]).ok().says(&["1 of 1 test", "cost of 3"]);
    report["tests"][1]["parameters"] = json!([{"name": "n", "value": "2"}, {"value": "x"}]);
    assert_eq!(kept(&report, &[]), "t\nt[n=2, x]\n");
}

#[test]
fn an_execution_unit_is_one_test() {
    let mut report = version_2(&TESTS[2..]);
    report["executionUnits"] =
        json!([{"uniformPath": "unit", "tests": [entry(&TESTS[0]), entry(&TESTS[1])]}]);
    assert_eq!(kept(&report, &["--cost=time"]), "unit\n");
    report["executionUnits"][0]["tests"][1]["result"] = "FAILURE".into();
    assert_eq!(kept(&report, &["--cost=time"]), "all()\nunit\n");
}

#[test]
fn a_long_list_of_files_and_their_coverable_lines_is_read() {
    let mut report = version_2(&TESTS);
    let files =
        (0..5000).map(|number| json!({"path": format!("q/F{number}.java"), "coverableLines": "1"}));
    report["files"].as_array_mut().unwrap().extend(files);
    let matrix = suitecut::read_from(report.to_string().as_bytes(), &Default::default()).unwrap();
    assert_eq!(matrix.requirements().len(), 5004);
}

#[test]
fn surefires_cases_match_the_paths() {
    let case =
        |(name, time)| format!("<testcase classname='p.CartTest' name='{name}' time='{time}'/>");
    let cases = [("adds", 5), ("rates(int)[1]", 1), ("rates(int)[2]", 1), ("all", 6), ("idle", 1)];
    let times = format!("<testsuite>{}</testsuite>", cases.map(case).concat());
    let folder = Folder::new().with("in", version_1(&TESTS).to_string()).with("times", times);
    let run = folder.run(&["reduce", "in", "--costs=times"]).ok().says(&["7 s of 14 s"]);
    assert_eq!(run.out, "p/CartTest/all()\np/CartTest/idle\n");
}

#[test]
fn the_warning_about_measured_tests_gives_the_flag() {
    let report = version_2(&TESTS).to_string().replace("\"Cart.java", "\"src/p/CartTest.java");
    reduce(report, &[]).ok().says(&["--exclude 'src/p/CartTest.java'"]);
}

#[test]
fn a_faulty_report_is_refused() {
    let whole = version_2(&TESTS).to_string();
    let cases: [(&str, &[&str]); 7] = [
        (&whole[..whole.len() - 1], &["ends too early"]),
        (&whole.replace("7-8", "8-7"), &["\"8-7\" is no range"]),
        (&whole.replace("\"1\":", "\"2\":"), &["covers file \"2\"", "from 0"]),
        (&whole.replace("PASSED", "FINE"), &["\"FINE\" is no result"]),
        (&whole.replace("0.5", "-1"), &["negative"]),
        (&whole.replace("\"version\":2", "\"version\":3"), &["version 3"]),
        (r#"{"version":2,"tests":[{"uniformPath":"t"}]}"#, &["no coverage"]),
    ];
    for (report, message) in cases {
        reduce(report, &[]).refuses(message);
    }
}
