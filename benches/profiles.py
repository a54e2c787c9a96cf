#!/usr/bin/env python3
"""Times the plain release build beside that of the profile `dist`, and prints a Markdown table.

Usage: profiles.py FILE...   (after `cargo build --release` and `cargo build --profile dist`)
"""

import statistics
import subprocess
import sys
from pathlib import Path

from whole_run import seconds

TARGET = Path(__file__).resolve().parent.parent / "target"
SECONDS_EACH = 5
LEAST_ROUNDS = 3


def row(path: str) -> str:
    flags = ["reduce", "--quiet", "--threads=1", path]
    commands = [[str(TARGET / profile / "suitecut"), *flags] for profile in ("dist", "release")]
    # Effort is counted in steps and not in time, so the same suite means the same work.
    if len({subprocess.check_output(command) for command in commands}) > 1:
        sys.exit(f"{path}: the two builds disagree")
    rounds: list[list[float]] = []
    while len(rounds) < LEAST_ROUNDS or sum(map(max, rounds)) < SECONDS_EACH:
        rounds.append([seconds(command) for command in commands])
    dist, plain = (statistics.median(times) for times in zip(*rounds))
    return f"| {Path(path).stem} | {dist * 1e3:,.0f} ms | {plain * 1e3:,.0f} ms | {plain / dist:.2f} |"


if __name__ == "__main__":
    print("| input | `dist` | `release` | ratio |")
    print("|---|--:|--:|--:|")
    for argument in sys.argv[1:]:
        print(row(argument), flush=True)
