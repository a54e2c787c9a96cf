//! The policy flags of `reduce` and `verify`.

use serde_json::{Value, json};

use crate::run::{Folder, Run, SMALL, data, reduce, result};

fn with_list(input: &str, list: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    let folder = Folder::new().with("in.csv", input).with("list", list);
    folder.run(&[&["reduce", "in.csv"], flags].concat())
}

fn sqlparse(flags: &[&str]) -> Value {
    result(std::fs::read(data("sqlparse.csv")).unwrap(), &[&["--unit-cost"], flags].concat())
}

#[test]
fn a_kept_test_is_part_of_the_problem() {
    let input = "test,m1,m2,m3\nall,1,1,1\nmost,1,1,0\nrest,0,0,1\n";
    assert_eq!(with_list(input, "most\nrest\n", &["--keep", "list"]).ok().out, "most\nrest\n");
}

#[test]
fn a_list_is_read_as_people_save_it() {
    let utf16: Vec<u8> = "\u{feff}a\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for list in [&b"a"[..], b"\xef\xbb\xbfa\r\n", b"# smoke\n\n  a \n", b"[a]\n", &utf16] {
        assert_eq!(with_list(SMALL, list, &["--keep", "list"]).ok().out, "a\nb\nc\n");
    }
}

#[test]
fn a_line_that_matches_nothing_is_refused_with_its_place() {
    for flag in ["--keep", "--forbid"] {
        with_list(SMALL, "a\n\nzz*\n", &[flag, "list"]).refuses(&["list, line 3", "\"zz*\""]);
        let piped =
            Folder::new().with("in.csv", SMALL).pipe("zz", &["reduce", "in.csv", flag, "-"]);
        piped.refuses(&["standard input, line 1"]);
    }
    with_list(SMALL, "a\n", &["--keep", "list", "--forbid", "list"]).refuses(&["forbidden too"]);
    with_list(SMALL, "a\n", &["--keep", "list", "-o", "list"]).refuses(&["overwrite"]);
}

#[test]
fn what_only_forbidden_tests_hit_is_named() {
    let run = with_list(SMALL, "b\n", &["--forbid", "list", "--to", "json"]);
    let result = run.says(&["lost with the forbidden tests, 1 requirement: \"m3\""]).json();
    assert_eq!(result["selected"], json!(["a", "c"]));
    assert_eq!(
        (&result["lost_with_forbidden"], &result["requirements"]),
        (&json!(["m3"]), &json!(5))
    );
}

#[test]
fn failing_tests_can_be_forbidden() {
    let times = r#"<testsuite><testcase name="both" time="1"><failure/></testcase>
        <testcase name="one" time="1"/><testcase name="two" time="1"/></testsuite>"#;
    let input = "test,m1,m2\nboth,1,1\none,1,0\ntwo,0,1\n";
    assert_eq!(with_list(input, times, &["--costs", "list"]).ok().out, "both\none\ntwo\n");
    let run = with_list(input, times, &["--costs", "list", "--forbid-failing", "-q"]).ok();
    assert_eq!((run.out.as_str(), run.err.as_str()), ("one\ntwo\n", ""));
}

#[test]
fn tests_that_hit_nothing_are_counted_or_kept() {
    reduce(SMALL, &[]).ok().says(&["dropped 1 test that hit nothing", "--keep-unmeasured"]);
    let run = reduce(SMALL, &["--keep-unmeasured", "-q"]).ok();
    assert_eq!((run.out.as_str(), run.err.as_str()), ("b\nc\nidle\n", ""));
}

#[test]
fn a_real_suite_has_its_known_minimum_for_each_cover() {
    for (cover, size) in [("2", 130), ("3", 166)] {
        let result = sqlparse(&["--cover", cover]);
        assert_eq!((&result["size"], &result["optimal"]), (&json!(size), &json!(true)));
    }
    reduce(SMALL, &["--cover", "0"]).refuses(&["--cover"]);
}

#[test]
fn a_real_suite_has_its_known_coverage_within_a_budget() {
    let result = sqlparse(&["--budget", "20"]);
    assert_eq!((&result["covered"], &result["covered_bound"]), (&json!(1967), &json!(1967)));
    assert_eq!((&result["lower_bound"], &result["optimal"]), (&Value::Null, &json!(true)));
    assert_eq!(result["uncovered"].as_array().unwrap().len(), 2235 - 1967);
}

