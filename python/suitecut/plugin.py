"""What pytest loads in every run: the options, and nothing more until one is used."""

from __future__ import annotations

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("suitecut")
    group.addoption(
        "--suitecut-drop",
        metavar="FILE",
        help="Deselect exactly the tests that `suitecut reduce --dropped` wrote to FILE. All others run.",
    )
    group.addoption(
        "--suitecut-select",
        metavar="MATRIX",
        help="Run the tests that `suitecut select MATRIX` chooses for what has changed, and all new ones.",
    )


def pytest_configure(config: pytest.Config) -> None:
    path, matrix = config.getoption("suitecut_drop"), config.getoption("suitecut_select")
    if path is not None and matrix is not None:
        raise pytest.UsageError("give --suitecut-drop or --suitecut-select, not both")
    if path is not None or matrix is not None:
        from suitecut import dropping

        dropping.register(config, path, matrix)
