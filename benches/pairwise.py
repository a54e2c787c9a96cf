#!/usr/bin/env python3
"""Compares `suitecut generate pairwise` with PICT, and prints a Markdown table.

Needs `cargo build --profile dist`.
Without models it measures the classic ones. The tuples are counted here, from the two outputs.
"""

import argparse
import itertools
import re
import resource
import subprocess
import tempfile
from pathlib import Path

SUITECUT = Path(__file__).resolve().parent.parent / "target/dist/suitecut"
CLASSICS = ["3^1 2^2", "3^4", "3^13", "4^15 3^17 2^29", "4^1 3^39 2^35", "2^100", "10^20"]
PATIENCE_SECONDS = 120

Rows = list[list[str]]


def write_classic(shape: str, folder: str) -> Path:
    powers = [power.split("^") for power in shape.split()]
    sizes = [int(size) for size, count in powers for _ in range(int(count))]
    path = Path(folder) / shape
    path.write_text("".join(f"p{at}: {', '.join(map(str, range(size)))}\n" for at, size in enumerate(sizes)))
    return path


def run(command: list[str]) -> tuple[Rows | None, float]:
    """The rows, unless the program refused the model or ran out of time, and its CPU seconds."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    try:
        output = subprocess.run(command, capture_output=True, check=True, timeout=PATIENCE_SECONDS).stdout
        rows = [line.split("\t") for line in output.decode(errors="replace").splitlines()[1:]]
    except subprocess.SubprocessError:
        rows = None
    return rows, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def first_names(model: Path) -> dict[tuple[int, str], str]:
    """For each column and each alias in it, the first name of that value."""
    lines = [line.strip() for line in model.read_text(encoding="utf-8-sig", errors="replace").splitlines()]
    found = {}
    for column, line in enumerate(line for line in lines if line and not line.startswith("#")):
        for value in re.split(r"[:,]|\(\s*\d+\s*\)", line):
            names = [name.strip(" \t~") for name in value.split("|")]
            found.update({(column, name): names[0] for name in names[1:]})
    return found


def tuples(rows: Rows, strength: int, names: dict[tuple[int, str], str]) -> set[tuple[tuple[int, str], ...]]:
    """A row with an invalid value counts only for the tuples that have it. Open results count for none."""
    found: set[tuple[tuple[int, str], ...]] = set()
    for row in rows:
        written = [(column, text.lstrip("~")) for column, text in enumerate(row) if text != "?"]
        cells = [(cell[0], names.get(cell, cell[1])) for cell in written]
        invalid = {cell for cell in cells if row[cell[0]].startswith("~")}
        found.update(
            combination for combination in itertools.combinations(cells, strength) if invalid.issubset(combination)
        )
    return found


def compare(model: Path, arguments: argparse.Namespace) -> str:
    strength = arguments.strength
    theirs, their_time = run([arguments.pict, str(model), *([f"/o:{strength}"] if strength else [])])
    command = [arguments.suitecut, "generate", "pairwise", str(model), "--skip-unknown"]
    command += [f"--strength={strength}"] if strength else []
    runs = [run([*command, f"--seed={seed}"]) for seed in range(arguments.seeds)]
    ours = [rows for rows, _ in runs if rows is not None]
    sizes = sorted({len(rows) for rows in ours})
    missed = more = "-"
    if theirs is not None and ours:
        wanted, *covered = (tuples(rows, strength or 2, first_names(model)) for rows in [theirs, *ours])
        missed, more = (
            str(max(len(wanted - of_run) for of_run in covered)),
            str(min(len(of_run - wanted) for of_run in covered)),
        )
    return (
        f"| {model.name} | {'none' if theirs is None else len(theirs)} | {', '.join(map(str, sizes)) or 'none'} "
        f"| {missed} | {more} | {their_time:.2f} s | {max(time for _, time in runs):.2f} s |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pict", help="the path of a pict program")
    parser.add_argument("models", nargs="*", type=Path)
    parser.add_argument("--suitecut", default=str(SUITECUT))
    parser.add_argument("--strength", type=int)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    print("| model | PICT's rows | our rows | tuples only PICT's | only ours | PICT's CPU | our most CPU |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for model in arguments.models or [write_classic(shape, folder) for shape in CLASSICS]:
            print(compare(model, arguments), flush=True)


if __name__ == "__main__":
    main()
