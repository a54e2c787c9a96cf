#!/usr/bin/env python3
"""Times whole runs of suitecut beside `wc -l` and peer.py, and prints a Markdown table.

Usage: whole_run.py FILE.csv...   (after `cargo build --profile dist`; needs GNU time and peer.py's packages)
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
REDUCE = [str(HERE.parent / "target/dist/suitecut"), "reduce", "--unit-cost", "--quiet"]
ROUNDS = 15
PEER_ROUNDS = 3


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def piped(path: str, command: list[str]) -> list[str]:
    return ["sh", "-c", 'file=$1; shift; cat "$file" | "$@"', "sh", path, *command]


def row(path: str) -> str:
    ours, peer = [*REDUCE, path], [sys.executable, str(HERE / "peer.py"), path]
    measured = subprocess.run(["time", "-f", "%M", *ours], check=True, capture_output=True, text=True)
    size, peak_megabytes = len(measured.stdout.splitlines()), int(measured.stderr.split()[-1]) * 1024 / 1e6
    if size != int(subprocess.check_output(peer)):
        sys.exit(f"{path}: suitecut and the peer disagree")
    # Taking turns exposes every command to the same noise.
    commands = [ours, ["wc", "-l", path], piped(path, REDUCE), piped(path, ["wc", "-l"])]
    rounds = [[seconds(command) for command in commands] for _ in range(ROUNDS)]
    file, floor, pipe, pipe_floor = (statistics.median(times) for times in zip(*rounds))
    peer_time = statistics.median(seconds(peer) for _ in range(PEER_ROUNDS))
    return (
        f"| {Path(path).stem} | {Path(path).stat().st_size / 1e6:.0f} MB | {size} | {file * 1e3:.0f} ms "
        f"| {file / floor:.1f} | {pipe / pipe_floor:.1f} | {peer_time / file:.0f} | {peak_megabytes:.0f} MB |"
    )


if __name__ == "__main__":
    print("| input | size | kept | time | × `wc -l` | the same, piped | × faster than the peer | peak memory |")
    print("|---" * 8 + "|")
    for argument in sys.argv[1:]:
        print(row(argument), flush=True)
