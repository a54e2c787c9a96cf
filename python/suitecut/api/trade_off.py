"""`suitecut.front`"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from suitecut.api.call import calling, typed
from suitecut.api.errors import Notice
from suitecut.api.labels import Name
from suitecut.api.matrix import as_matrix


@dataclass(frozen=True)
class Point:
    """A checked suite of the front. Each field is that of the program's JSON."""

    cost: float
    size: int
    covered: int
    covered_bound: int
    lower_bound: float
    optimal: bool
    selected: list[Name] = field(repr=False)


@dataclass(frozen=True)
class Front:
    """The points, by rising cost."""

    points: list[Point] = field(repr=False)
    knee: Point | None
    optimal: bool
    tests: int
    requirements: int
    warnings: list[Notice] = field(repr=False)
    version: str = field(repr=False)


def front(
    matrix: Any,
    costs: Any = None,
    *,
    points: int | None = None,
    unit_cost: bool = False,
    keep: Iterable[Name] | None = None,
    forbid: Iterable[Name] | None = None,
    keep_unmeasured: bool = False,
    seed: int = 0,
    effort: int | None = None,
    time_limit: float | str | None = None,
    threads: int | None = None,
) -> Front:
    """Finds the Pareto front of cost against requirements covered.

    `matrix` and `costs` are as for `Matrix`, or `matrix` is one. The options are the flags of `suitecut front`.
    """
    matrix = as_matrix(matrix, costs)
    with calling([matrix]) as call:
        result, notices = call.run(
            "front",
            [call.matrix_file(0, "the matrix")],
            points=points,
            unit_cost=bool(unit_cost),
            keep=call.list_file("keep", keep),
            forbid=call.list_file("forbid", forbid),
            keep_unmeasured=bool(keep_unmeasured),
            seed=seed,
            effort=effort,
            time_limit=time_limit,
            threads=threads,
        )
    tests = call.tests_by_alias(matrix)
    found = [typed(Point, point, selected=[tests[alias] for alias in point["selected"]]) for point in result["points"]]
    knee = None if result["knee"] is None else found[result["knee"]]
    return typed(Front, result, points=found, knee=knee, warnings=notices)
