//! `suitecut explain`

use serde_json::{Value, json};

use crate::run::{Folder, Run, SMALL, data};

/// No single test of `a.py` covers anything alone.
const FILES: &str = "test,m1,m2\na.py::x,1,0\na.py::y,1,0\na.py::z,0,0\nb.py::x,0,1\n";

fn explain(input: &str, flags: &str) -> Run {
    let folder = Folder::new().with("in.csv", input).with("a", "a\n").with("b", "b\n");
    let folder = folder.with("y", "a.py::y\n");
    folder.run(&["explain", "in.csv"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
}

fn text(input: &str, flags: &str) -> String {
    explain(input, flags).ok().out
}

fn first_test(input: &str, flags: &str) -> Value {
    explain(input, &format!("{flags} --to json")).json()["tests"][0].take()
}

#[test]
fn a_kept_test_has_what_only_it_covers_and_a_dropped_one_its_replacements() {
    let run = explain(SMALL, "--test b --test a --test idle").ok().says(&["Kept 2 of 4"]);
    let expected = "kept: b
  It is the only kept test that covers its 3 requirements. No dropped test covers the first.
    m3
    m1
    m2

dropped: a
  2 kept tests cover its 4 requirements.
    b
    c

dropped: idle
  It hits nothing in the input, so it was dropped on no evidence; --keep-unmeasured keeps it.
";
    assert_eq!(run.out, expected);
}

#[test]
fn json_has_every_fact_of_a_test() {
    let expected = json!({
        "name": "b", "kept": true, "reason": "only", "doubt": null, "cost": 1, "policy": null,
        "hits": ["m1", "m2", "m3"], "only": ["m3"], "unique": ["m3"], "lost": [], "short": [],
        "replaced_by": ["a"], "group": [], "group_needed_for": [],
    });
    assert_eq!(first_test(SMALL, "--test b --keep a"), expected);
}

#[test]
fn each_policy_gives_its_own_reason() {
    for (input, flags, reason, words) in [
        (SMALL, "--test a --keep a", "forced", "--keep calls for this test.\n  2 other kept"),
        (SMALL, "--test idle --keep-unmeasured", "forced", "--keep-unmeasured calls for this"),
        (SMALL, "--test a --cover 2", "cover", "falls short of --cover 2 on 4 requirements"),
        (SMALL, "--test b --forbid b", "forbidden", "loses 1 of its 3 requirements.\n    m3\n"),
        (SMALL, "--test b --budget 1", "budget", "The budget of 1 gives up 1 of its 3"),
        (SMALL, "--test a --algorithm sequential", "redundant", "The suite does not need it"),
        (FILES, "--test a.py::x --group-by file", "group", "its group for 1 requirement.\n    m1"),
        (FILES, "--test a.py::z --group-by file --keep y", "forced", "its group.\n    a.py::y"),
        (
            FILES,
            "--test a.py::z --group-by file --forbid y --keep-unmeasured",
            "forbidden",
            "--forbid rules out a test of its group.\n    a.py::y",
        ),
    ] {
        assert_eq!(first_test(input, flags)["reason"], reason, "{flags}");
        let text = text(input, flags);
        assert!(text.contains(words), "{flags}:\n{text}");
    }
}

#[test]
fn a_requirement_lists_its_kept_tests_first() {
    let expected = "covered: m1
  It is hit by 1 kept test.
    b
  It is hit by 1 dropped test.
    a

uncoverable: live
  No test hits it.
";
    assert_eq!(text(SMALL, "--requirement m1 --requirement live"), expected);
    for (flags, start) in [
        ("m3 --forbid b", "lost: m3\n  Only forbidden tests hit it.\n  It is hit by 1 forbidden"),
        ("m3 --budget 1", "uncovered: m3\n  The budget gives it up."),
        ("m3 --suite a", "lost: m3\n  No kept test hits it."),
        ("m1 --suite a --cover 3", "short: m1\n  Under --cover 3 it needs 2 kept tests."),
    ] {
        assert!(text(SMALL, &format!("--requirement {flags}")).starts_with(start), "{flags}");
    }
}

#[test]
fn a_mutant_has_its_place_and_status() {
    let at = json!({"line": 7, "column": 3});
    let mutant = json!({
        "id": "1", "mutatorName": "Negation", "status": "Timeout", "killedBy": ["0"],
        "location": {"start": at, "end": at},
    });
    let report = json!({
        "schemaVersion": "1.0", "files": {"a.js": {"mutants": [mutant]}},
        "testFiles": {"t.js": {"tests": [{"id": "0", "name": "adds"}]}},
    });
    let folder = Folder::new().with("in", report.to_string());
    let test = folder.run(&["explain", "in", "--test", "adds", "--to", "json"]).json();
    let label = test["tests"][0]["only"][0].as_str().unwrap();
    let text = folder.run(&["explain", "in", "--requirement", label]).ok().out;
    assert!(text.contains(" (a.js, line 7, Negation, timed out)\n"), "{text}");
    let expected = json!([{
        "name": label, "index": 0, "file": "a.js", "line": 7, "operator": "Negation",
        "status": "timed-out", "demand": 1, "kept": ["adds"], "dropped": [], "forbidden": [],
    }]);
    let answer = folder.run(&["explain", "in", "--requirement", label, "--to", "json"]).json();
    assert_eq!(answer["requirements"], expected);
}

#[test]
fn a_stored_list_is_explained_with_its_losses() {
    let run = explain(SMALL, "--suite a --test b").ok().says(&["loses 2 of 6"]);
    let expected = "dropped: b
  The suite loses 1 of its 3 requirements.
    m3
  1 kept test covers the other 2.
    a
";
    assert_eq!(run.out, expected);
    assert_eq!(first_test(SMALL, "--suite a --dropped --test a")["reason"], "replaced");
    assert!(text(SMALL, "--suite a --forbid a --test a").contains("breaks the policy: --forbid"));
}

#[test]
fn a_stored_result_brings_its_options() {
    let folder = Folder::new().with("in.csv", SMALL);
    let result = folder.run(&["reduce", "in.csv", "--cover", "2", "--to", "json"]).ok().out;
    let flags = ["explain", "in.csv", "--suite", "-", "--test", "a", "--to", "json"];
    assert_eq!(folder.pipe(result, &flags).json()["tests"][0]["reason"], "cover");
}

#[test]
fn the_costs_that_a_stored_result_names_are_used_and_not_overwritten() {
    let folder = Folder::new().with("in.csv", SMALL);
    let folder = folder.with("t.csv", "test,seconds\na,1.5\nb,2\nc,3\nidle,4\n");
    folder.run(&["reduce", "in.csv", "--costs", "t.csv", "--to", "json", "-o", "r.json"]).ok();
    let flags = ["explain", "in.csv", "--suite", "r.json", "--test", "a"];
    assert!(folder.run(&flags).ok().out.starts_with("dropped: a (cost 1.5 s)\n"));
    folder.run(&[&flags[..], &["-o", "t.csv"]].concat()).refuses(&["overwrite the input"]);
}

#[test]
fn an_unknown_name_is_refused_with_the_nearest() {
    let asking = |flag, name| Folder::new().run(&["explain", &data("toolz.csv"), flag, name]);
    let meant = "\n    toolz/tests/test_itertoolz.py::test_groupby\n";
    for typed in ["TEST_GROUPBY", "test_gruopby", "toolz/test/test_itertoolz.py::test_groupby"] {
        asking("--test", typed).refuses(&["no test named", &format!("nearest names are:{meant}")]);
    }
    asking("--test", "zzzz").refuses(&["its tests have names like"]);
    asking("--requirement", "toolz/__init__.py:26").refuses(&["    toolz/__init__.py:26>32\n"]);
}

#[test]
fn flags_that_cannot_work_are_refused() {
    explain(SMALL, "--quiet").refuses(&["--test", "--requirement"]);
    explain(SMALL, "--test a --dropped").refuses(&["--suite"]);
    for flag in ["--seed 1", "--fish-count 3", "--previous b"] {
        explain(SMALL, &format!("--test a --suite a {flag}")).refuses(&["cannot be used with"]);
    }
    for flag in ["--suite", "--previous"] {
        explain(SMALL, &format!("--test a {flag} a -o a")).refuses(&["overwrite the input"]);
    }
}

#[test]
fn text_cuts_a_long_list_and_json_does_not() {
    let pairs: String = (0..25).map(|number| format!("t,m{number}\n")).collect();
    let input = format!("test,requirement\n{pairs}");
    assert!(text(&input, "--test t").ends_with("m9\n    … and 15 more; --to json lists all\n"));
    assert_eq!(first_test(&input, "--test t")["only"].as_array().unwrap().len(), 25);
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let text = text("test,requirement\n-t,\"a\x1b[2J\nb\"\n", "--test -t");
    assert!(text.ends_with("    \"a\\u{1b}[2J\\nb\"\n"), "{text}");
}
