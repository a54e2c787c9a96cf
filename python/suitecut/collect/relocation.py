"""Moves pytest into a private copy of the project, so that no mutant can harm the user's checkout."""

import importlib.util
import os
import subprocess
import sys
import types
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from typing import Any, NoReturn

from . import processes
from .importer import is_within
from .job import Job

# The position of a server's copy in the job.
_VARIABLE = "SUITECUT_COPY"
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Each with how many of its first arguments are paths.
_CHANGES = {
    **dict.fromkeys(["os.remove", "os.rmdir", "os.mkdir", "os.truncate", "os.chmod", "shutil.rmtree"], 1),
    "os.rename": 2,
}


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
    sys.path[:] = [copy.moved(entry) if os.path.isabs(entry) else entry for entry in sys.path]
    sys.meta_path.insert(0, _Redirecting(copy, job.sources))
    if job.environment.get("PYTHONPATH"):
        job.environment["PYTHONPATH"] = os.environ["PYTHONPATH"].partition(os.pathsep)[2]
    _guard(copy.links)
    return copy


def _start_servers(copies: list[Copy]) -> NoReturn:
    processes.adopt_orphans()
    servers = []
    for position, copy in enumerate(copies):
        working = copy.moved(os.getcwd())
        path = copy.moved_list(os.environ["PYTHONPATH"])
        variables = {_VARIABLE: str(position), "PWD": working, "TMPDIR": copy.temporary, "PYTHONPATH": path}
        command = [sys.executable, *map(copy.moved_word, sys.orig_argv[1:])]
        servers.append(subprocess.Popen(command, cwd=working, env=os.environ | variables))
    # One that ends early has failed, and the program learns of that from the end of this process.
    while os.wait()[0] not in [server.pid for server in servers]:
        pass
    processes.end_children()
    os._exit(0)


class _Redirecting:
    """An editable install finds the project by a hook of its own, and not by `sys.path`."""

    def __init__(self, copy: Copy, sources: Sequence[str]) -> None:
        self._copy = copy
        self._sources = sources

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: types.ModuleType | None = None
    ) -> ModuleSpec | None:
        if "." in name and not any(f"{source}.".startswith(f"{name}.") for source in self._sources):
            return None
        others = (each for each in sys.meta_path if each is not self and hasattr(each, "find_spec"))
        spec = next(filter(None, (each.find_spec(name, path, target) for each in others)), None)
        if not spec or not spec.origin or not spec.has_location or self._copy.moved(spec.origin) == spec.origin:
            return spec
        folders = spec.submodule_search_locations
        moved = None if folders is None else [self._copy.moved(folder) for folder in folders]
        return importlib.util.spec_from_file_location(
            name, self._copy.moved(spec.origin), submodule_search_locations=moved
        )


def _guard(links: list[str]) -> None:
    """Python code may read through a link, and not write."""
    linked = frozenset(links)

    def refuse(path: Any, may_be_the_link: bool) -> None:
        if isinstance(path, str | bytes | os.PathLike):
            folder = full = os.path.abspath(os.fsdecode(path))
            while folder != (parent := os.path.dirname(folder)):
                if folder in linked and (may_be_the_link or folder != full):
                    raise PermissionError(f"suitecut did not copy {folder}, so it is read-only here")
                folder = parent

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and arguments[2] & _WRITING:
            refuse(arguments[0], may_be_the_link=True)
        elif event in _CHANGES:
            for path in arguments[: _CHANGES[event]]:
                refuse(path, may_be_the_link=event in ("os.truncate", "os.chmod"))

    sys.addaudithook(audit)
