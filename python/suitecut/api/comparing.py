"""`suitecut.compare`"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from suitecut.api.call import Call, calling, typed
from suitecut.api.errors import InputError, Notice
from suitecut.api.labels import Name
from suitecut.api.matrix import Matrix, as_matrix, is_table


@dataclass(frozen=True)
class Run:
    """One algorithm on one subject, with one seed and within one budget. A failed run has no figures."""

    subject: Name
    algorithm: str
    budget: float | None
    seed: int
    seconds: float
    net_seconds: float
    size: int | None
    cost: float | None
    covered: int | None
    reduction_rate: float | None
    gap: float | None
    kept: float | None
    lost: float | None
    apfd: float | None
    apfdc: float | None
    failure: str | None
    selected: list[Name] | None = field(repr=False)


@dataclass(frozen=True)
class Subject:
    """A matrix of the study, with the least cost of a full cover that was found and its bound."""

    name: Name
    tests: int
    requirements: int
    full_cost: float
    best: float
    lower_bound: float
    optimal: bool
    runs: list[Run] = field(repr=False)


@dataclass(frozen=True)
class Comparison:
    """`pandas.DataFrame(comparison.runs)` has a row for each run."""

    subjects: list[Subject]
    runs: list[Run] = field(repr=False)
    warnings: list[Notice] = field(repr=False)
    json: dict[str, Any] = field(repr=False)
    """The program's whole result, which has the summaries and the statistical tests."""


def compare(
    subjects: Any,
    costs: Any = None,
    *,
    algorithms: Iterable[str] | str | None = None,
    external: Mapping[str, str] | None = None,
    baseline: str | None = None,
    runs: int = 30,
    budget: Iterable[float | str] | float | str | None = None,
    evaluate: Any = None,
    unit_cost: bool = False,
    seed: int = 0,
    effort: int | None = None,
    time_limit: float | str | None = None,
    timeout: float | str | None = None,
    threads: int | None = None,
) -> Comparison:
    """Runs several algorithms on each subject, and checks every suite.

    `subjects` is a matrix as for `reduce`, or a list of them, or a dict of them by name. Each of several has its
    costs in a `Matrix`. `evaluate` is a second matrix for all subjects, or one for each. The options are the flags
    of `suitecut compare`.
    """
    given = several(subjects)
    if given is not None and costs is not None and not isinstance(costs, str):
        raise InputError("give each of several subjects its own costs, as in Matrix(data, costs=...)")
    named = {name: as_matrix(data, costs) for name, data in (given or {0: subjects}).items()}
    others = [as_matrix(other) for other in second_matrices(evaluate, list(named))]
    with calling([*named.values(), *others]) as call:
        files = [call.matrix_file(number, f"subject {name!r}") for number, name in enumerate(named)]
        result, notices = call.run(
            "compare",
            files,
            algorithms=joined(algorithms),
            external=[f"{name}={command}" for name, command in (external or {}).items()],
            baseline=baseline,
            runs=runs,
            budget=joined(budget),
            evaluate=[call.matrix_file(len(named) + number, "evaluate") for number in range(len(others))],
            evaluate_flags=f"--from={call.layout}" if others else None,
            unit_cost=bool(unit_cost),
            seed=seed,
            effort=effort,
            time_limit=time_limit,
            timeout=timeout,
            threads=threads,
        )
    found = [subject(call, stored, *item) for stored, item in zip(result["subjects"], named.items(), strict=True)]
    result["warnings"] = [{"code": notice.code, "message": notice.message} for notice in notices]
    return Comparison(found, [run for compared in found for run in compared.runs], notices, result)


def several(given: Any) -> dict[Name, Any] | None:
    """The matrices by name or position, or `None` for what is not several. A dict of sets is one matrix."""

    def is_matrix(value: object) -> bool:
        return isinstance(value, Matrix | Mapping) or (is_table(value) and getattr(value, "ndim", 0) == 2)

    each = dict(enumerate(given)) if isinstance(given, list | tuple) else given
    return dict(each) if isinstance(each, Mapping) and any(map(is_matrix, each.values())) else None


def second_matrices(evaluate: Any, names: list[Name]) -> list[Any]:
    if (given := several(evaluate)) is None:
        return [] if evaluate is None else [evaluate]
    if isinstance(evaluate, Mapping) and given.keys() == set(names):
        return [given[name] for name in names]
    if isinstance(evaluate, Mapping) or len(given) != len(names):
        raise InputError(f"evaluate must be one matrix, or have one for each of the subjects {names!r}")
    return list(given.values())


def joined(values: object) -> object:
    return ",".join(map(str, values)) if isinstance(values, Iterable) and not isinstance(values, str) else values


def subject(call: Call, stored: dict[str, Any], name: Name, matrix: Matrix) -> Subject:
    """Also puts the caller's names into `stored`."""
    tests, runs = call.tests_by_alias(matrix), []
    stored["input"] = name
    if stored["evaluated_on"]:
        stored["evaluated_on"]["input"] = "evaluate"
    for summary in stored["algorithms"]:
        for run in summary["runs"]:
            if "selected" in run:
                run["selected"] = [tests[alias] for alias in run["selected"]]
            if failure := run["failure"]:
                failure["reason"] = call.reworded(failure["reason"], [])
            why = failure and f"{failure['status']}: {failure['reason']}"
            runs.append(typed(Run, run, subject=name, algorithm=summary["algorithm"], failure=why))
    return typed(Subject, stored, name=name, runs=runs)
