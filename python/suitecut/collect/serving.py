"""The pytest hooks that make a run into a server of trials. `src/collect/pytest/server.rs` is its client.

The server forks a *session* before any of the project is imported. That collects the tests, with probes, with a
mutant or with neither, and then forks each *trial*. Nothing here decides what to run, or what a result means.
"""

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
from . import edits, processes
from .channel import Channel
from .code_cache import CodeCache
from .importer import Importer, Origin
from .instrumenting import Event
from .job import Job
from .recording import Recording
from .relocation import enter_copy
from .syntax import parse, read
from .trial import Trials

# Its `file`, `path` and `digest`, and its `position` among that file's requirements.
Mutant = dict[str, Any]


class Serving:
    def __init__(self, job: Job, importer: Importer, plugins: pytest.PytestPluginManager) -> None:
        self._job = job
        self._copy = enter_copy(job)
        self._working = os.getcwd()
        self._importer = importer
        self._plugins = plugins
        self._modules: dict[str, edits.Mutable] = {}
        self._cache = CodeCache(f"{self._copy.socket}.plain")
        self._events: list[Event] = []
        self._trials = Trials(job, self._events)
        # In a session.
        self._channel: Channel | None = None
        self._mutant: Mutant | None = None
        self._records = False
        importer.forget_earlier_imports()
        importer.code = self._first_code

    def _first_code(self, origin: Origin) -> types.CodeType | None:
        """A plugin has imported the source."""
        self._serve_sessions()
        return self._importer.code(origin)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self) -> Generator[None, None, None]:
        if not self._channel:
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
                own = Channel(self._copy.socket)
                if not (pid := processes.fork()):
                    channel.close()
                    return self._begin_session(own, request)
                own.close()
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
            self._modules[mutant["file"]] = edits.Mutable(path)
        return True

    def _begin_session(self, channel: Channel, request: dict[str, Any]) -> None:
        self._channel, self._mutant, self._records = channel, request["mutant"], request["records"]
        os.chdir(self._working)
        processes.limit_memory(self._job.memory_bytes)
        processes.allow(request["processor_seconds"])
        if self._records:
            self._plugins.register(Recording(self._job, self._importer, self._events.extend))
        else:
            self._cache.load(with_sites=False)
            self._importer.code = self._code
        if self._mutant:
            sys.addaudithook(self._watch_for_conftest)
            _silence()

    def _code(self, origin: Origin) -> types.CodeType | None:
        if self._mutant and self._mutant["file"] == origin.file:
            return origin.compile(self._modules[origin.file].tree(self._mutant["position"]))
        # Another hook may take no tree. The loader reports a true fault.
        with suppress(Exception):
            return self._cache.get(origin) or self._cache.put(origin, origin.compile(parse(origin.path)))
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
        processes.allow(0)
        _silence()
        holders: dict[str, list[Any]] = {}
        if not self._records and not self._mutant:
            self._cache.save(with_sites=False)
            sources = [origin for origin in self._importer.loaded.values() if origin.is_source]
            holders = edits.live_holders([os.path.realpath(origin.path) for origin in sources])
        self._trials.get_ready(session, channel)
        channel.send("ready")
        for request in channel:
            if self._check(channel, mutant := request["mutant"]):
                channel.send({"tried": self._trials.run(request, lambda: self._switch_on(mutant, holders))})

    def _switch_on(self, mutant: Mutant | None, holders: dict[str, list[Any]]) -> bool:
        """In a trial. False if only a session of its own can have this mutant."""
        if not mutant:
            return True
        self._mutant = mutant
        origin = self._importer.loaded.get(mutant["file"])
        if not origin:
            return True
        module, live = self._modules[origin.file], holders[os.path.realpath(origin.path)]
        return not origin.is_transformed and module.switch_on(mutant["position"], live)


def _silence() -> None:
    for stream in 1, 2:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
