"""Reads what `suitecut select` notes beside a list, and leaves the idle test files uncollected."""

from __future__ import annotations

import json
import os
import zlib
from pathlib import Path

import pytest

from suitecut import digests, node_id


def review(drop_file: Path, names: list[str], config: pytest.Config) -> tuple[list[str], list[str], list[str]]:
    """The names that may still be dropped, the files that need not be collected, and the modules that have changed."""
    try:
        note = json.loads(Path(f"{drop_file}.state.json").read_bytes())
        if note["list"] != zlib.crc32("".join(sorted(names)).encode()):
            return names, [], []
        paths = {
            os.path.relpath(config.rootpath / note["root"] / path, config.rootpath): it
            for path, it in note["digests"].items()
        }
        idle = list(note["idle_files"])
    # A list of `reduce` has no such file.
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return names, [], []
    changed = [
        Path(path).as_posix() for path, it in paths.items() if digests.of_path(str(config.rootpath / path)) != it
    ]
    modules, files = {path for path in changed if path.endswith(".py")}, set(map(node_id.file, names))
    names = [name for name in names if node_id.file(name) not in modules] if modules <= files else []
    return names, [] if changed or any("::" in argument for argument in config.args) else idle, sorted(modules)


class Skipping:
    def __init__(self, files: list[str], names: list[str]) -> None:
        self._files = set(files)
        self._names = names
        self.skipped: set[str] = set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        # Another kind of collector, such as that of doctests, may find tests that were not measured.
        if type(collector) is not pytest.Module or collector.nodeid not in self._files:
            return None
        self.skipped.add(collector.nodeid)
        return pytest.CollectReport(collector.nodeid, "passed", None, [])

    def tests(self) -> list[str]:
        return [name for name in self._names if node_id.file(name) in self.skipped]
