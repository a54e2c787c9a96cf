#!/usr/bin/env python3
"""Measures how many of a project's bugs each way of choosing tests catches, and at what size and time.

Run it in a git checkout that you can afford to change, with the project, suitecut and pytest installed.
BUGS.json is what `bugs.py` writes. A selection catches a bug if it holds a test that fails under it.

Usage: selecting.py SOURCE BUGS.json [TIMED]

For the first TIMED bugs (10 by default) the selections are also run, beside pytest-testmon if it is installed.
"""

import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from importlib.util import find_spec
from math import comb
from pathlib import Path
from typing import Any

from bugs import patched, require_clean_checkout


def run(*command: str | Path) -> tuple[str, float]:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    # pytest has other codes for failing tests, errors on import, and no tests.
    if done.returncode and command[0] == "suitecut":
        sys.exit(done.stderr)
    return done.stdout, time.perf_counter() - start


class Tally:
    def __init__(self, tests: int) -> None:
        self._tests = tests
        self.caught: dict[str, list[float]] = defaultdict(list)
        self.sizes: dict[str, list[int]] = defaultdict(list)
        self.seconds: dict[str, list[float]] = defaultdict(list)

    def add(self, way: str, chosen: set[str], failing: set[str]) -> None:
        self.caught[way].append(bool(chosen & failing))
        self.sizes[way].append(len(chosen))

    def add_random(self, way: str, size: int, failing: set[str]) -> None:
        """The exact chance, in place of draws."""
        self.caught[way].append(1 - comb(max(self._tests - len(failing), 0), size) / comb(self._tests, size))
        self.sizes[way].append(size)

    def show(self) -> None:
        print("| way | bugs | caught | tests run | seconds |")
        for way in {**self.caught, **self.seconds}:
            caught, seconds = self.caught[way], self.seconds[way]
            found = f"{sum(caught):.0f} ({statistics.mean(caught):.1%})" if caught else ""
            size = f"{statistics.mean(self.sizes[way]) / self._tests:.1%}" if caught else ""
            mean = f"{statistics.mean(seconds):.2f}" if seconds else ""
            print(f"| {way} | {len(caught or seconds)} | {found} | {size} | {mean} |")


def names(*command: str | Path) -> tuple[set[str], float]:
    text, seconds = run(*command)
    return {line for line in text.split("\n") if "::" in line}, seconds


def clock(tally: Tally, matrix: Path, testmon: Path | None, failing: set[str]) -> None:
    plain = ["pytest", "-q", "--tb=no", "--disable-warnings"]
    tally.seconds["the whole suite"].append(run(*plain)[1])
    tally.seconds["pytest --suitecut-select"].append(run(*plain, f"--suitecut-select={matrix}")[1])
    if testmon:
        shutil.copy(testmon, ".testmondata")
        text, seconds = run(*plain, "--testmon", "-rA")
        ran = {
            line.partition(" ")[2] for line in text.split("\n") if line.startswith(("PASSED", "FAILED", "ERROR", "X"))
        }
        is_caught = any(
            line.startswith(("FAILED", "ERROR")) for line in text.split("\n") if is_new_failure(line, failing)
        )
        tally.caught["pytest-testmon"].append(is_caught)
        tally.sizes["pytest-testmon"].append(len(ran))
        tally.seconds["pytest-testmon"].append(seconds)


def is_new_failure(line: str, failing: set[str]) -> bool:
    name = line.partition(" ")[2].partition(" - ")[0]
    return bool(name) and any(test.startswith(name) for test in failing)


def measure(source: str, known: dict[str, Any], timed: int, folder: Path) -> None:
    matrix, testmon = folder / "m.csv", folder / "testmon" if find_spec("testmon") and timed else None
    run("suitecut", "collect", "--source", source, "-o", matrix, "--", "pytest")
    if testmon:
        run("pytest", "--testmon")
        shutil.move(".testmondata", testmon)
    tally = Tally(len(json.loads(Path(f"{matrix}.meta.json").read_text())["tests"]))
    fixed, _ = names("suitecut", "reduce", matrix)
    bugs = random.Random(0).sample(known["bugs"], len(known["bugs"]))
    for position, bug in enumerate(bugs):
        failing = {known["tests"][at] for at in bug["failing"]}
        with patched(bug["patch"]) as change:
            if not change:
                sys.exit(f"{bug['name']} does not apply to this checkout")
            chosen, seconds = names("suitecut", "select", matrix)
            tally.add("select", chosen, failing)
            tally.seconds["select"].append(seconds)
            tally.add_random("random, as many", len(chosen), failing)
            tally.add("select --all-affected", names("suitecut", "select", matrix, "--all-affected")[0], failing)
            tally.add("reduce", fixed, failing)
            if position < timed:
                clock(tally, matrix, testmon, failing)
    for leftover in Path().glob(".testmondata*"):
        leftover.unlink()
    tally.show()


if __name__ == "__main__":
    _, name, path, *rest = sys.argv
    require_clean_checkout()
    with tempfile.TemporaryDirectory() as scratch:
        measure(name, json.loads(Path(path).read_text()), int(rest[0]) if rest else 10, Path(scratch))