#[test]
fn a_budget_is_a_cost_a_share_or_a_time() {
    let input = "test,cost,m1,m2,m3,m4\nslow,7,1,1,1,0\nquick,2,1,1,0,0\nlast,1,0,0,0,1\n";
    for budget in ["3", "3.5", "30%"] {
        assert_eq!(reduce(input, &["--budget", budget]).ok().out, "quick\nlast\n");
    }
    reduce(input, &["--budget", "3s"]).refuses(&["known to be times"]);
    let timed = with_list(input, "slow,70\nquick,20\nlast,40\n", &["--costs=list", "--budget=1m"]);
    assert_eq!(timed.says(&["budget of 60 s", "measured test time only"]).out, "quick\nlast\n");
    with_list(input, "slow\n", &["--keep=list", "--budget=3"]).refuses(&["more than the budget"]);
    reduce(input, &["--budget=3", "--cover=2"]).refuses(&["--cover"]);
}

#[test]
fn the_order_by_value_raises_coverage_fastest() {
    let input = "test,cost,m1,m2,m3,m4\ndear,9,1,1,0,0\nfair,2,0,0,1,0\ncheap,1,0,0,0,1\n";
    assert_eq!(reduce(input, &["--order", "value"]).out, "cheap\nfair\ndear\n");
    assert_eq!(reduce(input, &["--order", "value", "--unit-cost"]).out, "dear\nfair\ncheap\n");
}

#[test]
fn groups_are_weighed_whole() {
    let input = "test,m1,m2\na.py::A::x,1,1\na.py::A::y,0,1\na.py::A::z,0,1\n\
        b.py::B::x,1,0\nb.py::C::x,0,1\nb.py::D::x,0,1\nb.py::E::x,0,1\n";
    assert_eq!(result(input, &["--group-by", "class"])["size"], 2);
    let by_file = reduce(input, &["--group-by", "file"]).ok().out;
    assert_eq!(by_file, "a.py::A::x\na.py::A::y\na.py::A::z\n");
    reduce(SMALL, &["--group-by", "file"]).refuses(&["any test's file"]);
}

#[test]
fn a_previous_suite_decides_ties_but_never_costs() {
    let input = "test,m1,m2,m3\nx,1,1,0\ny,1,1,0\nz,0,0,1\nhalf,1,0,0\n";
    for (previous, kept) in [("x\nz\n", "x\nz\n"), ("y\nhalf\ngone\n", "y\nz\n")] {
        assert_eq!(with_list(input, previous, &["--previous", "list"]).ok().out, kept);
    }
    assert_eq!(with_list(input, "x\nhalf\n", &["--previous-dropped", "list"]).out, "y\nz\n");
    let stored = with_list(input, "y\n", &["--keep", "list", "--to", "json"]).out;
    let run = with_list(input, stored, &["--previous", "list"]).says(&["suite is unchanged"]);
    assert_eq!(run.out, "y\nz\n");
}

#[test]
fn a_list_of_dropped_tests_given_as_the_previous_suite_is_warned_of() {
    let dropped = reduce(SMALL, &["--dropped"]).ok().out;
    assert_eq!(dropped, "a\nidle\n");
    with_list(SMALL, dropped, &["--previous", "list"]).ok().says(&["--previous-dropped"]);
    assert!(!with_list(SMALL, "b\n", &["--previous", "list"]).err.contains("--previous-dropped"));
}

#[test]
fn a_result_is_verified_under_its_stored_policy() {
    let folder = Folder::new().with("in.csv", SMALL).with("list", "b\n");
    for flags in [&["--cover=2"][..], &["--forbid=list"], &["--keep=list", "--budget=1"]] {
        folder.run(&[&["reduce", "in.csv", "--to=json", "-o", "result"], flags].concat()).ok();
        folder.run(&["verify", "in.csv", "--suite", "result"]).ok();
    }
    let verify = |flag| folder.pipe("b\nc\n", &["verify", "in.csv", "--suite", "-", flag]);
    for (flag, finding) in [
        ("--cover=2", "lost: m1"),
        ("--forbid=list", "forbidden: b"),
        ("--keep-unmeasured", "missing: idle"),
        ("--budget=1", "over budget: 2 of 1"),
    ] {
        let run = verify(flag);
        assert!(run.code == 1 && run.out.contains(finding), "{flag}: {run:?}");
    }
}

#[test]
fn a_glob_matches_characters_and_not_bytes() {
    let input = "test,m\nb.py::é1,0\nb.py::è1,0\nb.py::ab1,0\nb.py::\\x41,0\nhit,1\n";
    for (glob, kept) in [
        ("b.py::?1", "b.py::é1\nb.py::è1\n"),
        ("b.py::??1", "b.py::ab1\n"),
        ("*[é-ü]1", "b.py::é1\n"),
        ("b.py::[!é]1", "b.py::è1\n"),
        (r"*\x4?", "b.py::\\x41\n"),
    ] {
        let run = with_list(input, glob, &["--keep", "list"]).ok();
        assert_eq!(run.out, format!("{kept}hit\n"), "{glob}");
    }
}
