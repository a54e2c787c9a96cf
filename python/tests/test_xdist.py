"""The plugin across pytest-xdist's workers."""

GROUPED = """
import pytest

pytestmark = pytest.mark.xdist_group("db")

def test_g(): pass
def test_h(): pass

@pytest.mark.parametrize("x", ["a@b", "a@c", "a]@b", "a]@c"])
def test_p(x): pass
"""


def test_workers_drop_the_same_tests_and_each_is_counted_once(run):
    result = run(["test_one.py::test_a", "test_one.py::test_old"], "-n", "2", "-k", "not test_z")
    assert result.ran == ["test_ab", "test_c"]
    result.assert_outcomes(passed=2, deselected=2)
    lines = ["suitecut: dropped 1 test listed in drop.txt", "suitecut: no test has 1 listed id;*", "  *::test_old"]
    result.stdout.fnmatch_lines(lines, consecutive=True)


def test_a_group_may_be_in_the_list_or_in_the_run_or_in_both(run, project):
    project.makepyfile(test_grouped=GROUPED)
    listed = [f"test_grouped.py::{name}" for name in ["test_g@db", "test_p[a@b]", "test_p[a]@b]@db"]]
    for arguments in [[], ["-n", "2", "--dist", "loadgroup"]]:
        result = run(listed, "test_grouped.py", *arguments)
        assert result.ran == ["test_h", "test_p[a@c]", "test_p[a]@c]"]
        result.assert_outcomes(passed=3, deselected=3)
        result.stdout.no_fnmatch_line("*no test has*")


def test_a_worker_that_replaces_a_crashed_one_drops_the_same_tests(run, project):
    project.makepyfile(test_crash="import os\ndef test_crash(): os._exit(1)")
    result = run(["test_two.py::test_z"], "-n", "1")
    assert "test_z" not in result.ran
    result.assert_outcomes(passed=3, failed=1, deselected=1)
