"""Notes the files and folders that a project's code reads, and where in that code."""

import os
import sys
import types
from pathlib import Path
from typing import Any

from ..digests import BY_PRODUCTS
from .importer import Importer, is_installed
from .loading import Frames, Place, is_statement, stack
from .sites import Read

EVENTS = frozenset({"open", "os.listdir", "os.scandir", "os.mkdir", "sqlite3.connect"})
# Stands for an event, where a test of existence has failed.
MISSED = "missed"
# These read for whoever calls them.
_AGENTS = ("pathlib", "glob", "os", "tokenize", "_pytest._py", "_pytest.pathlib", "contextlib")
# These read code, or look for packages, which is watched by other means.
_MACHINERY = ("_pytest", "linecache", "importlib.metadata", "importlib_metadata", "zipimport", "coverage", "site")
_IMPORT_SYSTEM = ("importlib._bootstrap_external", "_frozen_importlib_external")
# A test may have replaced them.
_getcwd, _lstat, _normpath, _join = os.getcwd, os.lstat, os.path.normpath, os.path.join


class Reads:
    def __init__(self, importer: Importer) -> None:
        self._importer = importer
        self._scope: str | None = None
        # What the run itself has written or made.
        self._made: set[str] = set()
        self._inputs: dict[str, bool] = {}
        self._folders: set[str] = set()
        self._read: set[str] = set()
        self._frames = Frames(importer)

    def of(self, event: str, arguments: tuple[Any, ...], caller: types.FrameType) -> Read | None:
        """`None` for what is no input of the project."""
        if self._importer.root is None:
            return None
        try:
            path = _normpath(_join(_getcwd(), os.fsdecode("." if arguments[0] is None else arguments[0])))
        # A descriptor, or no working folder.
        except (TypeError, OSError):
            return None
        if path not in self._inputs:
            self._inputs[path] = self._is_input(path)
        if not self._inputs[path] or path in self._made or path in self._folders:
            return None
        if event == "os.mkdir":
            self._folders.update([] if _exists(path) else [path])
        elif event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            # What is appended to is still there to be read. A temporary file is opened by its folder's name.
            is_kept = arguments[2] & os.O_APPEND and _exists(path) or _is_folder(path)
            self._made.update([] if is_kept else [path])
        elif event == MISSED:
            # Libraries look for much that the run itself goes on to make.
            is_own = self._frames.place(caller) is not None
            return self._placed(path, caller) if is_own and not _exists(path) else None
        elif not _is_machinery(caller, is_data=event == "open" and not path.endswith((".py", ".pyc"))):
            return self._placed(path, caller)
        return None

    def outputs(self) -> list[str]:
        """The files whose earlier content played no part."""
        return sorted(filter(os.path.isfile, self._made - self._read))

    def _is_input(self, path: str) -> bool:
        root = self._importer.root or ""
        self._scope = self._scope or _scope_of(root)
        if not path.startswith(self._scope) and not self._importer.is_beside_source(path):
            return False
        parts = path.split(os.sep)
        is_made = any(os.sep.join(parts[:end]) in self._folders for end in range(1, len(parts) + 1))
        is_by_product = any(part in BY_PRODUCTS or part.endswith((".egg-info", ".dist-info")) for part in parts)
        return not (is_made or is_by_product) and (
            not is_installed(path, root) or self._importer.is_beside_source(path)
        )

    def _placed(self, path: str, caller: types.FrameType) -> Read:
        self._read.add(path)
        functions: list[Place] = []
        is_by_library = False
        for frame in stack(caller):
            if place := self._frames.place(frame):
                if is_statement(frame):
                    return Read(path, place, (), is_by_library)
                functions.append(place)
            is_by_library |= not functions and f"-packages{os.sep}" in frame.f_code.co_filename
        return Read(path, None, tuple(functions), is_by_library)


def _scope_of(root: str) -> str:
    """The repository, or else the project and its neighbours."""
    folders = [Path(root), *Path(root).parents]
    top = next((folder for folder in folders if (folder / ".git").exists()), folders[:2][-1])
    return root if top == top.parent else str(top)


def _is_machinery(caller: types.FrameType, is_data: bool) -> bool:
    modules = (f"{frame.f_globals.get('__name__')}." for frame in stack(caller))
    module = next((name for name in modules if not _is_of(name, _AGENTS)), "")
    this_package = __name__.partition(".")[0]
    return (
        _is_of(module, (*_MACHINERY, this_package))
        or not is_data
        and _is_of(module, (*_IMPORT_SYSTEM, "pkg_resources"))
    )


def _is_of(module: str, packages: tuple[str, ...]) -> bool:
    return any(module.startswith(f"{package}.") for package in packages)


def _exists(path: str) -> bool:
    try:
        return bool(_lstat(path))
    except (OSError, ValueError):
        return False


def _is_folder(path: str) -> bool:
    return _exists(_join(path, "."))


def other_modules(importer: Importer) -> list[str]:
    """The loaded files that are neither outlined nor installed, such as extensions or an editable neighbour."""
    outlined = {os.path.realpath(origin.path) for origin in importer.loaded.values()}
    this_package, files = __name__.partition(".")[0], set()
    for name, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if type(module) is types.ModuleType else None
        is_ours = name.partition(".")[0] in (this_package, "suitecut", "__main__", "__mp_main__")
        if (
            isinstance(file, str)
            and not is_ours
            and (importer.source_of(name) or not is_installed(file, importer.root or ""))
        ):
            files.add(os.path.realpath(file))
    return sorted(filter(os.path.isfile, files - outlined))
