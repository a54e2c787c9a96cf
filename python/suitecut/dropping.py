"""Deselects the listed tests, in one process or across pytest-xdist's workers."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypedDict

import pytest

from suitecut import drop_file, node_id, selecting, skipping, summary
from suitecut.census import Census

# Our entry in what pytest-xdist sends to a worker, and back.
XDIST_KEY = "suitecut_drop"


class Choice(TypedDict):
    """Plain data, since pytest-xdist sends it."""

    dropped: list[str]
    idle_files: list[str]


def register(config: pytest.Config, path: str | None, matrix: str | None) -> None:
    said: list[str] = []
    # Only the controller reads: the file may be a pipe, and a worker on another machine.
    if hasattr(config, "workerinput"):
        choice = config.workerinput[XDIST_KEY]
    else:
        working = config.invocation_params.dir
        try:
            if matrix is None:
                choice = _read(working / str(path), config, said)
            else:
                with tempfile.TemporaryDirectory() as folder:
                    said = selecting.write_drop_file(working / matrix, working, file := Path(folder, "drop.txt"))
                    choice = _read(file, config, said)
        except drop_file.DropFileError as error:
            option = f"drop={path}" if matrix is None else f"select={matrix}"
            raise pytest.UsageError(f"--suitecut-{option}: {error}") from None
    origin = f"listed in {path}" if matrix is None else f"by {matrix}"
    config.pluginmanager.register(Dropping(config, choice, origin, said))


def _read(file: Path, config: pytest.Config, said: list[str]) -> Choice:
    names, idle_files, changed = skipping.review(
        file, list(dict.fromkeys(map(node_id.plain, drop_file.read(file)))), config
    )
    said += (
        f"{module!r} has changed since the list was selected, so more tests run; select again" for module in changed[:1]
    )
    return Choice(dropped=names, idle_files=idle_files)


class Dropping:
    def __init__(self, config: pytest.Config, choice: Choice, origin: str, said: list[str]) -> None:
        self._config = config
        self._choice = choice
        self._origin = origin
        self._said = said
        self._listed = dict.fromkeys(choice["dropped"])
        self._census = Census(config)
        self._skipping = skipping.Skipping(choice["idle_files"], choice["dropped"])
        self._deselected: list[str] = []
        self._tally: summary.Tally | None = None
        config.pluginmanager.register(self._census)
        config.pluginmanager.register(self._skipping)

    # Late, since the list has the ids that tests had when they ran, after any hook renamed them.
    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        kept: list[pytest.Item] = []
        dropped: list[pytest.Item] = []
        for item in items:
            (dropped if node_id.plain(item.nodeid) in self._listed else kept).append(item)
        if dropped:
            self._config.hook.pytest_deselected(items=dropped)
            items[:] = kept
        uncollected = set(self._skipping.tests())
        stale, elsewhere = self._census.missing(name for name in self._listed if name not in uncollected)
        self._tally = summary.Tally(
            dropped=len(dropped) + len(uncollected),
            uncollected_files=len(self._skipping.skipped),
            deselected=self._deselected,
            stale=stale,
            elsewhere=len(elsewhere),
        )
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput[XDIST_KEY] = self._tally

    def pytest_deselected(self, items: Sequence[pytest.Item]) -> None:
        self._deselected.extend(item.nodeid for item in items)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[XDIST_KEY] = self._choice

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        # Every worker collects the same tests. One that crashed has sent nothing.
        self._tally = self._tally or getattr(node, "workeroutput", {}).get(XDIST_KEY)
        reporter = self._config.pluginmanager.get_plugin("terminalreporter")
        # pytest-xdist does not pass deselections on to pytest's last line.
        if reporter and self._tally and self._tally["deselected"]:
            stand_ins = [SimpleNamespace(nodeid=name) for name in self._tally["deselected"]]
            reporter.stats.setdefault("deselected", stand_ins)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        # That nothing is left to run is an answer, and no mistake.
        if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and self._tally and self._tally["dropped"]:
            session.exitstatus = pytest.ExitCode.OK

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for line in self._said:
            terminalreporter.write_line(f"suitecut: {line}")
        if self._tally:
            terminalreporter.write_line(summary.counts(self._tally, self._origin))
            for line in summary.warnings(self._tally, len(self._listed), self._config):
                terminalreporter.write_line(line, yellow=True)
