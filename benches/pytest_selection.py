"""The CPU time that each way of selecting costs pytest, on generated suites of empty tests.

scripts/install/python && python3 benches/pytest_selection.py
"""

import os
import random
import resource
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTEST = [str(ROOT / "target/tools/python/bin/pytest"), "--collect-only", "-qq", "-p", "suitecut.plugin"]
SUITES = [(5_000, 50), (20_000, 200), (20_000, 4)]
KEPT_ONE_IN = 5
# Past this many tests, reading the --deselect lines takes minutes.
MOST_TO_DESELECT = 5_000


def write_suite(folder: Path, tests: int, files: int) -> None:
    cases = tests // files
    source = f"import pytest\n@pytest.mark.parametrize('x', range({cases}))\ndef test_a(x): pass\n"
    for file in range(files):
        (folder / f"test_{file}.py").write_text(source)
    ids = [f"test_{file}.py::test_a[{case}]\n" for file in range(files) for case in range(cases)]
    kept = set(random.Random(0).sample(ids, tests // KEPT_ONE_IN))
    (folder / "keep.txt").write_text("".join(name for name in ids if name in kept))
    (folder / "drop.txt").write_text("".join(name for name in ids if name not in kept))
    (folder / "deselect.txt").write_text("".join(f"--deselect={name}" for name in ids if name not in kept))


def cpu_seconds(folder: Path, argument: str, expected: int) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "python")}
    output = subprocess.check_output([*PYTEST, argument], cwd=folder, env=environment, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    selected = sum(int(line.split()[-1]) for line in output.splitlines() if line.startswith("test_"))
    assert selected == expected, output
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    for tests, files in SUITES:
        with tempfile.TemporaryDirectory() as name:
            write_suite(Path(name), tests, files)
            ways = [".", "@keep.txt", "--suitecut-drop=drop.txt"]
            if tests <= MOST_TO_DESELECT:
                ways.append("@deselect.txt")
            for way in ways:
                seconds = cpu_seconds(Path(name), way, tests if way == "." else tests // KEPT_ONE_IN)
                print(f"{tests:6,} tests in {files:3} files  pytest {way:24} {seconds:5.1f} s", flush=True)


if __name__ == "__main__":
    main()
