#!/usr/bin/env python3
"""Runs suitecut, HiGHS, OR-Tools, CFT and Root on set-cover files with one thread and one time limit.

Usage: solver_peers.py SECONDS FILE[:unit]...   (OR-Library or PACE files; after `cargo build --profile dist`)
Needs: pip install highspy ortools
CFT and ROOT in the environment name those two programs, each built as its own README says.
SOLVERS, as in SOLVERS=suitecut,CFT, chooses among them.
Prints a Markdown table of the costs reached; * marks a proof. Every cover is checked here.
"""

import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SUITECUT = Path(__file__).resolve().parent.parent / "target/dist/suitecut"


@dataclass
class Instance:
    path: str
    is_unit: bool
    costs: list[int]
    requirements: list[list[int]]


# The chosen tests, numbered from 0, and whether they are proven optimal.
Answer = tuple[list[int], bool]


def load(argument: str) -> Instance:
    path = argument.removesuffix(":unit")
    lines = [line.split() for line in Path(path).read_text().splitlines() if line.strip() and line[0] != "c"]
    if lines[0][0] == "p":
        costs, requirements = [1] * int(lines[0][2]), [[int(test) - 1 for test in line] for line in lines[1:]]
    else:
        numbers = (int(word) for line in lines for word in line)
        count, tests = next(numbers), next(numbers)
        costs = [next(numbers) for _ in range(tests)]
        requirements = [[next(numbers) - 1 for _ in range(next(numbers))] for _ in range(count)]
    is_unit = path != argument
    return Instance(path, is_unit, [1] * len(costs) if is_unit else costs, requirements)


def suitecut(instance: Instance, seconds: float) -> Answer:
    flags = ["--threads", "1", "--time-limit", str(seconds), "--to", "json", "--quiet"]
    command = [str(SUITECUT), "reduce", instance.path, *flags, *["--unit-cost"] * instance.is_unit]
    result = json.loads(subprocess.check_output(command))
    return [int(name) - 1 for name in result["selected"]], result["optimal"]


def highs(instance: Instance, seconds: float) -> Answer:
    import highspy

    solver = highspy.Highs()
    for option, value in {"output_flag": False, "threads": 1, "time_limit": seconds, "mip_rel_gap": 0.0}.items():
        solver.setOptionValue(option, value)
    tests = list(range(len(instance.costs)))
    solver.addVars(len(tests), [0] * len(tests), [1] * len(tests))
    solver.changeColsCost(len(tests), tests, instance.costs)
    solver.changeColsIntegrality(len(tests), tests, [1] * len(tests))
    for row in instance.requirements:
        solver.addRow(1, highspy.kHighsInf, len(row), row, [1] * len(row))
    solver.run()
    chosen = [test for test, value in enumerate(solver.getSolution().col_value) if value > 0.5]
    return chosen, solver.getModelStatus() == highspy.HighsModelStatus.kOptimal


def cp_sat(instance: Instance, seconds: float) -> Answer:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    kept = [model.new_bool_var("") for _ in instance.costs]
    for row in instance.requirements:
        model.add_bool_or(kept[test] for test in row)
    model.minimize(cp_model.LinearExpr.weighted_sum(kept, instance.costs))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, seconds
    solver.parameters.linearization_level = 2
    status = solver.solve(model)
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return [], False
    return [test for test, variable in enumerate(kept) if solver.value(variable)], status == cp_model.OPTIMAL


def set_cover_library(instance: Instance, seconds: float) -> Answer:
    from ortools.set_cover.python import set_cover

    hits: list[list[int]] = [[] for _ in instance.costs]
    for requirement, row in enumerate(instance.requirements):
        for test in row:
            hits[test].append(requirement)
    model = set_cover.SetCoverModel()
    for cost, requirements in zip(instance.costs, hits):
        model.add_empty_subset(cost)
        for requirement in requirements:
            model.add_element_to_last_subset(requirement)
    end = time.monotonic() + seconds
    state = set_cover.SetCoverInvariant(model)
    best: tuple[float, list[bool]] = (float("inf"), [])
    # Greedy and steepest descent, again and again with a few random tests taken out.
    while time.monotonic() < end:
        set_cover.GreedySolutionGenerator(state).next_solution()
        set_cover.SteepestSearch(state).next_solution()
        if state.cost() <= best[0]:
            best = (state.cost(), list(state.is_selected()))
        set_cover.clear_random_subsets(3 + sum(best[1]) // 50, state)
    return [test for test, is_selected in enumerate(best[1]) if is_selected], False


def rows_of(instance: Instance, with_sizes: bool) -> str:
    return "".join(
        f"{len(row)}\n" * with_sizes + " ".join(str(test + 1) for test in row) + "\n" for row in instance.requirements
    )


def cft(instance: Instance, seconds: float) -> Answer:
    with tempfile.TemporaryDirectory() as folder:
        problem, solution = Path(folder, "problem"), Path(folder, "solution")
        costs = " ".join(map(str, instance.costs))
        problem.write_text(f"{len(instance.requirements)} {len(instance.costs)}\n{costs}\n{rows_of(instance, True)}")
        command = [os.environ["CFT"], "-i", str(problem), "-p", "SCP", "-o", str(solution), "-t", str(seconds)]
        # It counts requirements in 16 bits.
        if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode:
            return [], False
        return [int(test) for test in solution.read_text().split()[1:]], False


def root(instance: Instance, seconds: float) -> Answer:
    """It knows no costs, and writes its best cover when it is told to end."""
    if len(set(instance.costs)) > 1:
        return [], False
    text = f"p hs {len(instance.costs)} {len(instance.requirements)}\n{rows_of(instance, False)}"
    command = ["timeout", "--kill-after=60", str(seconds), os.environ["ROOT"]]
    answer = subprocess.run(command, input=text, capture_output=True, text=True, check=False).stdout
    return [int(test) - 1 for test in answer.split()[1:]], False


def cell(solver: Callable[[Instance, float], Answer], instance: Instance, seconds: float) -> str:
    # Each runs in a process of its own: OR-Tools brings a HiGHS that clashes with highspy's.
    with multiprocessing.Pool(1) as pool:
        chosen, is_proven = pool.apply(solver, (instance, seconds))
    suite = set(chosen)
    if any(suite.isdisjoint(row) for row in instance.requirements):
        return "–"
    return f"{sum(instance.costs[test] for test in suite)}{'*' * is_proven}"


if __name__ == "__main__":
    solvers = {"suitecut": suitecut, "HiGHS": highs, "OR-Tools CP-SAT": cp_sat, "OR-Tools set_cover": set_cover_library}
    solvers |= {name: solver for name, solver in {"CFT": cft, "Root": root}.items() if name.upper() in os.environ}
    if "SOLVERS" in os.environ:
        solvers = {name: solvers[name] for name in os.environ["SOLVERS"].split(",")}
    print("| instance |", " | ".join(solvers), "|")
    print("|---" * (len(solvers) + 1) + "|")
    for argument in sys.argv[2:]:
        subject = load(argument)
        cells = [cell(solver, subject, float(sys.argv[1])) for solver in solvers.values()]
        print(f"| {Path(subject.path).stem}{', unit costs' * subject.is_unit} |", " | ".join(cells), "|", flush=True)
