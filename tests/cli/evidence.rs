//! A test is dropped only if it was judged, and only for tests that can stand in for it.

use serde_json::{Value, json};

use crate::run::{Folder, Run};

/// `all` hits what `x` and `y` hit together, and one thing more.
const TABLE: &str = "test,m1,m2,m3\na.py::all,1,1,1\na.py::x,1,0,0\na.py::y,0,1,0\n";

/// `of_all` is the content of the case of `all`, and `others` are further cases.
fn junit(of_all: &str, others: &str) -> String {
    let case = |name| format!(r#"<testcase classname="a" name="{name}" time="1""#);
    let cases = format!("{}>{of_all}</testcase>{}/>{}/>", case("all"), case("x"), case("y"));
    format!("<testsuite>{cases}{others}</testsuite>")
}

fn timed(input: &str, times: String) -> Folder {
    Folder::new().with("in", input).with("times.xml", times)
}

fn run(folder: &Folder, command: &str) -> Run {
    let words = command.split(' ').chain(["in", "--costs=times.xml"]);
    folder.run(&words.collect::<Vec<_>>())
}

fn result(folder: &Folder, flags: &str) -> Value {
    run(folder, format!("reduce --to=json {flags}").trim_end()).json()
}

/// coverage.py's report of the same hits as [`TABLE`].
fn coverage() -> String {
    let [all, x, y] = ["all", "x", "y"].map(|name| format!("a.py::{name}|run"));
    let lines = json!({"1": [all, x], "2": [all, y], "3": [all]});
    json!({"meta": {"show_contexts": true}, "files": {"m.py": {"contexts": lines}}}).to_string()
}

#[test]
fn a_test_that_did_not_pass_stays_and_replaces_no_other() {
    for (child, doubt) in [
        ("<failure/>", "failed"),
        ("<error/>", "failed"),
        ("<skipped/>", "skipped"),
        (r#"<skipped type="pytest.skip"/>"#, "skipped"),
        (r#"<skipped type="pytest.xfail"/>"#, "expected-failure"),
        ("<flakyFailure/>", "flaky"),
    ] {
        for input in [TABLE, &coverage()] {
            let folder = timed(input, junit(child, ""));
            let found = result(&folder, "");
            assert_eq!(found["selected"], json!(["a.py::all", "a.py::x", "a.py::y"]), "{child}");
            assert_eq!(found["without_evidence"], json!([{"name": "a.py::all", "doubt": doubt}]));
            assert_eq!((&found["proof"], &found["covered"]), (&json!("certificate"), &json!(3)));
            assert_eq!(result(&folder, "--hits-only")["selected"], json!(["a.py::all"]));
            run(&folder.with("result", found.to_string()), "verify --suite=result").ok();
        }
    }
    assert_eq!(result(&timed(TABLE, junit("", "")), "")["selected"], json!(["a.py::all"]));
}

#[test]
fn a_skipped_subtest_shows_in_the_count_of_the_suite() {
    let times = junit(r#"<skipped type="pytest.skip"/>"#, "");
    let times = times.replace("<testsuite>", r#"<testsuite tests="7">"#);
    let found = result(&timed(&coverage(), times.clone()), "");
    assert_eq!(found["selected"], json!(["a.py::all"]));
    assert_eq!(found["without_evidence"][0]["doubt"], "skipped-subtest");
    // A table does not show that the test's body ran at all.
    assert_eq!(result(&timed(TABLE, times), "")["size"], 3);
}

#[test]
fn the_summary_and_explain_give_the_reason() {
    let folder = timed(TABLE, junit("<failure/>", ""));
    run(&folder, "reduce")
        .ok()
        .says(&["2 are needed, and 1 stays for want of evidence: 1 failed."]);
    let why = run(&folder, "explain --test=a.py::all").ok().out;
    assert!(
        why.contains("This test failed, so it has to stay, and it replaces no other."),
        "{why}"
    );
    let why = run(&folder, "explain --to=json --test=a.py::all --test=a.py::x").json();
    let reasons = [0, 1].map(|at| (&why["tests"][at]["reason"], &why["tests"][at]["doubt"]));
    assert_eq!(reasons, [(&json!("unjudged"), &json!("failed")), (&json!("only"), &Value::Null)]);
}

#[test]
fn verify_holds_a_list_to_the_same_rule() {
    let folder = timed(TABLE, junit("<failure/>", "")).with("list", "a.py::all");
    let kept = run(&folder, "verify --suite=list");
    assert_eq!((kept.code, &*kept.out), (1, "lost: m1\nlost: m2\nadd: a.py::x\nadd: a.py::y\n"));
    let dropped = run(&folder, "verify --suite=list --dropped").says(&["the first failed"]);
    assert!(dropped.code == 1 && dropped.out.contains("missing: a.py::all"), "{dropped:?}");
    run(&folder, "verify --suite=list --hits-only").ok();
}

#[test]
fn a_new_run_gets_no_credit_from_a_test_that_cannot_stand_in() {
    let folder = timed(TABLE, junit("<failure/>", ""));
    let folder = folder.with("new", "test,m1,m2,m3\na.py::all,1,1,1\na.py::x,1,0,0\n");
    let run = folder.run(&["verify", "new", "--against=in", "--costs=times.xml"]);
    assert_eq!((run.code, &*run.out), (1, "lost: m2\nadd: a.py::y\n"));
}

#[test]
fn a_ban_overrides_the_rule_and_a_budget_does_not() {
    let folder = timed(TABLE, junit("<skipped/>", "")).with("ban", "*all");
    let found = result(&folder, "--forbid=ban");
    assert_eq!(found["selected"], json!(["a.py::x", "a.py::y"]));
    assert_eq!(found["lost_with_forbidden"], json!(["m3"]));
    assert_eq!(result(&folder, "--forbid-failing")["size"], 3);
    let found = result(&folder, "--budget=2");
    assert_eq!((&found["selected"][0], &found["covered"]), (&json!("a.py::all"), &json!(2)));
    run(&folder, "reduce --budget=0.5").refuses(&["for want of evidence", "--hits-only"]);
}

#[test]
fn tests_that_only_the_times_know_stay_under_their_own_ids() {
    let others = r#"<testcase classname="a.Outer.inner" name="spawns[1.5]" time="1"/>
        <testcase classname="pkg.test_b.TestB" name="off" time="0"><skipped/></testcase>
        <testcase classname="" name="pkg.test_c" time="0"><skipped/></testcase>"#;
    for input in [TABLE, &coverage()] {
        let folder = timed(input, junit("", others));
        let kept = run(&folder, "reduce --to=pytest").ok().says(&["Kept 4 of 6 tests"]).out;
        let absent = "a.py::Outer::inner::spawns[1.5]\npkg/test_b.py::TestB::off\npkg/test_c.py\n";
        assert_eq!(kept, format!("a.py::all\n{absent}"));
        assert_eq!(run(&folder, "reduce --dropped").ok().out, "a.py::x\na.py::y\n");
    }
    let others = r#"<testcase classname="b.B" name="other" time="1"/>"#;
    for (known, absent) in [("a#x", "b.B#other"), ("a.x", "b.B.other"), ("x", "other")] {
        let folder = timed(&format!("test,m1\n{known},1\n"), junit("", others));
        assert!(run(&folder, "reduce").ok().out.lines().any(|name| name == absent), "{known}");
    }
}

#[test]
fn a_test_that_one_input_judges_is_judged() {
    let trace = "TN:a\nSF:m.c\nDA:1,1\nend_of_record\nTN:idle\nSF:m.c\nDA:1,0\nend_of_record\n";
    let folder = Folder::new().with("trace", trace).with("zeros", "test,m1\na,1\nidle,0\n");
    let folder = folder.with("ones", "test,m1\na,1\nidle,1\n");
    assert_eq!(folder.run(&["reduce", "zeros"]).ok().out, "a\n");
    assert_eq!(folder.run(&["reduce", "trace", "zeros"]).ok().out, "a\nidle\n");
    assert_eq!(folder.run(&["reduce", "trace", "ones"]).ok().out, "a\n");
}

#[test]
fn a_conversion_says_what_it_cannot_hold() {
    let folder = timed(TABLE, junit("<failure/>", ""));
    run(&folder, "convert --to=matrix").ok().says(&["no evidence for dropping 1 test"]);
}

#[test]
fn a_warning_that_several_inputs_raise_is_printed_once() {
    let table = |title| format!("{title}\n\ntest,m1,m2\na,1,0\nb,0,1\n");
    let folder = Folder::new().with("1", table("One")).with("2", table("Two"));
    for command in ["reduce 1 2 --shards", "verify 1 --against 2", "compare 1 2 --runs=1"] {
        let run = folder.run(&command.split(' ').collect::<Vec<_>>()).ok().says(&["likewise in"]);
        assert_eq!(run.err.matches("above the header").count(), 1, "{run:?}");
    }
}
