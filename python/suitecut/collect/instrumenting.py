"""Makes the instrumented code of a project's modules, and describes each module to the program."""

import gc
import os
import threading
import types
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import EXTENSION_SUFFIXES
from typing import Any

from ..digests import digest
from .catalog import Change
from .code_cache import CodeCache
from .foreign import Foreign, is_instrumented
from .importer import Importer, Origin
from .loading import mark_statements
from .outline import Unit, outline
from .pragmas import Pragmas
from .statements import instrument
from .stopwatch import Stopwatch
from .syntax import parse, read
from .watching import watch

Event = dict[str, Any]


@contextmanager
def _without_collections() -> Iterator[None]:
    """A syntax tree has many objects and no cycles."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Instrumenting:
    def __init__(self, importer: Importer, cache: CodeCache, stopwatch: Stopwatch, events: list[Event]) -> None:
        self._importer = importer
        self._cache = cache
        self._stopwatch = stopwatch
        self._events = events
        self._lock = threading.RLock()
        self._described: set[str] = set()
        # For each file of the source, the functions with probes, by name and first line.
        self._functions: dict[str, dict[tuple[str, int], int]] = {}
        importer.code = self._code
        Foreign(importer, lambda file: cache.get(importer.loaded[file])).install()

    def _code(self, origin: Origin) -> types.CodeType | None:
        with self._lock, self._stopwatch.aside(), _without_collections():
            if (code := self._cache.get(origin)) or origin.file in self._described:
                return code
            try:
                return self._cache.put(origin, self._instrumented(origin))
            # A tree may be too deep, and another hook may take none. The loader reports a true fault.
            except Exception:  # noqa: BLE001
                self._leave_alone(origin)
                return None

    def _instrumented(self, origin: Origin) -> types.CodeType:
        tree = parse(origin.path)
        units = outline(tree)
        if origin.is_source:
            tree, catalog = instrument(tree, origin.file, units)
        else:
            catalog = watch(units, origin.file)
        mark_statements(tree)
        code = origin.compile(tree)
        self._describe(origin, units, catalog.changes)
        if origin.is_source:
            entered = (change.unit for change in catalog.changes if change.text.startswith("enter "))
            places = (((units[at].name.rpartition(".")[2], units[at].first_line), at) for at in entered)
            self._functions[origin.file] = dict(places)
        return code

    def _describe(self, origin: Origin, units: list[Unit], changes: list[Change]) -> None:
        source = read(origin.path)
        pragmas = Pragmas(source if origin.is_source and changes else b"")

        def pragma(change: Change) -> str | None:
            if change.edit and change.line in pragmas.no_mutate:
                return "no-mutate"
            return "no-cover" if change.line in pragmas.no_cover else None

        module = {
            "file": origin.file,
            "path": os.path.realpath(origin.path),
            "is_source": origin.is_source,
            "digest": digest(source),
            "units": [(unit.as_json(), unit.first_line, unit.node.end_lineno) for unit in units],
            "sites": [(it.unit, it.line, it.column + 1, it.operator, it.text, pragma(it)) for it in changes],
        }
        self._described.add(origin.file)
        self._events.append({"module": module})

    def _leave_alone(self, origin: Origin) -> None:
        if origin.file in self._described:
            return
        units = []
        with suppress(OSError, SyntaxError, ValueError, RecursionError, MemoryError):
            units = outline(parse(origin.path))
            self._describe(origin, units, [])
        self._described.add(origin.file)
        if origin.is_source:
            names = sorted({name for unit in units for name in unit.defines})
            self._events.append({"unmeasured": {"file": origin.file, "units": [], "names": names}})

    def describe_the_rest(self) -> None:
        """What ran without probes, and what was never imported: its mutants are alive, and belong in a score."""
        modules = dict(self._importer.source_modules())
        self._events += self._stripped_functions(list(modules.values()))
        for name, names in modules.items():
            path = str(names.get("__file__"))
            if path.endswith(tuple(EXTENSION_SUFFIXES)):
                public = [each for each in names if not each.startswith("__")]
                self._events.append({"unmeasured": {"file": name, "units": [], "names": public}})
            elif (origin := self._importer.origin(name, path)) and path.endswith(".py"):
                self._leave_alone(origin)
        for origin in self._importer.source_files():
            if origin.file not in self._described:
                self._code(origin)

    def _stripped_functions(self, modules: list[dict[str, Any]]) -> Iterator[Event]:
        """A decorator may have compiled a function again, or handed it to a compiler."""
        current = set(map(id, modules))
        files = {origin.path: file for file, origin in self._importer.loaded.items() if file in self._functions}
        stripped: dict[str, set[int]] = {}
        for each in gc.get_objects():
            if type(each) is types.FunctionType and id(each.__globals__) in current:
                code = each.__code__
                file = files.get(code.co_filename, "")
                unit = self._functions.get(file, {}).get((code.co_name, code.co_firstlineno))
                if unit is not None and not is_instrumented(code):
                    stripped.setdefault(file, set()).add(unit)
        for file, units in stripped.items():
            yield {"unmeasured": {"file": file, "units": sorted(units), "names": []}}
