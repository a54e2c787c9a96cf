#!/usr/bin/env python3
"""Times `suitecut select` on a generated project, beside pytest's collection. Both have to be on PATH.

Usage: select_speed.py TESTS
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from selecting import run

TESTS_IN_FILE, FUNCTIONS_IN_FILE, ROUNDS = 100, 10, 5
FUNCTION = "def f{0}(x):\n    if x > LIMIT:\n        return x - {0}\n    return shared(x) + {0}\n"


def generate(tests: int) -> None:
    Path("made").mkdir()
    Path("made/__init__.py").write_text("LIMIT = 50\ndef shared(x):\n    return x * 2\n")
    for file in range(tests // TESTS_IN_FILE):
        functions = "".join(map(FUNCTION.format, range(FUNCTIONS_IN_FILE)))
        Path(f"made/m{file}.py").write_text(f"from . import LIMIT, shared\n{functions}")
        cases = (f"def test_{x}(): assert m{file}.f{x % FUNCTIONS_IN_FILE}({x}) >= 0\n" for x in range(TESTS_IN_FILE))
        Path(f"test_m{file}.py").write_text(f"from made import m{file}\n{''.join(cases)}")


def median(*command: str) -> float:
    return statistics.median(run(*command)[1] for _ in range(ROUNDS))


def main(tests: int) -> None:
    generate(tests)
    run("suitecut", "collect", "--source=made", "--no-rerun", "-o", "m.csv", "--", "pytest")
    print(f"| pytest --collect-only | {run('pytest', '--collect-only')[1]:.2f} s |")
    edits = {
        "nothing": ("made/m0.py", "", ""),
        "one function": ("made/m0.py", "x - 0", "x + 0"),
        "a function that half of the tests enter": ("made/__init__.py", "x * 2", "x + x"),
        "a constant that all use": ("made/__init__.py", "50", "51"),
    }
    for name, (file, old, new) in edits.items():
        text = Path(file).read_text()
        Path(file).write_text(text.replace(old, new, 1))
        print(f"| {name} | {median('suitecut', 'select', 'm.csv', '--dropped', '-o', 'drop.txt'):.2f} s |")
        Path(file).write_text(text)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(int(sys.argv[1]))
