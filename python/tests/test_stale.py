"""What is said of listed ids that no collected test has."""

import pytest

LISTED = ["test_one.py::test_a", "test_one.py::TestC::test_c", "test_two.py::test_z"]


def test_a_test_a_class_and_a_file_that_are_gone_are_named_and_the_run_passes(run):
    gone = ["test_one.py::test_old", "test_one.py::TestC::test_old", "test_one.py::TestOld::test_c", "old.py::test_a"]
    result = run(LISTED + gone)
    assert (result.ret, result.ran) == (pytest.ExitCode.OK, ["test_ab"])
    lines = ["suitecut: no test has 4 listed ids;*", *(f"  {name}" for name in gone), "=* 1 passed*"]
    result.stdout.fnmatch_lines(lines, consecutive=True)


@pytest.mark.parametrize(
    ("arguments", "counts"),
    [
        (["test_one.py"], "dropped 2 tests listed in drop.txt; 1 more not collected in this run"),
        (["test_one.py::test_ab"], "dropped 0 tests listed in drop.txt; 2 more not collected in this run"),
        (["--ignore=test_one.py"], "dropped 1 test listed in drop.txt; 2 more not collected in this run"),
        (["-k", "test_a"], "dropped 1 test listed in drop.txt"),
    ],
)
def test_a_run_of_a_part_calls_nothing_stale(run, arguments, counts):
    result = run(LISTED, *arguments)
    result.stdout.fnmatch_lines([f"suitecut: {counts}"])
    result.stdout.no_fnmatch_line("*no test has*")


@pytest.mark.parametrize("source", ["import absent", "import pytest; pytest.importorskip('absent')"])
def test_a_file_that_fails_or_skips_has_no_stale_tests(run, project, source):
    project.makepyfile(test_two=source)
    result = run(LISTED)
    result.stdout.fnmatch_lines(["suitecut: dropped 2 tests *; 1 more not collected in this run"])
    result.stdout.no_fnmatch_line("*no test has*")


def test_a_run_of_the_last_failures_calls_nothing_stale(run, project):
    project.makepyfile(test_failing="def test_f(): assert False\ndef test_g(): pass")
    run([])
    result = run([*LISTED, "test_failing.py::test_g"], "--last-failed")
    assert result.ran == ["test_f"]
    result.stdout.fnmatch_lines(["suitecut: dropped 0 tests *; 3 more not collected in this run"])
    result.stdout.no_fnmatch_line("*no test has*")


def test_many_stale_ids_are_cut_short_unless_verbose(run):
    listed = [f"test_one.py::test_{number}" for number in range(8)]
    run(listed).stdout.fnmatch_lines(["  *::test_4", "  and 3 more, which -v shows"], consecutive=True)
    run(listed, "-v").stdout.fnmatch_lines([f"  {name}" for name in listed], consecutive=True)


def test_a_stale_id_cannot_steer_the_terminal(run):
    assert r"  'old.py::test_\x1b[2J'" in run(["old.py::test_\x1b[2J"]).outlines


def test_a_list_that_matches_nothing_points_to_the_rootdir(run, project):
    result = run([f"tests/{name}" for name in LISTED], option=["--suitecut-drop", "drop.txt"])
    result.assert_outcomes(passed=4)
    result.stdout.fnmatch_lines([f"*nothing matched*rootdir, here {project.path}", "  write --suitecut-drop=FILE*"])
