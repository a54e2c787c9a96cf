"""Instruments `and` and `or`, whose mutant evaluates the operands that the original skips, and the reverse."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from . import mutants, probes, shapes
from .catalog import ALL
from .mutants import changed
from .snippets import At

if TYPE_CHECKING:
    from .expressions import Expressions


def truth(within: Expressions, node: ast.BoolOp) -> ast.expr:
    """The mutant is spared only if every operand agrees with the first, and skipping them changes nothing."""
    values = [within.value(each, True) for each in node.values]
    if any(map(shapes.may_have_effects, node.values[1:])):
        return within.reached(changed(node, values=values), mutants.logical(node), 0)
    at, key, is_or = At(node), within.catalog.site(mutants.logical(node)), isinstance(node.op, ast.Or)
    yes, no = (at.after(key, at.constant(way), probes.leave, way == is_or) for way in (True, False))
    values[0], values[-1] = at.after(key, values[0], probes.enter), at.either(values[-1], yes, no)
    return changed(node, values=values)


def value(within: Expressions, node: ast.BoolOp) -> ast.expr:
    # The compiler may ask a nested operand's truth only once, and a call around it would ask twice.
    is_nested = any(isinstance(each, ast.BoolOp) for each in node.values)
    if is_nested or any(map(shapes.may_have_effects, node.values[1:])):
        return _unknown(within, node)
    operands, riders = within.operands(node.values, is_doubled=True)
    at, key = At(node), within.catalog.site([*mutants.logical(node), *riders], ALL << 1)
    first = at.call(probes.first, key, isinstance(node.op, ast.And), operands[0])
    probed = changed(node, values=[first, *operands[1:-1], at.call(probes.last, key, operands[-1])])
    return within.switched(key, probed, changed(node, values=operands))


def _unknown(within: Expressions, node: ast.BoolOp) -> ast.expr:
    """The marker goes before the very first operand, which leaves the nesting as it is."""
    values = [_unknown(within, v) if isinstance(v, ast.BoolOp) else within.value(v) for v in node.values]
    return _with_marker(changed(node, values=values), within.catalog.site(mutants.logical(node)), node)


def _with_marker(probed: ast.expr, key: int, original: ast.expr) -> ast.expr:
    if isinstance(original, ast.BoolOp) and isinstance(probed, ast.BoolOp):
        return changed(probed, values=[_with_marker(probed.values[0], key, original.values[0]), *probed.values[1:]])
    return At(original).after(key, probed)
