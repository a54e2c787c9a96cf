"""Imports the user's file, and writes the lines with which a test file imports it in the same way."""

import ast
import importlib.util
import os
import sys
import traceback
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from types import CodeType, ModuleType

from ..collect.importer import Importer
from ..collect.syntax import compiled, parse
from .refusal import Refusal, described

_FIND = """\
SOURCE = (Path(__file__).resolve().parent / {path!r}).resolve()
sys.path.insert(0, str(SOURCE.parents[{depth}]))
"""
_WORKING = "sys.path.append(str((Path(__file__).resolve().parent / {working!r}).resolve()))\n"
_IMPORT = "subject = importlib.import_module({name!r})\n"
_EXECUTE = """\
spec = importlib.util.spec_from_file_location({name!r}, SOURCE)
subject = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(subject)
"""
_WHERE = "work in the folder that holds it, or name the Python that has it with --python"


class Source:
    def __init__(self, file: str) -> None:
        self.path = Path(file).resolve()
        self.tree = self._parse()
        self._depth = _depth(self.path, self.tree)
        self._root = self.path.parents[self._depth]
        parts = self.path.with_suffix("").parts[-1 - self._depth :]
        self._name = ".".join(each.replace(".", "_") for each in parts).removesuffix(".__init__")
        # A file may be called bisect.py, and still import the library's bisect through another module.
        if not self._depth and (self._name in sys.stdlib_module_names or self._name in (*sys.modules, "pytest")):
            self._name += "_under_test"

    def _parse(self) -> ast.Module:
        try:
            tree = parse(str(self.path))
            # Some faults show only now, such as a `break` outside a loop.
            self.compile(tree)
            return tree
        except SyntaxError as error:
            version = "Python {}.{}".format(*sys.version_info)
            fix = f"{version} read it; name another with --python"
            raise Refusal(error.msg, fix, error.lineno or None, error.offset if error.lineno else None) from None
        except ValueError as error:
            raise Refusal(f"this is not Python source: {error}", "save it as UTF-8") from None

    def compile(self, tree: ast.Module) -> CodeType:
        return compiled(tree, str(self.path))

    def load(self, code: CodeType) -> ModuleType:
        sys.path.insert(0, str(self._root))
        # Last, so that it hides no other module.
        sys.path.append(os.getcwd())
        try:
            return self._import(code) if self._depth else self._execute(code)
        except BaseException as error:  # noqa: BLE001
            frames = traceback.walk_tb(error.__traceback__)
            lines = [line for frame, line in frames if frame.f_code.co_filename == str(self.path)]
            fix = _WHERE if isinstance(error, ModuleNotFoundError) else None
            raise Refusal(f"importing it raised {described(error)}", fix, lines[-1] if lines else None) from None

    def _import(self, code: CodeType) -> ModuleType:
        importer = Importer([self._name])
        importer.code = lambda origin: code if Path(origin.path) == self.path else None
        importer.install()
        module = importlib.import_module(self._name)
        if Path(module.__file__ or "") != self.path:
            raise ImportError(f"the name {self._name} belongs to {module.__file__}")
        return module

    def _execute(self, code: CodeType) -> ModuleType:
        spec = importlib.util.spec_from_file_location(self._name, self.path)
        assert spec, "the program has checked the suffix"
        module = sys.modules[self._name] = importlib.util.module_from_spec(spec)
        exec(code, vars(module))  # noqa: S102
        return module

    def preamble(self, folder: str) -> str:
        """For a test file in that folder. It binds the module to `subject`."""
        lines = _FIND + _WORKING * (Path.cwd() != self._root) + (_IMPORT if self._depth else _EXECUTE)
        path, working = _relative(self.path, folder), _relative(Path.cwd(), folder)
        return lines.format(path=path, working=working, depth=self._depth, name=self._name)


def _relative(path: Path, folder: str) -> str:
    # On Windows, no relative path leads to another drive.
    with suppress(ValueError):
        path = Path(os.path.relpath(path, Path(folder).resolve()))
    return path.as_posix()


def _depth(path: Path, tree: ast.Module) -> int:
    """The number of packages around the file."""
    folders = list(takewhile(lambda each: each.name.isidentifier(), path.parents))
    marked = len(list(takewhile(lambda each: (each / "__init__.py").is_file(), folders)))
    climbed = max((node.level for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)), default=0)
    if not marked < climbed <= len(folders):
        return marked
    # A relative import shows packages without `__init__.py`. They begin in the working folder, if they can.
    return max([climbed, *(depth for depth, each in enumerate(folders, 1) if each.parent == Path.cwd())])
