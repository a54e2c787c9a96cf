"""Which tests hit which requirements, from each kind of container. A library is used only on its own objects."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from suitecut.api.errors import InputError
from suitecut.api.labels import Name, check_name, kind


@dataclass(frozen=True)
class Dense:
    cells: Any
    """A NumPy array of booleans."""

    def row(self, test: int) -> list[int]:
        return list(self.cells[test].nonzero()[0].tolist())


@dataclass(frozen=True)
class Sparse:
    rows: list[Any]
    """For each test, a list or an array of the positions of its requirements."""

    def row(self, test: int) -> list[int]:
        row = self.rows[test]
        return row if isinstance(row, list) else list(row.tolist())


def is_instance(value: object, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_sparse(value: object) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(value))


def of_frame(frame: Any, tests: list[Name], requirements: list[Name]) -> Dense:
    types = set(frame.dtypes)
    # Mixed columns would otherwise become an array of objects.
    is_mixed = len(types) > 1 and all(dtype.kind in "biuf" for dtype in types)
    cells = frame.to_numpy(dtype=float, na_value=float("nan")) if is_mixed else frame.to_numpy()
    return of_array(cells, tests, requirements)


def of_array(array: Any, tests: list[Name], requirements: list[Name]) -> Dense:
    numpy = sys.modules["numpy"]
    cells = numpy.asarray(array)
    if is_instance(array, "numpy.ma", "MaskedArray"):
        cells = array.astype(object).filled(float("nan")).view(numpy.ndarray)
    if (position := first_fault(cells.reshape(-1))) is not None:
        test, requirement = divmod(position, len(requirements))
        raise bad_cell(cells[test, requirement], tests[test], requirements[requirement])
    return Dense(cells.astype(bool))


def of_sparse(matrix: Any, tests: list[Name], requirements: list[Name]) -> Sparse:
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    if (position := first_fault(rows.data)) is not None:
        test = rows.indptr.searchsorted(position, side="right") - 1
        raise bad_cell(rows.data[position], tests[test], requirements[rows.indices[position]])
    rows.eliminate_zeros()
    return Sparse(sys.modules["numpy"].split(rows.indices, rows.indptr[1:-1]))


def first_fault(cells: Any) -> int | None:
    """The position of the first cell that is neither a boolean nor a count."""
    numpy = sys.modules["numpy"]
    if cells.dtype.kind in "bu":
        return None
    if cells.dtype.kind not in "if":
        cells = numpy.array([cell if isinstance(cell, Real | numpy.bool_) else -1 for cell in cells], dtype=float)
    is_good = cells >= 0
    if cells.dtype.kind == "f":
        is_good &= numpy.isfinite(cells) & (cells == numpy.floor(cells))
    return None if is_good.all() else int(is_good.argmin())


def bad_cell(cell: Any, test: Name, requirement: Name) -> InputError:
    if isinstance(cell, str):
        fix = "if that column names the tests, make it the index; if it is no requirement, drop it"
    elif isinstance(cell, Real) and float(cell) > 0:
        fix = "if that column holds costs, give it as costs=; if every positive cell is a hit, pass matrix > 0"
    else:
        fix = "if such a cell is a miss, put 0 there, as fillna(0) does for missing ones"
    shown = repr(str(cell)) if isinstance(cell, str) else cell
    place = f"the cell of test {test!r} and requirement {requirement!r}"
    return InputError(f"{place} is {shown}, not a boolean or a count; {fix}")


def of_sets(sets: Mapping[Name, Iterable[Name]]) -> tuple[Sparse, list[Name]]:
    """Also gives the requirements, in an order that does not depend on that of a set, which varies by process."""
    columns: dict[Name, list[int]] = {}
    for position, row in enumerate(checked_rows(sets)):
        for requirement in row:
            columns.setdefault(requirement, []).append(position)
    requirements = sorted(columns, key=columns.__getitem__)
    rows: list[list[int]] = [[] for _ in sets]
    for position, requirement in enumerate(requirements):
        check_name(requirement, "the requirements")
        for test in columns[requirement]:
            rows[test].append(position)
    return Sparse(rows), requirements


def checked_rows(sets: Mapping[Name, Iterable[Name]]) -> list[set[Name] | frozenset[Name]]:
    rows, lengths = [], set()
    for test, hits in sets.items():
        is_labelled = isinstance(hits, Mapping) or is_instance(hits, "pandas", "Series")
        if is_labelled or isinstance(hits, str | bytes) or not isinstance(hits, Iterable):
            raise InputError(f"the test {test!r} has a {kind(hits)}, not a set of the requirements that it hits")
        members = hits if isinstance(hits, set | frozenset) else list(hits)
        lengths.add(len(members) if isinstance(members, list) else 0)
        try:
            rows.append(set(members) if isinstance(members, list) else members)
        except TypeError as error:
            raise InputError(f"the test {test!r} has a requirement that is no name: {error}") from None
    if len(lengths) == 1 and min(lengths) > 1 and all(row <= {0, 1} for row in rows):
        raise InputError("each test has a row of 0 and 1, which may be cells or names; pass a DataFrame, or sets")
    return rows
