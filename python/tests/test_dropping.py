"""Which tests run, for each kind of file."""

import json

import pytest

ALL = ["test_a", "test_ab", "test_c", "test_z"]
A_AND_C = ["test_one.py::test_a", "test_one.py::TestC::test_c"]
A_AND_C_TEXT = "\n".join(A_AND_C)


def test_only_whole_ids_are_dropped(run):
    result = run(A_AND_C)
    assert result.ran == ["test_ab", "test_z"]
    result.assert_outcomes(passed=2, deselected=2)
    result.stdout.fnmatch_lines(["suitecut: dropped 2 tests listed in drop.txt", "=* 2 passed*"], consecutive=True)


def test_new_tests_run_in_a_class_and_a_function_that_the_list_names(run, project):
    project.makepyfile(test_p="import pytest\n@pytest.mark.parametrize('x', ['new'])\ndef test_p(x): pass")
    assert run(["test_one.py::TestC", "test_p.py::test_p"]).ran == sorted([*ALL, "test_p[new]"])


def test_an_empty_list_drops_nothing(run):
    assert run([]).ran == ALL


def test_without_the_option_the_plugin_is_silent(run):
    result = run(A_AND_C, option=())
    assert result.ran == ALL
    result.stdout.no_fnmatch_line("suitecut:*")


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(A_AND_C_TEXT.replace("\n", "\r\n\r\n").encode("utf-8-sig"), id="bom-and-crlf"),
        pytest.param(A_AND_C_TEXT.replace("\n", "\r").encode(), id="cr"),
        pytest.param(A_AND_C_TEXT.encode("utf-16"), id="utf-16"),
        pytest.param([f"  {name}\t" for name in A_AND_C], id="spaces"),
        pytest.param([f"--deselect={name}" for name in A_AND_C], id="arguments"),
        pytest.param([json.dumps({"format_version": 1, "selected": ["x"], "dropped": A_AND_C})], id="result"),
    ],
)
def test_each_form_of_the_file_drops_the_same_tests(run, content):
    assert run(content).ran == ["test_ab", "test_z"]


def test_awkward_parameters_stay_apart(run, project):
    dropped = ["a\nb", "a\u2028b", "a\x0cb", "é", "a]@b", "x::y", " ", '"q"', "a\\nc"]
    kept = ["a", "b", "a]@c", "a\nc", "  "]
    project.makepyfile(test_p=f"import pytest\n@pytest.mark.parametrize('x', {dropped + kept!r})\ndef test_p(x): pass")
    ids = [f"test_p.py::test_p[{value}]" for value in dropped]
    result = run([json.dumps(name) if "\n" in name else name for name in ids], "test_p.py")
    assert result.ran == sorted(f"test_p[{value}]" for value in kept)


def test_the_file_is_found_from_the_working_folder_and_ids_from_the_rootdir(run, project, monkeypatch):
    monkeypatch.chdir(project.mkdir("below"))
    assert run(A_AND_C, "..", option=["--suitecut-drop=../drop.txt"]).ran == ["test_ab", "test_z"]


@pytest.mark.parametrize("workers", ["0", "2"])
def test_a_missing_file_is_a_usage_error(run, workers):
    result = run([], "-n", workers, option=["--suitecut-drop=absent.txt"])
    assert (result.ret, result.ran) == (pytest.ExitCode.USAGE_ERROR, [])
    result.stderr.fnmatch_lines(["ERROR: --suitecut-drop=absent.txt: cannot read *absent.txt: No such file*"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"format_version": 1, "selected": ["test_one.py::test_a"]}', "does not name the dropped tests"),
        (b'{"format_version": 1, "dropped": [1]}', "does not name the dropped tests"),
        (b'{"format_version": 3, "dropped": []}', "format 3"),
        (b'{"format_version": 1, "dropp', "not a whole result"),
        (b"test_one.py::test_\xe9", "not UTF-8"),
        (b"test_one.test_a", "no node id*'test_one.test_a'"),
    ],
)
def test_another_kind_of_file_is_refused_with_the_cause(run, content, cause):
    result = run(content)
    assert (result.ret, result.ran) == (pytest.ExitCode.USAGE_ERROR, [])
    result.stderr.fnmatch_lines([f"ERROR: --suitecut-drop=drop.txt: *{cause}*"])
