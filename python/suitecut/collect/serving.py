"""The pytest hooks that make a run into a server of trials. `src/collect/pytest/server.rs` is its client.

The server forks a *session* before any of the project is imported. That collects the tests, with probes, with a
mutant or with neither, and then forks each *trial*. Nothing here decides what to run, or what a result means.
"""

import ast
import gc
import os
import sys
import types
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import pytest

from ..digests import digest
from . import economy, edits, preloading, processes, timer
from .channel import Channel
from .code_cache import CodeCache
from .importer import Importer, Origin
from .instrumenting import Event
from .job import Job
from .marks import UNKNOWN, Marks
from .recording import Recording
from .relocation import Copy
from .syntax import parse, read
from .trial import Trials

# Its `file`, `path` and `digest`, and its `positions` among that file's requirements.
Mutant = dict[str, Any]


class Serving:
    def __init__(self, job: Job, copy: Copy, importer: Importer, plugins: pytest.PytestPluginManager) -> None:
        self._job = job
        self._copy = copy
        self._working = os.getcwd()
        self._importer = importer
        self._plugins = plugins
        self._modules: dict[str, edits.Mutable] = {}
        self._cache = CodeCache(f"{self._copy.socket}.plain")
        self._marks = Marks.of(job.lean, self._copy.moved) if job.lean else None
        self._events: list[Event] = []
        self._trials = Trials(job, self._events)
        # In a session.
        self._channel: Channel | None = None
        self._mutant: Mutant | None = None
        self._records = False
        self._watched: CodeCache | None = None
        importer.forget_earlier_imports()
        importer.code = self._first_code

    def _first_code(self, origin: Origin) -> types.CodeType | None:
        """A plugin has imported the source."""
        self._serve_sessions()
        return self._importer.code(origin)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Generator[None, None, None]:
        if not self._channel:
            self._importer.root = os.path.realpath(early_config.rootpath)
            if self._job.lean:
                preloading.before_project(self._job.lean["libraries"]["early"], self._importer)
                economy.scan_libraries_once()
            self._serve_sessions()
        return (yield)

    def _serve_sessions(self) -> None:
        """Returns only in a session."""
        processes.adopt_orphans()
        channel, sessions = Channel(self._copy.socket), set[int]()
        # A collection would copy every page of the parent's.
        gc.freeze()
        for request in channel:
            if "end" in request:
                sessions.discard(request["end"])
                channel.send({"ended": {"is_out_of_time": processes.end(request["end"])}})
                processes.end_children(but=sessions)
            elif self._check(channel, request["mutant"]):
                session_channel = Channel(self._copy.socket)
                if not (pid := processes.fork()):
                    channel.close()
                    return self._begin_session(session_channel, request)
                session_channel.close()
                sessions.add(pid)
                channel.send({"forked": pid})
        for pid in sessions:
            processes.end(pid)
        processes.end_children()
        # pytest would go on to write its reports, of a run that never was.
        os._exit(0)

    def _check(self, channel: Channel, mutant: Mutant | None) -> bool:
        """Also reads the mutant's module, once for all children."""
        if mutant and mutant["file"] not in self._modules:
            path = self._copy.moved(mutant["path"])
            if digest(read(path)) != mutant["digest"]:
                channel.send({"fault": f"{mutant['path']} has changed since it was measured"})
                return False
            self._modules[mutant["file"]] = module = edits.Mutable(path)
            self._marked(module.plain, mutant["file"])
        return True

    def _marked(self, tree: ast.Module, file: str) -> ast.Module:
        if self._marks:
            self._marks.insert(tree, file)
        return tree

    def _begin_session(self, channel: Channel, request: dict[str, Any]) -> None:
        self._channel, self._mutant, self._records = channel, request["mutant"], request["records"]
        os.chdir(self._working)
        processes.limit_memory(self._job.memory_bytes)
        timer.allow(request["processor_seconds"])
        if self._records:
            self._marks = None
            self._plugins.register(Recording(self._job, self._importer, self._events.extend))
        else:
            self._cache.load(with_sites=False)
            self._importer.code = self._code
        if self._marks:
            self._marks.begin(self._importer)
            self._watched = self._marks.watched_code(self._job.folder, self._importer)
        if self._mutant:
            sys.addaudithook(self._watch_for_conftest)
            _silence()

    def _code(self, origin: Origin) -> types.CodeType | None:
        if self._marks:
            self._marks.note_load(origin.file)
        if self._mutant and self._mutant["file"] == origin.file:
            return origin.compile(self._modules[origin.file].tree(self._mutant["positions"]))
        if self._watched and not origin.is_source and (code := self._watched.get(origin)):
            return code
        # Another hook may take no tree. The loader reports a true fault.
        with suppress(Exception):
            code = self._cache.get(origin)
            return code or self._cache.put(origin, origin.compile(self._marked(parse(origin.path), origin.file)))
        return None

    def _watch_for_conftest(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec" and (file := getattr(arguments[0], "co_filename", "")).endswith("conftest.py"):
            self._loading(Path(file).parent)

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if self._mutant and isinstance(collector, pytest.File):
            self._loading(collector.path)

    def _loading(self, path: Path) -> None:
        """If the session ends now, this tells the program whose import it was."""
        if self._channel and not self._trials.is_ready:
            self._channel.send({"loading": os.path.relpath(path, self._importer.root)})

    # Registering the trials as a plugin in each child would cost it about as much as a test.
    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._trials.uncollected.append(report.nodeid)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._trials.reports.append(report)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> NoReturn:
        assert self._channel, "only a session collects"
        try:
            self._serve_trials(self._channel, session)
        finally:
            os._exit(0)

    def _serve_trials(self, channel: Channel, session: pytest.Session) -> None:
        timer.allow(0)
        _silence()
        holders: dict[str, list[Any]] = {}
        if self._job.lean:
            economy.spare_explanations(session)
        if not self._records and not self._mutant:
            holders = self._prepare_to_switch()
        self._trials.get_ready(session, channel, self._marks.take if self._marks else lambda: [UNKNOWN])
        channel.send("ready")
        for request in channel:
            if self._check(channel, mutant := request["mutant"]):
                channel.send({"tried": self._trials.run(request, lambda: self._swaps(mutant, holders))})

    def _prepare_to_switch(self) -> dict[str, list[Any]]:
        """Returns the live functions of each file that collecting has loaded, by its real path."""
        self._cache.save(with_sites=False)
        sources = [origin for origin in self._importer.loaded.values() if origin.is_source]
        holders = edits.live_holders([os.path.realpath(origin.path) for origin in sources])
        if self._job.lean:
            preloading.after_collection(self._job.lean["libraries"]["late"])
            economy.scan_libraries_once()
        if self._marks:
            # With no mutant, what loading runs is known.
            self._marks.take()
        return holders

    def _swaps(self, mutant: Mutant | None, holders: dict[str, list[Any]]) -> list[edits.Swap] | None:
        """In a trial. `None` if only a session of its own can have this mutant."""
        if not mutant:
            return []
        self._mutant = mutant
        origin = self._importer.loaded.get(mutant["file"])
        if not origin:
            return []
        live = holders.get(os.path.realpath(origin.path))
        is_fixed = live is None or origin.is_transformed
        return None if is_fixed else self._modules[origin.file].swaps(mutant["positions"], live or [])


def _silence() -> None:
    for stream in 1, 2:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
