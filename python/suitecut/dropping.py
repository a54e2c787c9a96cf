"""Deselects the listed tests, in one process or across pytest-xdist's workers."""

from __future__ import annotations

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import pytest

from suitecut import drop_file, node_id, summary
from suitecut.census import Census

# Our entry in what pytest-xdist sends to a worker, and back.
XDIST_KEY = "suitecut_drop"


def register(config: pytest.Config, path: str) -> None:
    # Only the controller reads: the file may be a pipe, and a worker on another machine.
    if hasattr(config, "workerinput"):
        names = config.workerinput[XDIST_KEY]
    else:
        try:
            names = drop_file.read(config.invocation_params.dir / path)
        except drop_file.DropFileError as error:
            raise pytest.UsageError(f"--suitecut-drop={path}: {error}") from None
    census = Census(config)
    config.pluginmanager.register(census)
    config.pluginmanager.register(Dropping(config, path, names, census))


class Dropping:
    def __init__(self, config: pytest.Config, path: str, names: list[str], census: Census) -> None:
        self._config = config
        self._path = path
        self._listed = dict.fromkeys(map(node_id.plain, names))
        self._census = census
        self._deselected: list[str] = []
        self._tally: summary.Tally | None = None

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
        stale, elsewhere = self._census.missing(self._listed)
        self._tally = summary.Tally(
            dropped=len(dropped), deselected=self._deselected, stale=stale, elsewhere=len(elsewhere)
        )
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput[XDIST_KEY] = self._tally

    def pytest_deselected(self, items: Sequence[pytest.Item]) -> None:
        self._deselected.extend(item.nodeid for item in items)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[XDIST_KEY] = list(self._listed)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        # Every worker collects the same tests. One that crashed has sent nothing.
        self._tally = self._tally or getattr(node, "workeroutput", {}).get(XDIST_KEY)
        reporter = self._config.pluginmanager.get_plugin("terminalreporter")
        # pytest-xdist does not pass deselections on to pytest's last line.
        if reporter and self._tally and self._tally["deselected"]:
            stand_ins = [SimpleNamespace(nodeid=name) for name in self._tally["deselected"]]
            reporter.stats.setdefault("deselected", stand_ins)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._tally:
            terminalreporter.write_line(summary.counts(self._tally, self._path))
            for line in summary.warnings(self._tally, len(self._listed), self._config):
                terminalreporter.write_line(line, yellow=True)
