"""What pytest loads in every run: the option, and nothing more until it is used."""

from __future__ import annotations

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("suitecut").addoption(
        "--suitecut-drop",
        metavar="FILE",
        help="Deselect exactly the tests that `suitecut reduce --dropped` wrote to FILE. All others run.",
    )


def pytest_configure(config: pytest.Config) -> None:
    path = config.getoption("suitecut_drop")
    if path is not None:
        from suitecut import dropping

        dropping.register(config, path)
