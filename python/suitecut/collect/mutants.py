"""The mutants of a single node. Nothing here changes the original tree."""

import ast
from typing import Any, TypeVar

from .catalog import Change
from .operators import OPERATORS

Node = TypeVar("Node", bound=ast.AST)
MOST_SHOWN = 24
_KINDS = {ast.Is: "identity", ast.IsNot: "identity", ast.In: "membership", ast.NotIn: "membership"}


def changed(node: Node, **fields: Any) -> Node:
    copy = type(node).__new__(type(node))
    vars(copy).update(vars(node), **fields)
    return copy


def branch(node: ast.stmt | ast.expr | ast.pattern | ast.excepthandler, text: str) -> Change:
    return Change(node.lineno, node.col_offset, "branch", text)


def _swaps(node: ast.AST, left: ast.expr, op: ast.AST, kind: str, field: str, around: Any = None) -> list[Change]:
    """An operator has no place of its own, so it takes the end of its left operand."""
    line, column = left.end_lineno or left.lineno, left.end_col_offset or 0
    original, suffix = OPERATORS[type(op)], "=" if isinstance(node, ast.AugAssign) else ""
    changes = []
    for other in original.mutants:
        value = [*around[0], other(), *around[1]] if around else other()
        text = f"{original.symbol}{suffix} -> {OPERATORS[other].symbol}{suffix}"
        changes.append(Change(line, column, kind, text, (node, changed(node, **{field: value}))))
    return changes


def arithmetic(node: ast.BinOp) -> list[Change]:
    # Joining and formatting text: any other operator would only raise.
    if _is_text(node.left) or (_is_text(node.right) and isinstance(node.op, ast.Add)):
        return []
    return _swaps(node, node.left, node.op, "arithmetic", "op")


def augmented(node: ast.AugAssign) -> list[Change]:
    return [] if _is_text(node.value) else _swaps(node, node.target, node.op, "augmented", "op")


def link(node: ast.Compare, position: int) -> list[Change]:
    op, left = node.ops[position], [node.left, *node.comparators][position]
    around = node.ops[:position], node.ops[position + 1 :]
    return _swaps(node, left, op, _KINDS.get(type(op), "relational"), "ops", around)


def logical(node: ast.BoolOp) -> list[Change]:
    return _swaps(node, node.values[0], node.op, "logical", "op")


def negation(node: ast.UnaryOp) -> list[Change]:
    twice = changed(node, operand=node)
    return [Change(node.lineno, node.col_offset, "negation", "not -> not not", (node, twice))]


def forced(test: ast.expr, outcome: bool) -> Change:
    """The condition is still evaluated, so that only the way taken changes."""
    constant = ast.copy_location(ast.Constant(outcome), test)
    edit = ast.copy_location(ast.BoolOp(ast.Or() if outcome else ast.And(), [test, constant]), test)
    return Change(test.lineno, test.col_offset, "condition", f"forced {outcome}", (test, edit))


def returned(value: ast.expr) -> Change:
    """The value is still evaluated, as in `(value, None)[1]`."""
    none, one = (ast.copy_location(ast.Constant(each), value) for each in (None, 1))
    pair = ast.copy_location(ast.Tuple([value, none], ast.Load()), value)
    edit = ast.copy_location(ast.Subscript(pair, one, ast.Load()), value)
    return Change(value.lineno, value.col_offset, "return", "value -> None", (value, edit))


def constant(node: ast.Constant, with_text: bool) -> list[Change]:
    value = node.value
    other: bool | int | float | str
    if isinstance(value, bool):
        other = not value
    elif isinstance(value, int | float) and abs(value) < 1e300 and value + 1 != value:
        other = value + 1
    elif isinstance(value, str) and with_text:
        other = "" if value else "x"
    else:
        return []
    text = f"{_shown(value)} -> {_shown(other)}"
    return [Change(node.lineno, node.col_offset, "constant", text, (node, changed(node, value=other)))]


def _shown(value: object) -> str:
    text = ascii(value)
    return text if len(text) <= MOST_SHOWN else text[:MOST_SHOWN] + "..."


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str | bytes))
