#!/usr/bin/env python3
"""Runs `suitecut collect --confirm` and cargo-mutants on one crate, from its root folder, with both on PATH.

Usage: cargo_mutants.py [FILE...] [-- ARGUMENTS OF CARGO TEST]

With files, only those are mutated. It prints each tool's time for a mutant, builds included; the mutants that both
make and judge differently; and how many of cargo-mutants' own kills the reduced suite keeps.

SHARD, as in SHARD=0/4, gives cargo-mutants only that part of its mutants.
KILLERS=first leaves out `--confirm all`. KEEP names a folder in which both reports stay.
"""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

WORKERS = str(len(os.sched_getaffinity(0)))
SHARD = os.environ.get("SHARD", "0/1")
MODES = os.environ.get("KILLERS", "first,all").split(",")
# A place and a change, such as ("src/lib.rs", 12, "<", "<=", 0); the last counts those before it on the line.
Key = tuple[str, int, str, str, int]


def timed(*command: str) -> float:
    start = time.perf_counter()
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    # cargo-mutants exits with 2 after a missed mutant, and with 3 after a timeout.
    if ended.returncode not in ((0, 2, 3) if command[0] == "cargo" else (0,)):
        sys.exit(ended.stdout + ended.stderr)
    return time.perf_counter() - start


def keyed(mutants: list[tuple[str, int, int, str, str, bool]]) -> dict[Key, bool]:
    """From the file, line, column, operator, replacement and verdict of each."""
    verdicts: dict[Key, bool] = {}
    for file, line, _, old, new, is_killed in sorted(mutants):
        earlier = sum(key[:4] == (file, line, old, new) for key in verdicts)
        verdicts[file, line, old, new, earlier] = is_killed
    return verdicts


def ours(companion: dict[str, Any]) -> dict[Key, bool]:
    found = []
    for mutant in companion["mutants"]:
        if parts := re.fullmatch(r"(.+):(\d+):(\d+) [a-z]+: (\W+) -> (\W+?)(?: #\d+)?", mutant["label"]):
            file, line, column, old, new = parts.groups()
            found.append((file, int(line), int(column), old, new, mutant["state"] != "survived"))
    return keyed(found)


def theirs(outcomes: list[dict[str, Any]]) -> dict[Key, bool]:
    found = []
    for outcome in outcomes:
        mutant = outcome["scenario"]["Mutant"]
        if parts := re.search(r"replace (\W+) with (\W+) in ", mutant["name"]):
            start = mutant["span"]["start"]
            is_killed = outcome["summary"] != "MissedMutant"
            found.append((mutant["file"], start["line"], start["column"], parts[1], parts[2], is_killed))
    return keyed(found)


def unambiguous(one: dict[Key, bool], other: dict[Key, bool]) -> list[Key]:
    """The tools count columns differently, so a line must have as many of one change in both."""

    def count(verdicts: dict[Key, bool], key: Key) -> int:
        return sum(each[:4] == key[:4] for each in verdicts)

    return [key for key in one if key in other and count(one, key) == count(other, key)]


def kept_kills(report: Path, matrix: Path) -> tuple[int, int]:
    """Of the mutants that cargo-mutants saw a named test kill, those that the reduced suite kills, and all."""

    def output(*arguments: str) -> list[str]:
        return subprocess.run(["suitecut", *arguments], capture_output=True, text=True, check=True).stdout.splitlines()

    # The two name a binary differently, and a script for cargo test goes by the rest alone.
    dropped = {name.split(" ", 1)[1] for name in output("reduce", str(matrix), "--dropped")}
    dropped -= {name.split(" ", 1)[1] for name in output("reduce", str(matrix))}
    killers: dict[str, set[str]] = {}
    for test, mutant in csv.reader(output("convert", str(report), "--to", "pairs")[1:]):
        if test and mutant:
            killers.setdefault(mutant, set()).add(test.split(" ", 1)[1])
    return sum(bool(tests - dropped) for tests in killers.values()), len(killers)


def main() -> None:
    words = sys.argv[1:]
    files, arguments = (words[: words.index("--")], words[words.index("--") + 1 :]) if "--" in words else (words, [])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(os.environ.get("KEEP", scratch))
        matrix, report = folder / "matrix.csv", folder / "mutants.out"
        sources = [f"--source={file}" for file in files]
        rest = ["--fresh", *sources, "-o", str(matrix), "--", "cargo", "test", *arguments]
        own_times = {mode: timed("suitecut", "collect", f"--confirm={mode}", *rest) for mode in MODES}
        chosen = [f"--file={file}" for file in files] + [
            "--shard",
            SHARD,
            "--sharding=round-robin",
        ]
        flags = ["-j", WORKERS, "-o", str(folder), "--cap-lints=true", *chosen]
        other_time = timed("cargo", "mutants", *flags, "--", "--no-fail-fast", *arguments)
        companion = json.loads(matrix.with_name("matrix.csv.meta.json").read_text())
        outcomes = json.loads((report / "outcomes.json").read_text())["outcomes"]
        tried = [it for it in outcomes if it["scenario"] != "Baseline"]
        viable = [it for it in tried if it["summary"] != "Unviable"]
        kept, kills = kept_kills(report, matrix)

    by_suitecut, other = ours(companion), theirs(viable)
    shared = unambiguous(by_suitecut, other)
    # A shard is charged only its share of the first build, and of that of the other workers, which follows it.
    baseline = sum(phase["duration"] for it in outcomes if it not in tried for phase in it["phase_results"])
    charged = other_time - 2 * baseline * (1 - 1 / int(SHARD.split("/")[1]))
    count, other_each = len(companion["mutants"]), charged / len(tried)
    print(f"cargo-mutants: {len(tried)} mutants in {other_time:.1f} s, {1000 * other_each:.0f} ms each")
    for mode, own_time in own_times.items():
        each = own_time / count
        print(
            f"--confirm {mode}: {count} in {own_time:.1f} s, {1000 * each:.0f} ms each, ratio {other_each / each:.1f}"
        )
    print(f"same verdict: {sum(by_suitecut[key] == other[key] for key in shared)} of {len(shared)}")
    for key in (key for key in shared if by_suitecut[key] != other[key]):
        print(
            "  {}:{} {} -> {}:".format(*key), "only suitecut" if by_suitecut[key] else "only cargo-mutants", "kills it"
        )
    print(f"the reduced suite keeps {kept} of cargo-mutants' {kills} kills")


if __name__ == "__main__":
    main()
