"""What `suitecut collect` has pytest load, before any conftest or other plugin."""

import sys
from pathlib import Path

import pytest

from . import importer
from .job import Job

_job = Job.from_environment()


def pytest_addoption(pluginmanager: pytest.PytestPluginManager) -> None:
    if _job is None:
        return
    sys.dont_write_bytecode = True
    if _job.mode in ("record", "isolate"):
        from .recording import Recording

        pluginmanager.register(Recording(_job))
    if _job.mode != "record":
        from .forking import Forking

        pluginmanager.register(Forking(_job))


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    if _job:
        importer.test_files[:] = early_config.getini("python_files")


@pytest.hookimpl(trylast=True)
def pytest_configure(config: pytest.Config) -> None:
    if _job and hasattr(config, "cache"):
        config.cache._cachedir = Path(_job.folder, "cache")


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    # pytest-xdist's controller may yet have to replace a worker.
    if _job and not session.config.pluginmanager.has_plugin("dsession"):
        _job.restore_environment()
