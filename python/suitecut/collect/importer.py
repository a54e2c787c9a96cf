"""Lets the caller make the code of a project's modules, whichever import hook finds them.

It steps in where a loader would read or write cached bytecode, and hands a syntax tree to that loader's own
compiler. So a hook that transforms the source, as typeguard's does, is still at work.
"""

import ast
import os
import sys
import types
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from fnmatch import fnmatch
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any, NamedTuple

from .syntax import compiled, quietly

# pytest's `python_files`, once it has read its configuration.
test_files = ["test_*.py", "*_test.py"]
_LIBRARY = os.path.dirname(os.__file__)
_PYTHONS_FOLDERS = [
    os.path.join(it, "") for it in (_LIBRARY, os.path.realpath(_LIBRARY), f"{sys.base_prefix}{os.sep}DLLs")
]
_OWN_FOLDER = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))


class Origin(NamedTuple):
    # The name in labels: `package/module.py` for the source, and else the path from the project's root.
    file: str
    path: str
    is_source: bool
    compile: Callable[[ast.Module], types.CodeType]
    # Whether its loader changes the tree.
    is_transformed: bool = False


def plain_origin(file: str, path: str, is_source: bool) -> Origin:
    return Origin(file, path, is_source, lambda tree: compiled(tree, path))


class Importer:
    def __init__(self, sources: Sequence[str]) -> None:
        self.sources = sources
        # Until this is known, only the source is seen.
        self.root: str | None = None
        # `None` leaves a module to its loader.
        self.code: Callable[[Origin], types.CodeType | None] = lambda _: None
        # Encloses the running of a module of the source.
        self.executing: Callable[[], AbstractContextManager[Any]] = nullcontext
        # By file.
        self.loaded: dict[str, Origin] = {}

    def source_of(self, name: str) -> str | None:
        """`None` for a test within the source, too."""
        source = next((each for each in self.sources if f"{name}.".startswith(f"{each}.")), None)
        return None if source is None or _is_test(name.removeprefix(source)) else source

    def install(self) -> None:
        get_code = SourceFileLoader.get_code

        def code_for(loader: SourceFileLoader, name: str | None) -> types.CodeType | None:
            origin = self.origin(name or loader.name, loader.path)
            if origin and type(loader).source_to_code is not SourceFileLoader.source_to_code:
                transform = quietly(lambda tree: loader.source_to_code(tree, loader.path))
                origin = origin._replace(compile=transform, is_transformed=True)
            return self.offer(origin) or get_code(loader, name or loader.name)

        SourceFileLoader.get_code = code_for  # type: ignore[assignment]
        self.enclose(SourceFileLoader)

    def enclose(self, loader: Any) -> None:
        execute = loader.exec_module

        def exec_module(instance: Any, module: types.ModuleType) -> None:
            with self.executing() if self.source_of(module.__name__) else nullcontext():
                execute(instance, module)

        # Warnings and tracebacks pass over the frames of the import system, which they know by this name.
        exec_module.__code__ = exec_module.__code__.replace(co_filename="<frozen importlib._bootstrap_external>")
        loader.exec_module = exec_module

    def offer(self, origin: Origin | None) -> types.CodeType | None:
        known = origin and self.loaded.setdefault(origin.file, origin)
        if not origin or not known or os.path.realpath(known.path) != os.path.realpath(origin.path):
            return None
        return self.code(origin)

    def origin(self, name: str, path: str) -> Origin | None:
        """`None` for a module that is neither the source nor the project's."""
        as_in_source = name.replace(".", "/") + ("/__init__.py" if os.path.basename(path) == "__init__.py" else ".py")
        if self.source_of(name):
            return plain_origin(as_in_source, path, True)
        if any(name.startswith(f"{source}.") for source in self.sources):
            return plain_origin(as_in_source, path, False)
        real = os.path.realpath(path)
        if self.root is None or not is_within(real, self.root) or is_within(real, _OWN_FOLDER):
            return None
        file = Path(real).relative_to(self.root).as_posix()
        return None if is_installed(real, self.root) else plain_origin(file, path, False)

    def is_beside_source(self, path: str) -> bool:
        """Whether it lies in a package of the source, which may be installed."""
        packages = (self.loaded.get(f"{source.replace('.', '/')}/__init__.py") for source in self.sources)
        return any(path.startswith(package.path.removesuffix("__init__.py")) for package in packages if package)

    def forget_earlier_imports(self) -> list[str]:
        """pytest or a plugin may have imported the source itself, before it could be instrumented."""
        earlier = [name for name in sys.modules if self.source_of(name)]
        for name in earlier:
            del sys.modules[name]
        return earlier

    def source_modules(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """The name and the globals of each that is loaded, by whatever means."""
        for name, module in list(sys.modules.items()):
            if self.source_of(name) and (names := getattr(module, "__dict__", {})).get("__name__") == name:
                yield name, names

    def source_files(self) -> Iterator[Origin]:
        """Each module in the imported packages, whether or not it was imported."""
        for source in self.sources:
            for folder in getattr(sys.modules.get(source), "__dict__", {}).get("__path__", []):
                for path in sorted(Path(folder).rglob("*.py")):
                    parts = path.relative_to(folder).with_suffix("").parts
                    if all(map(str.isidentifier, parts)) and not _is_test(".".join(parts)):
                        yield plain_origin("/".join([*source.split("."), *parts]) + ".py", str(path), True)


def is_within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def is_installed(path: str, root: str) -> bool:
    """Whether it is part of Python or of a package, which a conda environment inside the project has too."""
    parts = path.removeprefix(root).split(os.sep)
    is_of_python = any(path.startswith(folder) and not root.startswith(folder) for folder in _PYTHONS_FOLDERS)
    return is_of_python or "site-packages" in parts or "dist-packages" in parts


def _is_test(name_in_source: str) -> bool:
    *folders, last = name_in_source.split(".")
    is_test_file = any(fnmatch(f"{last}.py", pattern) for pattern in ["conftest.py", "tests.py", *test_files])
    return bool(last) and (is_test_file or "tests" in folders)
