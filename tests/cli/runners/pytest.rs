//! pytest

use std::collections::BTreeSet;
use std::process::Command;

use crate::run::{Folder, Run, reduce};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const TO_PYTEST: [&str; 2] = ["--to", "pytest"];
const TO_DESELECT: [&str; 3] = ["--to", "pytest", "--dropped"];

/// Pairs in which each of `kept` is needed, and each of `dropped` hits a part of what those hit.
fn table(kept: &[&str], dropped: &[&str]) -> String {
    let cell = |name: &str| format!("\"{}\"", name.replace('"', "\"\""));
    let needed =
        kept.iter().enumerate().map(|(at, name)| format!("{0},r{at}\n{0},all\n", cell(name)));
    let spare = dropped.iter().map(|name| format!("{},all\n", cell(name)));
    format!("test,requirement\n{}", needed.chain(spare).collect::<String>())
}

#[test]
fn the_kept_ids_come_in_input_order_with_the_command() {
    let input = table(&["b.py::t[x::y]", "docs/a.rst::a.rst", "c.py"], &["a.py::t"]);
    let run = reduce(&input, &TO_PYTEST).ok().says(&["\n  pytest @keep.txt"]);
    assert_eq!(run.out, "b.py::t[x::y]\ndocs/a.rst::a.rst\nc.py\n");
    reduce(&input, &["--to", "pytest", "-o", "a $(b).txt"]).ok().says(&["pytest @'a $(b).txt'"]);
}

#[test]
fn a_file_that_is_not_ascii_is_read_as_utf8_in_any_locale() {
    reduce(table(&["a.py::test_é"], &[]), &TO_PYTEST).ok().says(&["  PYTHONUTF8=1 pytest @"]);
}

#[test]
fn names_that_are_no_node_ids_are_refused() {
    for name in ["t1", "tests.test_a.C.test_b", "a.B::m", "tests::works", "::test_a", "a.py::"] {
        for flags in [&TO_PYTEST[..], &TO_DESELECT] {
            let quoted = format!("pytest cannot select the test {name:?}");
            reduce(table(&["a.py::t"], &[name]), flags).refuses(&[&quoted, "--cov-context=test"]);
        }
    }
}

#[test]
fn a_path_that_is_no_argument_can_only_be_deselected() {
    for name in ["[id]/a.py::t", "a\nb.py::t"] {
        let input = table(&[name], &["c.py::t[1]"]);
        reduce(&input, &TO_PYTEST).refuses(&["takes no path with", "--suitecut-drop"]);
        assert_eq!(reduce(&input, &TO_DESELECT).ok().out, "--deselect=c.py::t[1]\n");
    }
}

#[test]
fn tests_that_one_argument_selects_are_kept_together() {
    for (kept, fellow, argument) in [
        ("linux|a.py::t", "mac|a.py::t", "a.py::t"),
        ("a.py::t[x@y]@db", "./a.py::t[x@y]", "a.py::t[x@y]"),
        ("a.py::t", "a.py::t[1]", "a.py::t"),
        ("a.py::C", "a.py::C::t[1]", "a.py::C"),
        ("a.py", "a.py::t", "a.py"),
    ] {
        let input = table(&[kept], &[fellow, "b.py::t[1]"]);
        let run = reduce(&input, &TO_PYTEST).ok().says(&["Kept 2 of 3"]);
        assert_eq!(run.out, format!("{argument}\n"));
        assert_eq!(reduce(&input, &TO_DESELECT).ok().out, "--deselect=b.py::t[1]\n");
    }
}

#[test]
fn a_line_break_in_parameters_makes_the_function_the_unit() {
    for end in "\n\r\x0b\x0c\x1c\x1d\x1e\u{85}\u{2028}\u{2029}".chars() {
        let broken = format!("a.py::t[x{end}y]");
        let run = reduce(table(&[&broken], &["a.py::t[z]", "a.py::u"]), &TO_PYTEST).ok();
        assert_eq!(run.says(&["Kept 2 of 3"]).out, "a.py::t\n");
        let run = reduce(table(&["a.py::t[z]"], &[&broken]), &TO_DESELECT).ok();
        assert_eq!(run.says(&["1 dropped test may still run"]).out, "");
    }
}

#[test]
fn a_dropped_id_that_starts_a_kept_one_is_not_deselected() {
    let dropped = ["a.py::t_a", "a.py::t_a1[0]", "a.py::t_ab_c[0]", "a.py::p[1]"];
    let run = reduce(table(&["a.py::t_ab", "a.py::p[1]x]"], &dropped), &TO_DESELECT).ok();
    assert_eq!(run.out, "--deselect=a.py::t_a1[0]\n--deselect=a.py::t_ab_c[0]\n");
    assert!(!run.err.contains("later test"), "{run:?}");
    run.says(&["2 dropped tests may still run", "\"a.py::t_a\", \"a.py::p[1]\"", "@drop.txt"]);
}

#[test]
fn a_line_that_would_hide_later_tests_gets_a_warning() {
    let run = reduce(table(&["a.py::t"], &["a.py::u", "a.py::v[1]"]), &TO_DESELECT).ok();
    run.says(&["1 line would also hide a later test", "\"a.py::u_new\"", "--suitecut-drop"]);
}

#[test]
fn thousands_of_deselections_get_a_warning() {
    let names: Vec<String> = (0..2001).map(|number| format!("a.py::u[{number}]")).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    reduce(table(&["a.py::t"], &names), &TO_DESELECT).ok().says(&["to read 2,001 lines"]);
    let run = reduce(table(&["a.py::t"], &names[1..]), &TO_DESELECT).ok();
    assert!(!run.err.contains("warning"), "{run:?}");
}

