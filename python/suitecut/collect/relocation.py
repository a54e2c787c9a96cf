"""Moves pytest into a private copy of the project, so that no mutant can harm the user's checkout."""

import importlib.util
import os
import subprocess
import sys
import types
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from typing import NoReturn

from . import guard, processes
from .importer import is_within
from .job import VARIABLE, Job

# The position of a server's copy in the job.
_VARIABLE = "SUITECUT_COPY"


@dataclass
class Copy:
    socket: str
    # Each folder that was copied, with its copy. An inner one comes first.
    moves: list[list[str]]
    # What the copy has only as a link to the original, such as a virtual environment.
    links: list[str]
    temporary: str

    def moved(self, path: str) -> str:
        real = os.path.realpath(path)
        for original, copy in self.moves:
            if is_within(real, original):
                new = copy + real.removeprefix(original)
                return path if self._is_linked(new) else new
        return path

    def _is_linked(self, path: str) -> bool:
        return any(is_within(path, link) for link in self.links)

    def moved_word(self, word: str) -> str:
        """An argument of the command, such as `/project/a.py::test` or `--rootdir=/project`."""
        flag, equals, value = word.partition("=") if word.startswith("-") else ("", "", word)
        path, colons, rest = value.partition("::")
        if (os.path.isabs(path) or path.startswith(os.pardir)) and os.path.lexists(os.path.dirname(path) or path):
            path = self.moved(os.path.abspath(path))
        return flag + equals + path + colons + rest

    def moved_list(self, paths: str) -> str:
        return os.pathsep.join(map(self.moved_word, paths.split(os.pathsep)))


def enter_copy(job: Job) -> Copy:
    """The command runs only once, and in the checkout, since it may be a tool that installs the project.

    So the pytest that it starts only starts one more in each copy, and never returns from here.
    """
    if _VARIABLE not in os.environ:
        _start_servers([Copy(**each) for each in job.copies])
    copy = Copy(**job.copies[int(os.environ.pop(_VARIABLE))])
    moved = [copy.moved(entry) if os.path.isabs(entry) else entry for entry in sys.path]
    # A Python that a test starts has to find the copy too, where an editable install leads to the original.
    for_children = [new for old, new in zip(sys.path, moved, strict=True) if new != old]
    sys.path[:] = moved
    sys.meta_path.insert(0, _Redirecting(copy))
    for_children += (folder for source in job.sources for folder in _homes(source, copy))
    if job.environment.get("PYTHONPATH"):
        for_children.insert(0, os.environ["PYTHONPATH"].partition(os.pathsep)[2])
    job.environment["PYTHONPATH"] = os.pathsep.join(dict.fromkeys(for_children)) or None
    guard.protect([original for original, _ in copy.moves], copy.links, job.folder)
    return copy


def _homes(source: str, copy: Copy) -> list[str]:
    """The folders of the copy in which the source's outermost package lies."""
    try:
        spec = importlib.util.find_spec(source.partition(".")[0])
    # It is loaded already, and has no spec.
    except ValueError:
        return []
    places = [*(spec.submodule_search_locations or [spec.origin or ""])] if spec else []
    places = [copy.moved(place) for place in places if os.path.exists(place)]
    return [os.path.dirname(place) for place in places if any(is_within(place, new) for _, new in copy.moves)]


def _start_servers(copies: list[Copy]) -> NoReturn:
    processes.adopt_orphans()
    servers = []
    for position, copy in enumerate(copies):
        working = copy.moved(os.getcwd())
        paths = {name: value for name, value in os.environ.items() if os.path.isabs(value) and name != VARIABLE}
        variables = {name: copy.moved_list(value) for name, value in paths.items()}
        variables |= {_VARIABLE: str(position), "PWD": working, "TMPDIR": copy.temporary}
        command = [sys.executable, *map(copy.moved_word, sys.orig_argv[1:])]
        servers.append(subprocess.Popen(command, cwd=working, env=os.environ | variables))
    # One that ends early has failed, and the program learns of that from the end of this process.
    while os.wait()[0] not in [server.pid for server in servers]:
        pass
    processes.end_children()
    os._exit(0)


class _Redirecting:
    """An editable install finds the project by a hook of its own, and not by `sys.path`."""

    def __init__(self, copy: Copy) -> None:
        self._copy = copy

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: types.ModuleType | None = None
    ) -> ModuleSpec | None:
        others = (each for each in sys.meta_path if each is not self and hasattr(each, "find_spec"))
        spec = next(filter(None, (each.find_spec(name, path, target) for each in others)), None)
        if not spec or not spec.origin or not spec.has_location or self._copy.moved(spec.origin) == spec.origin:
            return spec
        folders = spec.submodule_search_locations
        moved = None if folders is None else [self._copy.moved(folder) for folder in folders]
        return importlib.util.spec_from_file_location(
            name, self._copy.moved(spec.origin), submodule_search_locations=moved
        )
