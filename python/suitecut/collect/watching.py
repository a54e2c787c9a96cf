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
# With constants alone, these check nothing.
_PLAIN_ASSERTIONS = frozenset({"assertTrue", "assertFalse", "assertEqual"})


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
        names = unit.body.names | unit.body.attributes
        body = node.body[start:]
        # `unittest` runs these as part of each test.
        if node.name.lower().removeprefix("async") not in ("setup", "teardown"):
            markers += [at.marker(sites.CHECK)] if names & _FAILURES and any(map(_can_fail, body)) else []
            body = _with_checks(body, any(map(_is_check, names)))
        node.body = [*node.body[:start], *markers, *body]
    return catalog


def _is_check(name: str) -> bool:
    return name in _CHECKS or name.lstrip("_").startswith("assert")


def _can_fail(node: ast.AST) -> bool:
    """To fail in a handler says only that nothing is to be raised, as any test does."""
    if (
        _name_of(node.exc if isinstance(node, ast.Raise) else node.func if isinstance(node, ast.Call) else None)
        in _FAILURES
    ):
        return True
    return any(_can_fail(part) for part in ast.iter_child_nodes(node) if not _is_bare_handler(part))


def _is_bare_handler(node: ast.AST) -> bool:
    return isinstance(node, ast.ExceptHandler) and not any(isinstance(each, ast.If) for each in node.body)


def _name_of(node: ast.AST | None) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", "")


def _with_checks(body: list[ast.stmt], may_call: bool) -> list[ast.stmt]:
    """A check counts once it has passed. One that holds a block, or returns, counts as it begins."""
    marked: list[ast.stmt] = []
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            marked.append(node)
            continue
        is_assert = isinstance(node, ast.Assert) and not isinstance(node.test, ast.Constant)
        marker = [At(node).marker(sites.CHECK)] if is_assert or may_call and _calls_a_check(node) else []
        _mark_blocks(node, may_call)
        marked += [node, *marker] if isinstance(node, ast.Assert | ast.Expr | ast.Assign) else [*marker, node]
    return marked


def _mark_blocks(node: ast.AST, may_call: bool) -> None:
    for name in shapes.BLOCKS:
        if block := getattr(node, name, None):
            if isinstance(block[0], ast.stmt):
                setattr(node, name, _with_checks(block, may_call))
            else:
                for clause in block:
                    _mark_blocks(clause, may_call)


def _calls_a_check(node: ast.AST) -> bool:
    """Outside its blocks, and outside what may never run."""
    if isinstance(node, ast.Call) and _is_check(name := _name_of(node.func)):
        return name not in _PLAIN_ASSERTIONS or not all(isinstance(each, ast.Constant) for each in node.args)
    fields = [value for name, value in ast.iter_fields(node) if name not in (*shapes.BLOCKS, "elt")]
    parts = (part for value in fields for part in (value if isinstance(value, list) else [value]))
    return any(_calls_a_check(part) for part in parts if isinstance(part, ast.AST))
