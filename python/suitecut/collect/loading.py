"""Tells which statement of a loading module has run which functions."""

import ast
import sys
import types
from collections.abc import Iterator
from inspect import CO_OPTIMIZED

from . import probes, shapes
from .importer import Importer
from .snippets import At

# A file and a line.
Place = tuple[str, int]


def mark_statements(tree: ast.Module) -> None:
    """Each that can run other code is followed by a probe, and so is the module's start."""
    start = next((at for at, node in enumerate(tree.body) if not _must_lead(node)), None)
    if start is not None:
        at = At(tree.body[start])
        tree.body[start:] = [ast.Expr(at.call(probes.loaded, 1), **at.place), *_marked(tree.body[start:])]


def _must_lead(node: ast.stmt) -> bool:
    return shapes.is_inert(node) or isinstance(node, ast.ImportFrom) and node.module == "__future__"


def _marked(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.ClassDef):
            node.body = list(_marked(node.body))
        yield node
        is_plain = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and not (
            node.decorator_list or node.args.defaults or node.args.kw_defaults
        )
        if not is_plain and not shapes.is_inert(node):
            yield ast.Expr(At(node).call(probes.loaded, 0), **At(node).place)


class Frames:
    def __init__(self, importer: Importer) -> None:
        self._importer = importer
        self._files: dict[str, str] = {}

    def place(self, frame: types.FrameType) -> Place | None:
        """`None` outside the project."""
        if len(self._files) != len(self._importer.loaded):
            self._files = {origin.path: file for file, origin in list(self._importer.loaded.items())}
        file = self._files.get(frame.f_code.co_filename)
        return (file, frame.f_lineno or 0) if file else None

    def statement(self, skipped: int) -> Place | None:
        """The innermost that is running in a module or a class of the project, after so many."""
        places = filter(None, (self.place(frame) for frame in stack(sys._getframe()) if is_statement(frame)))
        return next((place for count, place in enumerate(places) if count == skipped), None)


def is_statement(frame: types.FrameType) -> bool:
    return not frame.f_code.co_flags & CO_OPTIMIZED


def stack(frame: types.FrameType | None) -> Iterator[types.FrameType]:
    while frame:
        yield frame
        frame = frame.f_back
