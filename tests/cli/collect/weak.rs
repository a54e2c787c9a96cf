//! The one instrumented run.

use super::{PICK, PICK_TESTS, PYTEST, assert_hits, collect, columns, project};
use crate::run::Folder;

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_mutant_is_hit_where_its_value_would_differ_and_no_file_of_the_project_changes() {
    let folder = project(PICK, PICK_TESTS).with("calc/unused.py", "def f(): return 1\n");
    collect(&folder, &[], &[]).ok().says(&["3 passed", "Collected 3 tests", "weak kills"]);
    assert_hits(
        &folder,
        &[
            ("2:9 relational: < -> <=", "equal"),
            ("2:9 relational: < -> !=", "above"),
            ("2:8 branch: if False", "equal above"),
            ("2:8 condition: forced False", "below"),
            ("3:17 arithmetic: + -> -", "below"),
            ("4:13 arithmetic: * -> +", "above"),
            ("calc/unused.py:1:17 constant: 1 -> 2", ""),
        ],
    );
    let count = |name| folder.path(name).read_dir().unwrap().count();
    assert_eq!((count(""), count("calc")), (5, 2));
    assert_eq!(folder.run(&["reduce", "m.csv"]).ok().out.lines().count(), 3);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn workers_of_xdist_and_shards_give_the_matrix_of_one_run() {
    let folder = project(PICK, PICK_TESTS);
    collect(&folder, &[], &[]).ok();
    let whole = columns(&folder);
    collect(&folder, &[], &["-n", "2"]).ok();
    assert_eq!(columns(&folder), whole);
    for (file, tests) in [("1.csv", "below"), ("2.csv", "not below")] {
        folder.run(&["collect", "--source=calc", "-o", file, "--", PYTEST, "-k", tests]).ok();
    }
    folder.run(&["convert", "1.csv", "2.csv", "--shards", "--to=matrix", "-o", "m.csv"]).ok();
    assert_eq!(columns(&folder), whole);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn imports_and_shared_fixtures_are_charged_to_every_test_that_they_serve() {
    let tests = "
@pytest.fixture(scope='session')
def made(): return calc.make()
def test_first(made): pass
def test_without(): pass
def test_second(made): pass
def test_late(request): request.getfixturevalue('made')
@pytest.mark.skip
def test_skipped(): pass
";
    let folder = project("LIMIT = 5\ndef make(): return 7\n", tests);
    collect(&folder, &[], &[]).ok();
    assert_hits(
        &folder,
        &[
            ("1:9 constant: 5 -> 6", "first without second late"),
            ("2:20 constant: 7 -> 8", "first second late"),
        ],
    );
    folder.run(&["reduce", "m.csv"]).ok().says(&["1 reached only what runs on import"]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn tests_that_cannot_be_measured_are_warned_of_and_kept() {
    let tests = "
import subprocess, sys
def test_fills(): calc.slow(1)
def test_served(): calc.slow(1)
def test_spawns(): subprocess.run([sys.executable, '-Bc', 'import calc'], check=True)
def test_imports(): import calc.late
def test_idle(): pass
";
    let folder = project("import functools\n@functools.cache\ndef slow(x): return x + 1\n", tests);
    let folder = folder.with("calc/late.py", "N = 1\n");
    collect(&folder, &["-q"], &[]).ok().says(&["subprocess", "cache", "an import"]);
    let kept = folder.run(&["reduce", "m.csv"]).ok().out.replace("test_it.py::test_", "");
    assert_eq!(kept, "fills\nserved\nspawns\nimports\nidle\n");
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn failing_and_unrun_tests_still_give_a_matrix() {
    let folder = project(PICK, &format!("def test_bad(): assert calc.pick(0, 1) == 0{PICK_TESTS}"));
    collect(&folder, &["-q"], &["-x"]).ok().says(&["1 test failed", "3 tests that never ran"]);
    let kept = folder.run(&["reduce", "m.csv", "--forbid-failing"]).ok().out;
    assert!(kept.lines().count() == 3 && !kept.contains("bad"), "{kept}");
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_run_that_measures_nothing_is_refused_and_leaves_the_old_matrix() {
    let folder = project(PICK, PICK_TESTS).with("m.csv", "old");
    collect(&folder, &[], &["-k", "none"]).refuses(&["collected no tests"]);
    collect(&folder, &["--source=absent"], &[]).refuses(&["\"absent\" was never imported"]);
    collect(&folder, &["-q"], &["--no-such"]).refuses(&["before pytest started", "--no-such"]);
    let folder = folder.with("calc/__init__.py", "def broken(:\n");
    collect(&folder, &[], &[]).refuses(&["failed to collect \"test_it.py\""]);
    assert_eq!(folder.read("m.csv"), "old");
}

#[test]
fn a_command_or_a_source_that_is_none_is_refused() {
    let run = |source, command| Folder::new().run(&["collect", "--source", source, "--", command]);
    run("calc", "no-such-program").refuses(&["cannot start \"no-such-program\""]);
    run("calc", "true").refuses(&["before pytest started"]);
    run("src/calc", "true").refuses(&["not as a path"]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn a_teardown_is_charged_to_its_users_and_a_reused_pool_is_a_subprocess() {
    let tests = "
import concurrent.futures
pool = concurrent.futures.ProcessPoolExecutor(1)
@pytest.fixture(scope='session')
def opened():
    yield
    calc.close()
def test_user(opened): pool.submit(abs, 1).result()
def test_reuses(): pool.submit(abs, 1).result()
def test_last(): pass
";
    let folder = project("def close(): return 7\n", tests);
    collect(&folder, &[], &["-Wignore"]).ok().says(&["2 tests that started a subprocess"]);
    assert_hits(&folder, &[("1:21 constant: 7 -> 8", "user")]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn tests_inside_the_package_are_left_alone_under_any_name_and_import_mode() {
    let folder = project("", "").with("calc/sub/__init__.py", "def one(): return 1\n").with(
        "calc/sub/check_it.py",
        "from calc.sub import one\ndef test_one(): assert one() == 1\n",
    );
    let options = ["calc", "-o", "python_files=check_*.py", "--import-mode=importlib"];
    collect(&folder, &["--confirm"], &options).ok().says(&["2 mutants", "2 killed"]);
}

#[test]
#[ignore = "needs what scripts/test installs"]
fn tests_that_were_not_judged_stay_with_or_without_the_companion_file() {
    let tests = "
def test_broken(): assert calc.double(2) == 5
def test_good(): assert calc.double(2) == 4
@pytest.mark.skip
def test_windows(): assert calc.double(0) == 0
def test_limit(): assert calc.LIMIT == 10
";
    let folder = project("LIMIT = 10\ndef double(x):\n    return x + x\n", tests);
    collect(&folder, &[], &[]).ok();
    assert_eq!(folder.run(&["reduce", "m.csv", "--dropped"]).ok().out, "");
    assert_eq!(folder.pipe(folder.read("m.csv"), &["reduce", "--dropped"]).ok().out, "");
    let why =
        folder.run(&["explain", "m.csv", "--test=test_it.py::test_limit", "--to=json"]).json();
    assert_eq!(why["tests"][0]["doubt"], "only-imports");
    assert_eq!(why["tests"][0]["hits"].as_array().unwrap().len(), 0);
}
