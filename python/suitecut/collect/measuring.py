"""Instruments the source as it is imported, and sorts what is hit by whom it is to be charged to."""

import atexit
import functools
import hashlib
import os
import sys
import threading
import types
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from . import edits, probes, sites
from .importer import Importer
from .sites import Hits
from .statements import instrument

_STARTS_A_PROCESS = frozenset(
    {"subprocess.Popen", "os.system", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.exec"}
)


class Measuring:
    def __init__(self, sources: list[str]) -> None:
        self.events: list[dict[str, Any]] = []
        self.at_import = Hits()
        # What imports hit since the last test began. `None` until collection is over.
        self.late_import: Hits | None = None
        self.importer = Importer(sources)
        self.importer.code = self._code
        self.importer.executing = self._importing
        self._codes: dict[str, types.CodeType] = {}
        self._charged: list[Hits] = [self.at_import]
        self._lock = threading.RLock()
        atexit.register(self._outlive_builtins, probes.publish())
        self._watch_for_processes()

    @contextmanager
    def charging(self, hits: Hits) -> Iterator[None]:
        """What is hit meanwhile goes to `hits` alone."""
        self.settle()
        self._charged.append(hits)
        try:
            yield
        finally:
            self.settle()
            # Another thread's import may have begun since.
            del self._charged[-1 - self._charged[::-1].index(hits)]

    @contextmanager
    def _importing(self) -> Iterator[None]:
        hits = Hits()
        try:
            with self.charging(hits):
                yield
        finally:
            self._charged[-1].add(hits)
            if self.late_import:
                self.late_import.add(hits)

    def settle(self) -> None:
        self._charged[-1].add(sites.take())

    def _code(self, file: str, path: str) -> types.CodeType:
        with self._lock:
            if path not in self._codes:
                self._codes[path] = self._instrumented(file, path)
            return self._codes[path]

    def _instrumented(self, file: str, path: str) -> types.CodeType:
        try:
            tree, catalog = instrument(edits.parse(path), file)
            code, labels = edits.compiled(tree, path), list(catalog.changes)
        except RecursionError:
            self.events.append({"unmeasured": file})
            return compile(Path(path).read_bytes(), path, "exec", dont_inherit=True)
        self.events.append({"module": {"file": file, "path": os.path.realpath(path), "labels": labels}})
        return code

    def add_unimported(self) -> None:
        """Their mutants are alive, and belong in a score."""
        self.events += [{"unmeasured": name} for name in self.importer.bypassed()]
        known = set(map(os.path.realpath, self._codes))
        for file, path in self.importer.all_files():
            try:
                if os.path.realpath(path) not in known:
                    self._code(file, path)
            except (OSError, SyntaxError, ValueError):
                self.events.append({"unmeasured": file})

    def fingerprint(self, root: Path, others: set[str]) -> str:
        """Of the source, of `others`, and of every module under `root` that is not an installed package's."""
        files = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
        own = {file for file in files if isinstance(file, str) and file.startswith(str(root))}
        digest = hashlib.sha256()
        for path in sorted({*self._codes, *others, *(file for file in own if "site-packages" not in file)}):
            if os.path.isfile(path) and not path.startswith(os.path.dirname(os.path.dirname(__file__))):
                digest.update(Path(path).read_bytes())
        return digest.hexdigest()

    def _watch_for_processes(self) -> None:
        charged = self._charged

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in _STARTS_A_PROCESS:
                charged[-1].has_subprocess = True

        def noting(method: Callable[..., Any]) -> Callable[..., Any]:
            @functools.wraps(method)
            def noted(*arguments: Any, **keywords: Any) -> Any:
                charged[-1].has_subprocess = True
                return method(*arguments, **keywords)

            return noted

        sys.addaudithook(audit)
        # Only the `fork` method raises an audit event, and a pool that is already there raises none.
        for owner, name in (BaseProcess, "start"), (Connection, "send"), (Connection, "send_bytes"):
            setattr(owner, name, noting(getattr(owner, name)))

    def _outlive_builtins(self, names: dict[str, Any]) -> None:
        """Python resets the built-in names before the last finalisers run."""
        for name in self.importer.imported:
            getattr(sys.modules.get(name), "__dict__", {}).update(names)