/// A test asks for `own` to run a line that no other runs, and for `spare` to run none.
const CONFTEST: &str = r#"
import itertools, json, pytest, toy

def pytest_make_parametrize_id(val, argname):
    return val if argname == "raw" else None

def note(request, log):
    toy.shared()
    with open(log, "a") as file:
        file.write(json.dumps(f"{request.node.parent.nodeid}::{request.node.name}") + "\n")

numbers = itertools.count()

@pytest.fixture
def own(request):
    note(request, "own.log")
    getattr(toy, f"f{next(numbers)}")()

@pytest.fixture
def spare(request):
    note(request, "spare.log")
"#;

const AWKWARD_TESTS: &str = r#"
import pytest

def test_é(own): pass
def test_è(spare): pass
def test_prefix(spare): pass
def test_prefix_longer(own): pass

class TestOuter:
    class TestInner:
        def test_a(self, own): pass
        def test_a_longer(self, spare): pass

@pytest.mark.parametrize("text", ["a b ", "x::y", "[", "]@g", "'\"$(exit 1)`", "a\nb\\", "é|run", "", "-k", "*"])
@pytest.mark.parametrize("kind", ["own", "spare"])
@pytest.mark.xdist_group("db")
def test_text(request, kind, text):
    request.getfixturevalue(kind)

@pytest.mark.parametrize("raw", ["a\nb", "a\u2028b"])
def test_raw_own(own, raw): pass

@pytest.mark.parametrize("raw", ["a\nb", "a\u2028b"])
def test_raw_spare(spare, raw): pass
"#;

/// A toy project, measured by one of the pytests of `scripts/install/python`.
struct Project {
    folder: Folder,
    python: &'static str,
    kept: BTreeSet<String>,
}

impl Project {
    fn measured(python: &'static str, options: &str) -> Self {
        let functions = (0..30).map(|number| format!("def f{number}():\n    pass\n"));
        let pair = "def test_a(own): pass\ndef test_b(spare): pass\n";
        let folder = Folder::new()
            .with("pytest.ini", "[pytest]\n")
            .with("toy.py", format!("def shared():\n    pass\n{}", functions.collect::<String>()))
            .with("conftest.py", CONFTEST)
            .with("test_awkward.py", AWKWARD_TESTS)
            .with("-dash/test_dash.py", pair)
            .with("@at/test_at.py", pair)
            .with("it's $HOME/test_space.py", pair);
        let mut project = Self { folder, python, kept: BTreeSet::new() };
        let command = format!("PYTHONUTF8=1 pytest --cov=toy --cov-context=test {options}");
        let (kept, spare) = project.run(&command);
        assert_eq!((kept.len(), spare.len()), (18, 18));
        project.kept = kept;
        project
    }

    /// The tests that ran, each at most once: those with a line of their own, and the others.
    fn run(&self, command: &str) -> (BTreeSet<String>, BTreeSet<String>) {
        let logs = ["own.log", "spare.log"];
        logs.iter().for_each(|log| std::fs::write(self.folder.path(log), "").unwrap());
        let path = std::env::var("PATH").unwrap();
        let output = Command::new("sh")
            .args(["-c", command])
            .current_dir(self.folder.root())
            .env("PATH", format!("{ROOT}/target/tools/{}/bin:{path}", self.python))
            .env("PYTHONPATH", format!("{ROOT}/python"))
            // A locale that is not UTF-8, as on Windows.
            .envs([("LC_ALL", "C"), ("PYTHONUTF8", "0")])
            .output()
            .unwrap();
        let said =
            String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && !said.contains("no test has"), "{command}\n{said}");
        logs.map(|log| self.folder.read(log))
            .map(|log| {
                let ran: BTreeSet<String> =
                    log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
                assert_eq!(ran.len(), log.lines().count(), "{log}");
                ran
            })
            .into()
    }

    fn reduce(&self, flags: &[&str]) -> Run {
        self.folder.run(&[&["reduce", ".coverage"], flags].concat()).ok().says(&["Kept 18 of 36"])
    }

    #[track_caller]
    fn runs_the_kept_tests_and(&self, command: &str, others: &[&str]) {
        let others = others.iter().map(|name| format!("test_awkward.py::{name}")).collect();
        assert_eq!(self.run(command), (self.kept.clone(), others));
    }
}

fn every_selection_runs_the_kept_tests(project: Project) {
    let printed = |flags: &[&str]| {
        let run = project.reduce(&[flags, &["-o", "the 'suite'.txt"]].concat());
        run.err.lines().last().unwrap().to_owned()
    };
    project.runs_the_kept_tests_and(&printed(&TO_PYTEST), &[]);
    let left_in = ["test_prefix", "test_raw_spare[a\nb]", "test_raw_spare[a\u{2028}b]"];
    project.runs_the_kept_tests_and(&printed(&TO_DESELECT), &left_in);

    let plugin = "PYTHONUTF8=1 pytest -p suitecut.plugin --suitecut-drop=dropped";
    project.reduce(&["--dropped", "-o", "dropped"]);
    project.runs_the_kept_tests_and(&format!("{plugin} -n 2 --dist loadgroup"), &[]);
    project.reduce(&["--dropped", "--to", "json", "-o", "dropped"]);
    project.runs_the_kept_tests_and(plugin, &[]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_recent_pytest_runs_the_kept_tests() {
    every_selection_runs_the_kept_tests(Project::measured("python", ""));
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn the_oldest_pytest_runs_the_kept_tests_though_measured_in_groups() {
    let project = Project::measured("python-oldest", "-n 1 --dist loadgroup");
    project.reduce(&["-o", "names"]);
    assert!(project.folder.read("names").contains("]@db\n"));
    every_selection_runs_the_kept_tests(project);
}
