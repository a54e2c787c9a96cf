#!/usr/bin/env python3
"""Finds the tests that fail under each of a project's bugs, for `selecting.py`.

Run it in a git checkout that you can afford to change, with the project and pytest installed.

Usage: bugs.py branches|reverts SOURCE_FOLDER COUNT [PYTEST ARGUMENTS] > BUGS.json

branches: a sample of SWE-smith's bugs, each the commit "Bug Patch" of a branch.
reverts:  the latest commits that changed both source and tests, undone in the source alone.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

REPORTER = """import os
def pytest_runtest_logreport(report):
    if report.failed or report.when == "call" and report.passed:
        with open(os.environ["OUTCOMES"], "a") as file:
            print(report.outcome, report.nodeid, file=file)
"""


def git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], text=True)


@contextmanager
def patched(patch: str) -> Iterator[str]:
    """Gives the change as it came out, which is empty if the patch does not fit."""
    try:
        done = subprocess.run(["git", "apply", "--3way"], input=patch.encode(), capture_output=True, check=False)
        yield "" if done.returncode else git("diff", "HEAD")
    finally:
        git("reset", "--hard")


def branches(source: str) -> Iterator[tuple[str, str]]:
    names = [name for name in git("for-each-ref", "--format=%(refname)").split() if ".combine_" not in name]
    random.Random(0).shuffle(names)
    for name in names:
        if commit := git("log", "--format=%H", "--grep=^Bug Patch", name).strip():
            yield name.rpartition(".")[2], git("diff", f"{commit}~", commit, "--", source)


def reverts(source: str) -> Iterator[tuple[str, str]]:
    for commit in git("log", "--format=%h", "--no-merges", "--", source).split():
        if git("show", "--name-only", "--format=", commit, "--", "tests").strip():
            yield commit, git("diff", commit, f"{commit}~", "--", source)


def passing(arguments: list[str], seconds: float) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "reporter.py").write_text(REPORTER)
        (outcomes := Path(folder, "outcomes")).touch()
        environment = {**os.environ, "OUTCOMES": str(outcomes), "PYTHONPATH": folder}
        command = ["pytest", "-p", "reporter", "--tb=no", "--continue-on-collection-errors", *arguments]
        subprocess.run(command, env=environment, capture_output=True, check=False, timeout=seconds)
        lines = [line.split(" ", 1) for line in outcomes.read_text().split("\n") if line]
    return {name for how, name in lines if how == "passed"} - {name for how, name in lines if how == "failed"}


def require_clean_checkout() -> None:
    if git("status", "--porcelain", "--untracked-files=no"):
        sys.exit("this checkout has changes, which would be lost")


def main(kind: str, source: str, count: str, *arguments: str) -> None:
    require_clean_checkout()
    start = time.perf_counter()
    sound = passing([*arguments], 3600) & passing([*arguments], 3600)
    limit, tests, bugs = 3 * (time.perf_counter() - start), sorted(sound), []
    for name, patch in {"branches": branches, "reverts": reverts}[kind](source):
        # A hang says nothing of the tests after it.
        with patched(patch) as change, suppress(subprocess.TimeoutExpired):
            passed = passing([*arguments], limit) if change else sound
            # If no test passes, any would do.
            if passed and (failing := [at for at, test in enumerate(tests) if test not in passed]):
                bugs.append({"name": name, "patch": change, "failing": failing})
                print(name, len(failing), file=sys.stderr)
        if len(bugs) == int(count):
            break
    json.dump({"tests": tests, "bugs": bugs}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
