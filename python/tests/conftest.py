"""A toy project, and pytest run on it with the plugin."""

import json

import pytest

# The workers of pytest-xdist can note what they ran only in a file.
RECORDER = """
import json, pytest

@pytest.fixture(autouse=True)
def record(request):
    with open(request.config.rootpath / "ran.jsonl", "a") as log:
        log.write(json.dumps(request.node.name) + "\\n")

def pytest_make_parametrize_id(val):
    return val
"""

TESTS = """
import pytest

def test_a(): pass
def test_ab(): pass

class TestC:
    def test_c(self): pass
"""


@pytest.fixture
def project(pytester):
    pytester.makeini("[pytest]")
    pytester.makeconftest(RECORDER)
    pytester.makepyfile(test_one=TESTS, test_two="def test_z(): pass")
    return pytester


@pytest.fixture
def run(project):
    """Runs with these lines or bytes in drop.txt. The result's `ran` has the names of the tests that ran."""

    def run(listed, *arguments, option=("--suitecut-drop=drop.txt",)):
        content = listed if isinstance(listed, bytes) else "".join(f"{line}\n" for line in listed).encode()
        (project.path / "drop.txt").write_bytes(content)
        log = project.path / "ran.jsonl"
        log.write_text("")
        result = project.runpytest("-p", "suitecut.plugin", "-p", "no:pytest_cov", *option, *arguments)
        result.ran = sorted(map(json.loads, log.read_text().splitlines()))
        return result

    return run
