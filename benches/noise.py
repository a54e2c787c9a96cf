#!/usr/bin/env python3
"""How much a fresh reduction seems to save on the last one, when only the measured times differ.

In a project's root, with it, pytest and suitecut installed:  noise.py SOURCE [PYTEST_ARGUMENT ...]
"""

import csv
import itertools
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROUNDS = 6


def reduce(matrix: Path, *flags: str | Path) -> Any:
    command = ["suitecut", "reduce", matrix, "--to=json", "--quiet", *flags]
    return json.loads(subprocess.run(list(map(str, command)), check=True, capture_output=True).stdout)


def seconds(matrix: Path) -> dict[str, float]:
    with matrix.open(newline="", encoding="utf-8") as file:
        return {row[0]: float(row[1]) for row in itertools.islice(csv.reader(file), 1, None)}


def main(source: str, *of_pytest: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        matrices = [Path(folder, f"{number}.csv") for number in range(ROUNDS)]
        for matrix in matrices:
            collect = ["suitecut", "collect", "--quiet", f"--source={source}", f"--output={matrix}"]
            subprocess.run([*collect, "--", "pytest", *of_pytest], check=True)
        results = {matrix: reduce(matrix) for matrix in matrices}
        costs, savings, unchanged = [], [], 0
        for old, new in itertools.permutations(matrices, 2):
            times = seconds(new)
            costs.append(sum(times[test] for test in results[old]["selected"]))
            savings.append(costs[-1] - results[new]["cost"])
            previous = Path(folder, "previous.json")
            previous.write_text(json.dumps(results[old]))
            change = reduce(new, "--previous", previous)["change"]
            unchanged += change["added"] + change["removed"] == 0
    shares = [saving / cost for saving, cost in zip(savings, costs, strict=True)]
    print(
        f"{source}: {results[matrices[0]]['size']} tests kept, of {statistics.median(costs):.3f} s; "
        f"seeming saving {statistics.median(shares):.0%}, at most {max(shares):.0%} or {max(savings):.3f} s; "
        f"unchanged in {unchanged} of {len(savings)}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
