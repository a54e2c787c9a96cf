"""Marks a project's other modules, such as its tests: which functions run, and whether one checks something."""

import ast
from collections.abc import Sequence

from . import mutants, shapes, sites
from .catalog import ALL, Catalog
from .headroom import headroom
from .outline import Unit
from .snippets import At

# Besides all that starts with `assert`.
_CHECKS = frozenset({"raises", "warns", "deprecated_call", "RaisesGroup", "fnmatch_lines", "re_match_lines"})
# These run only when a check fails, so the function that has them is the check.
_FAILURES = frozenset({"AssertionError", "fail", "failureException"})
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


@headroom()
def watch(units: Sequence[Unit], file: str) -> Catalog:
    """Changes the tree of these units."""
    catalog = Catalog(file)
    for catalog.unit, unit in enumerate(units):
        node = unit.node
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) or all(map(shapes.is_inert, node.body)):
            continue
        start = int(shapes.is_inert(node.body[0]))
        at = At(node.body[start])
        markers = [at.marker(catalog.site([mutants.branch(node, f"enter {node.name}")], ALL))]
        if unit.uses & _FAILURES:
            markers.append(at.marker(sites.CHECK))
        body = _with_checks(node.body[start:], any(map(_is_check, unit.uses)))
        node.body = [*node.body[:start], *markers, *body]
    return catalog


def _is_check(name: str) -> bool:
    return name in _CHECKS or name.lstrip("_").startswith("assert")


def _with_checks(body: list[ast.stmt], may_call: bool) -> list[ast.stmt]:
    """A test that passes has passed each check that it began."""
    marked = []
    for node in body:
        if isinstance(node, ast.Assert):
            marked += [] if isinstance(node.test, ast.Constant) else [At(node).marker(sites.CHECK)]
        elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            marked += [At(node).marker(sites.CHECK)] if may_call and _names_a_check(node) else []
            _mark_blocks(node, may_call)
        marked.append(node)
    return marked


def _mark_blocks(node: ast.AST, may_call: bool) -> None:
    for name in _BLOCKS:
        if block := getattr(node, name, None):
            if isinstance(block[0], ast.stmt):
                setattr(node, name, _with_checks(block, may_call))
            else:
                for clause in block:
                    _mark_blocks(clause, may_call)


def _names_a_check(node: ast.stmt) -> bool:
    own = [value for name, value in ast.iter_fields(node) if name not in _BLOCKS]
    parts = (part for value in own for part in (value if isinstance(value, list) else [value]))
    nodes = (each for part in parts if isinstance(part, ast.AST) for each in ast.walk(part))
    return any(_is_check(getattr(each, "id", None) or getattr(each, "attr", "")) for each in nodes)
