//! `go test`

use super::traced::{assert_runs, keeping, pairs, select, shell};
use crate::run::{Folder, reduce};

const CALC: &str = r#"
func TestAdd(t *testing.T) { trace(t.Name()) }
func TestAddMore(t *testing.T) { trace(t.Name()) }
func TestGröße(t *testing.T) { trace(t.Name()) }
func TestTable(t *testing.T) {
	names := []string{"a.b", "axb", "it's \"$(x)\"", "p|q", "[", "x/y", "x/z", "two\nlines", "\x00", "", "twin", "twin"}
	for _, name := range names {
		t.Run(name, func(t *testing.T) { trace(t.Name()) })
	}
}
func TestWhole(t *testing.T) {
	t.Run("one", func(t *testing.T) { trace(t.Name()) })
	t.Run("two", func(t *testing.T) { trace(t.Name()) })
}
func Example() {
	trace("Example")
	// Output:
}
"#;

const NEEDED: [&str; 10] = [
    "toy/calc TestAdd",
    "toy/calc.TestGröße",
    "TestTable/a.b",
    "TestTable/it's_\"$(x)\"",
    "TestTable/[",
    "TestTable/x/y",
    r"TestTable/\x00",
    "TestTable/twin#01",
    "TestWhole/one",
    "Example",
];

const IDLE: [&str; 10] = [
    "toy/other TestAdd",
    "TestAddMore",
    "TestTable/axb",
    "TestTable/p|q",
    "TestTable/x/z",
    "TestTable/two_lines",
    "TestTable/#00",
    "TestTable/twin",
    "TestWhole",
    "TestWhole/two",
];

fn package(name: &str, tests: &str) -> String {
    format!(
        r#"package {name}
import ("os"; "testing")
func trace(name string) {{
	file, _ := os.OpenFile(os.Getenv("TRACE"), os.O_APPEND|os.O_WRONLY, 0)
	file.WriteString(name + "\n")
}}
{tests}"#
    )
}

fn project() -> Folder {
    let other = "func TestAdd(t *testing.T) { trace(t.Name()) }
func TestAddLater(t *testing.T) { trace(t.Name()) }";
    Folder::new()
        .with("go.mod", "module toy\ngo 1.20\n")
        .with("calc/calc_test.go", package("calc", CALC))
        .with("other/other_test.go", package("other", other))
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn go_runs_exactly_the_kept_tests_and_with_dropped_the_new_ones() {
    let (project, pairs) = (project(), pairs(&IDLE, &NEEDED));
    let kept = [&["TestAdd", "TestAdd", "TestGröße", "TestWhole/two"], &NEEDED[2..]].concat();
    let command = select(&project, &pairs, &["--to", "go"]);
    assert_runs(&project, &command, &kept);
    let command = select(&project, &pairs, &["--to", "go", "--dropped"]);
    assert_runs(&project, &command, &[&kept[..], &["TestAddLater"]].concat());
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_kept_test_that_is_gone_fails_the_run() {
    let project = project();
    let command = select(&project, &pairs(&IDLE, &["TestAdd", "TestGone/x"]), &["--to", "go"]);
    assert_eq!(shell(&project, &command).says(&["reduce again:\nTestGone\n"]).code, 1);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn flags_that_change_the_listing_do_not_hide_the_kept_tests() {
    let project = project();
    let command = select(&project, &pairs(&IDLE, &["TestGröße"]), &["--to", "go"]);
    let in_folder = command.replace("./...", "-C calc -v");
    for command in [format!("{command} -json"), format!("GOFLAGS=-json {command}"), in_folder] {
        assert_runs(&project, &format!("{command} -count=1"), &["TestGröße"]);
    }
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_kept_subtest_still_runs_when_it_is_renamed() {
    let project = project();
    let command =
        select(&project, &pairs(&["TestWhole/two"], &["TestWhole/first"]), &["--to", "go"]);
    assert_runs(&project, &command, &["TestWhole/one"]);
}

#[test]
fn namesakes_and_subtests_count_in_the_solution() {
    let input = "test,m\na TestX,1\nb TestX,0\nTestP,1\nTestP/sub,0\nTestPlain,1\n";
    let run = reduce(input, &["--to", "go"]).ok().says(&["Kept 1 of 5"]);
    assert!(run.out.contains("(TestPlain)$"), "{run:?}");
}

#[test]
fn with_nothing_dropped_nothing_is_skipped() {
    let run = reduce(pairs(&["TestA"], &["TestA"]), &["--to", "go", "--dropped"]).ok();
    assert!(run.out.ends_with("\ngo test \"$@\"\n"), "{run:?}");
}

#[test]
fn names_that_go_does_not_print_are_refused() {
    for name in
        ["t1", "Testing", "BenchmarkA", "TestA/two words", "TestA/calls TestB", "a.py::TestA"]
    {
        keeping("go", &[name]).refuses(&["go test cannot select", name]);
    }
}

#[test]
fn a_pattern_past_the_limit_of_an_argument_is_refused() {
    let tests: Vec<String> = (0..1400).map(|number| format!("Test{number:096}")).collect();
    keeping("go", &tests).refuses(&["one argument holds 131,071", "one package at a time"]);
    keeping("go", &tests[..1290]).ok();
}
