//! Costs from a file of times.

use crate::run::{Folder, Run, SMALL, reduce};

/// The cost of each test, as `convert` writes it.
fn costs_of(tests: &[&str], times: &str) -> (Vec<String>, Run) {
    let rows: String = tests.iter().map(|test| format!("\"{test}\",1,0\n")).collect();
    let folder = Folder::new().with("in.csv", format!("test,m1,m2\n{rows}")).with("times", times);
    let run = folder.run(&["convert", "in.csv", "--costs", "times", "--to", "matrix"]);
    (run.out.lines().skip(1).map(|row| row.rsplit(',').nth(2).unwrap().to_owned()).collect(), run)
}

fn junit(cases: &[(&str, &str, &str)]) -> String {
    let case = |(class, name, time): &(&str, &str, &str)| {
        format!("<testcase classname=\"{class}\" name=\"{name}\" time=\"{time}\"/>\n")
    };
    format!(
        "<?xml version=\"1.0\"?>\n<testsuites><testsuite>{}</testsuite></testsuites>",
        cases.iter().map(case).collect::<String>()
    )
}

#[test]
fn a_table_of_times_reads_as_people_save_it() {
    for times in [
        "test,seconds\na,0.5\nb,2\nother,9\n",
        "a,0.5\nb,2",
        "a,0.5\ntest_time,7\nb,2",
        "test,runs,Duration (s)\na,3,0.5\nb,3,2\n",
        ",nodeid,duration\n0,a,0.5\n1,b,2\n",
        "test,time,cost\na,9,0.5\nb,9,2\n",
        "\u{feff}Times\r\nTest ; Seconds;\r\n\r\na;0,5;\r\nb;2;\r\n",
        "duration\tfile\tname\n0.5\tx\ta\n1.5\tx\tb\n0.5\tx\tb\n",
    ] {
        assert_eq!(costs_of(&["a", "b"], times).0, ["0.5", "2"], "{times}");
    }
}

#[test]
fn zero_gets_a_floor_and_a_missing_time_the_median() {
    let (costs, run) = costs_of(&["a", "b", "c", "new"], "a,0.000\nb,0.012\nc,3\n");
    assert_eq!(costs, ["0.0005", "0.012", "3", "0.012"]);
    run.says(&["warning: 1 test had no time", "\"new\"", "with costs from times"]);
}

#[test]
fn pytest_ids_find_their_junit_cases() {
    let tests = [
        "tests/test_a.py::test_x",
        "tests/test_a.py::Outer::Inner::test_y[a::b/c.py-<]",
        "tests/test_b.py::test_x",
    ];
    let times = junit(&[
        ("tests.test_b", "test_x", "3"),
        ("tests.test_a", "test_x", "1"),
        ("tests.test_a.Outer.Inner", "test_y[a::b/c.py-&lt;]", "2"),
    ]);
    assert_eq!(costs_of(&tests, &times).0, ["1", "2", "3"]);
}

#[test]
fn java_names_find_their_junit_cases() {
    let tests =
        ["a.B#one", "a.B::two", "a.B.three(a.B)", "four(a.B)", "a.B.many", "a.B.many[1]", "a.C"];
    let times = junit(&[
        ("a.B", "one", "1"),
        ("a.B", "two()", "2"),
        ("a.B", "three", "3"),
        ("a.B", "four", "1,004.5"),
        ("a.B", "many[0]", "5"),
        ("a.B", "many[1]", "6"),
        ("a.C", "x", "0,5"),
        ("a.C", "y", "7"),
    ]);
    assert_eq!(costs_of(&tests, &times).0, ["1", "2", "3", "1004.5", "5", "6", "7.5"]);
}

#[test]
fn times_that_cannot_be_used_are_refused() {
    let whole = junit(&[("", "a", "1"), ("", "b", "2")]);
    let cases: [(&str, &[&str]); 5] = [
        ("test,seconds\nz,1\n", &["times: no test of the input", "\"z\"", "\"a\""]),
        ("a,1\nb,-2\n", &["times, line 2", "negative"]),
        ("a,0,5\n", &["line 1", "decimal point"]),
        (&whole[..whole.len() - 13], &["times", "ends before"]),
        (&junit(&[("", "a", "soon")]), &["line ", "\"soon\""]),
    ];
    for (times, message) in cases {
        costs_of(&["a", "b"], times).1.refuses(message);
    }
    reduce(SMALL, &["--cost", "time"]).refuses(&["no durations", "--costs"]);
}

#[test]
fn verify_finds_the_times_that_a_result_was_made_with() {
    let folder = Folder::new().with("in.csv", SMALL).with("times", "a,1\nb,2\nc,3\nidle,1\n");
    folder.run(&["reduce", "in.csv", "--costs", "times", "--to", "json", "-o", "result"]).ok();
    folder.run(&["verify", "in.csv", "--suite", "result"]).ok().says(&["less than 5"]);
    folder.run(&["reduce", "in.csv", "--costs", "times", "-o", "times"]).refuses(&["overwrite"]);
}

#[test]
fn a_table_of_times_that_leaves_a_doubt_is_refused() {
    for (times, fault) in [
        ("test;seconds\na;1.234\nb;0,5\n", "one decimal mark"),
        ("test,time,duration\na,1700000000,1\nb,1700000001,2\n", "call the right one cost"),
        ("test,seconds\na,1\n\"b,2\nc,3\n", "line 3: a quote"),
    ] {
        costs_of(&["a", "b"], times).1.refuses(&[fault]);
    }
}
