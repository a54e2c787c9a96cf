//! A selection as pytest runs it: the plugin, and the recipe for CI.

use std::fs;
use std::path::Path;

use super::select::{FILES, collected, edited, select};
use super::{PYTEST, collect};
use crate::run::{Folder, PROGRAM, Run};

/// With the program, pytest and the plugin at hand, as if they were installed.
fn installed(folder: &Folder, script: &str) -> Run {
    let programs = [PROGRAM, PYTEST].map(|it| Path::new(it).parent().unwrap().to_str().unwrap());
    let (path, plugin) = (programs.join(":"), concat!(env!("CARGO_MANIFEST_DIR"), "/python"));
    let exports = format!(
        "export PATH={path}:$PATH PYTHONPATH={plugin} PYTEST_PLUGINS=suitecut.plugin PYTHONDONTWRITEBYTECODE=1"
    );
    folder.shell(&format!("{exports}; {{ {script}; }} >&2"))
}

fn pytest(folder: &Folder, arguments: &str) -> Run {
    installed(folder, &format!("pytest -q {arguments}"))
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn the_plugin_collects_only_files_that_have_a_chosen_test_or_may_have_gained_one() {
    let folder = collected();
    pytest(&folder, "--suitecut-select=m.csv").ok().says(&[
        "Nothing has changed",
        "dropped 12 tests",
        "2 files uncollected",
    ]);
    edited(&folder, ("calc/rates.py", "min(", "max("), || {
        for arguments in ["--suitecut-select=m.csv", "--suitecut-select=m.csv -n 2"] {
            let run = pytest(&folder, arguments).says(&["1 failed", "1 file uncollected"]);
            assert_eq!(run.code, 1);
        }
    });
    select(&folder, &["--dropped", "-o", "drop.txt"]);
    pytest(&folder, "--suitecut-drop=drop.txt").ok().says(&["2 files uncollected"]);
    // The list is older than these edits.
    edited(&folder, ("calc/rates.py", "min(", "max("), || {
        pytest(&folder, "--suitecut-drop=drop.txt")
    })
    .says(&["1 failed, 11 passed", "select again"]);
    edited(&folder, ("tests/test_shapes.py", "def test_dot", "def test_renamed"), || {
        pytest(&folder, "--suitecut-drop=drop.txt")
            .ok()
            .says(&["3 passed"])
            .omits(&["uncollected"]);
        pytest(&folder, "--suitecut-select=m.csv")
            .ok()
            .says(&["1 file uncollected"])
            .omits(&["no test has"]);
        select(&folder, &["--to=pytest", "-o", "keep.txt"]);
        pytest(&folder, "@keep.txt").ok().says(&["3 passed"]);
    });
    assert_eq!(
        pytest(&folder, "--suitecut-select=none.csv").says(&["needs a collected matrix"]).code,
        4
    );
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_test_that_a_listing_or_the_source_adds_runs_and_so_does_one_that_was_not_measured() {
    let tests = "import os
@pytest.mark.parametrize('name', [*calc.names(), *os.listdir('cases')])
def test_each(name): assert calc.one()
";
    let folder = super::project("def names(): return ['a']\ndef one(): return 1\n", tests)
        .with("cases/b", "")
        .with(
            "test_slow.py",
            "import calc\ndef test_quick(): assert calc.one()\ndef test_later(): pass\n",
        );
    collect(&folder, &["--no-rerun"], &["-k", "not later"]).ok();
    pytest(&folder, "-v --suitecut-select=m.csv").ok().says(&["1 passed", "1 file uncollected"]);
    for edit in [("cases/c", "", ""), ("calc/__init__.py", "'a'", "'a', 'c'")] {
        edited(&folder, edit, || pytest(&folder, "-vv --suitecut-select=m.csv"))
            .ok()
            .says(&["test_each[c] PASSED"]);
    }
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn the_recipe_for_ci_runs_as_the_manual_has_it() {
    let manual =
        fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/selecting.md")).unwrap();
    let steps = manual.lines().filter_map(|line| line.trim_start().strip_prefix("- run: "));
    let steps = Vec::from_iter(steps.filter(|step| !step.starts_with("pip ")));
    let folder = FILES.iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text));
    let run = |step: &str| installed(&folder, &step.replace("mypkg", "calc"));
    let [nightly, pull_request] = steps[..] else { panic!("{steps:?}") };
    run(pull_request).ok().says(&["12 passed"]);
    run(nightly).ok();
    run(pull_request).ok().omits(&["passed"]);
    edited(&folder, ("calc/rates.py", "min(", "max("), || run(pull_request))
        .says(&["1 failed, 8 deselected"]);
}
