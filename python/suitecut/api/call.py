"""One run of the program, on files in a scratch folder.

The files hold only names that are made here, so no name of the caller's can be misread. Results and messages
get the caller's names back.
"""

import inspect
import json
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from suitecut.api.errors import Error, InputError, Notice
from suitecut.api.hits import Dense, is_instance
from suitecut.api.labels import Name, check_name, listed
from suitecut.api.matrix import Matrix
from suitecut.program import find_program

BAD_INPUT = 2
INTERRUPTED = 130

Result = TypeVar("Result")


class Call:
    def __init__(self, folder: Path, matrices: list[Matrix]) -> None:
        self.folder = folder
        self.matrices = matrices
        # Equal names are one test in every matrix, which is how a suite is evaluated on another.
        self.numbers: dict[Name, int] = {}
        self.titles: dict[str, str] = {}
        is_dense = all(isinstance(matrix._hits, Dense) for matrix in matrices)
        self.layout = "matrix" if is_dense else "pairs"

    def alias(self, test: Name) -> str:
        return f"t{self.numbers.setdefault(test, len(self.numbers))}"

    def tests_by_alias(self, matrix: Matrix) -> dict[str, Name]:
        return {self.alias(test): test for test in matrix.tests}

    def requirements(self, aliases: Iterable[str]) -> list[Name]:
        places = sorted(tuple(map(int, alias[1:].split("_"))) for alias in aliases)
        return [self.matrices[matrix].requirements[position] for matrix, position in places]

    def matrix_file(self, number: int, title: str) -> str:
        """`title` stands for the file in messages."""
        matrix, path = self.matrices[number], self.folder / f"{number}.csv"
        tests = [self.alias(test).encode() for test in matrix.tests]
        labels = [b"m%d_%d" % (number, position) for position in range(len(matrix.requirements))]
        with path.open("wb") as file:
            (write_matrix if self.layout == "matrix" else write_pairs)(file, matrix, tests, labels)
        self.titles[str(path)] = title
        return str(path)

    def list_file(self, argument: str, tests: Iterable[Name] | None, *, must_exist: bool = True) -> str | None:
        if tests is None:
            return None
        tests, known = listed(tests, argument), set(self.matrices[0].tests)
        for test in tests:
            check_name(test, argument)
            # True equals 1, so a mask would pass for the first two rows of an array.
            if is_boolean(test) and not any(map(is_boolean, known)):
                raise InputError(
                    f"{argument} takes names, not a mask; pass frame.index[mask] or numpy.flatnonzero(mask)"
                )
            if must_exist and test not in known:
                raise InputError(f"{argument} has {test!r}, which is no test of the matrix")
        path = self.folder / f"{argument}.txt"
        path.write_text("".join(f"{self.alias(test)}\n" for test in tests), encoding="ascii")
        self.titles[str(path)] = argument
        return str(path)

    def run(self, command: str, files: list[str], **options: object) -> tuple[dict[str, Any], list[Notice]]:
        """Each option is the flag of its name. A list repeats it, and `None` or `False` leaves it out."""
        if (program := find_program()) is None:
            raise Error("the program suitecut is not on PATH; pytest-suitecut lacks it, so install suitecut")
        words = [program, command, *files, f"--from={self.layout}", "--to=json", "--quiet", *flags(options)]
        try:
            done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        except OSError as error:
            raise Error(f"cannot run {program}: {error}") from error
        if done.returncode == INTERRUPTED:
            raise KeyboardInterrupt
        if done.returncode:
            text = done.stderr.decode(errors="replace").rpartition("error: ")[2]
            if done.returncode == BAD_INPUT:
                # The usage of the command follows an empty line.
                raise InputError(self.reworded(text.partition("\n\n")[0].strip(), options))
            raise Error(f"{program} ended with status {done.returncode}: {text.strip()}")
        result = json.loads(done.stdout)
        notices = [
            Notice(warning["code"], self.reworded(warning["message"], options)) for warning in result["warnings"]
        ]
        for notice in notices:
            warnings.warn(notice, stacklevel=3)
        return result, notices

    def reworded(self, message: str, options: Iterable[str]) -> str:
        """With the caller's names for files, flags, tests and requirements. One pass, so that those stay as given."""
        tests = list(self.numbers)

        def original_name(found: re.Match[str]) -> str:
            if found["test"] and int(found["test"]) < len(tests):
                return repr(tests[int(found["test"])])
            if found["requirement"]:
                return repr(self.requirements([found["requirement"]])[0])
            if found["flag"] and (option := found["flag"].replace("-", "_")) in options:
                return f"{option}="
            return self.titles.get(found[0], found[0])

        names = [r'"t(?P<test>\d+)"', r'"(?P<requirement>m\d+_\d+)"', r"--(?P<flag>[a-z-]+)"]
        return re.sub("|".join([*map(re.escape, self.titles), *names]), original_name, message)


@contextmanager
def calling(matrices: list[Matrix]) -> Iterator[Call]:
    with tempfile.TemporaryDirectory(prefix="suitecut") as folder:
        yield Call(Path(folder), matrices)


def is_boolean(value: object) -> bool:
    return isinstance(value, bool) or is_instance(value, "numpy", "bool_")


def flags(options: dict[str, object]) -> Iterator[str]:
    for name, given in options.items():
        flag = "--" + name.replace("_", "-")
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                yield flag if value is True else f"{flag}={value}"


def write_matrix(file: BinaryIO, matrix: Matrix, tests: list[bytes], labels: list[bytes]) -> None:
    assert isinstance(matrix._hits, Dense)
    # Under this corner, the reader takes every row for a test and every column but `cost` for a requirement.
    file.write(b"test (as named)%s,%s\n" % (b",cost" if matrix._costs else b"", b",".join(labels)))
    cells = sys.modules["numpy"].full(2 * len(labels), ord(","), dtype="uint8")
    for test, cost, row in zip(tests, cost_cells(matrix), matrix._hits.cells, strict=True):
        cells[1::2] = row
        cells[1::2] += ord("0")
        file.write(test + cost + cells.tobytes() + b"\n")


def write_pairs(file: BinaryIO, matrix: Matrix, tests: list[bytes], labels: list[bytes]) -> None:
    file.write(b"test,requirement%s\n" % (b",cost" if matrix._costs else b""))
    end = b",\n" if matrix._costs else b"\n"
    # Each name first stands alone, so that all are there, and in the order of the matrix layout.
    file.writelines(b"%s,%s\n" % pair for pair in zip(tests, cost_cells(matrix), strict=True))
    file.writelines(b"," + label + end for label in labels)
    for position, test in enumerate(tests):
        if row := matrix._hits.row(position):
            file.write(test + b"," + (end + test + b",").join(map(labels.__getitem__, row)) + end)


def cost_cells(matrix: Matrix) -> list[bytes]:
    return [f",{cost}".encode() for cost in matrix._costs] if matrix._costs else [b""] * len(matrix.tests)


def typed(result: type[Result], stored: dict[str, Any], **converted: object) -> Result:
    """A dataclass with the JSON's fields of the same names. One that the JSON leaves out is `None`."""
    names = inspect.signature(result).parameters
    return result(**{name: converted.get(name, stored.get(name)) for name in names})
