"""Instruments expressions. The result shares nodes with the original, which stays as it is."""

import ast
from collections.abc import Callable, Sequence
from typing import Any

from . import logical, mutants, probes, shapes, sites
from .catalog import ALL, Catalog, Change
from .mutants import Node, changed
from .operators import OPERATORS, ORDERINGS
from .snippets import At

# `probed if on[key] else plain` doubles the code inside it. Deeper than this, the probe is always called.
MOST_DOUBLINGS = 3
# A probe around an operator makes the tree three times as deep, and the compiler's depth is limited.
MOST_NESTED_PROBES = 20
_LEFT_ALONE = {"annotation", "returns", "type_params", "format_spec", "pattern"}


class Expressions:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.with_text = False
        self._doublings = 0

    def children(self, node: Node) -> Node:
        fields: dict[str, Any] = {}
        for name in node._fields:
            child = None if name in _LEFT_ALONE else getattr(node, name, None)
            if isinstance(child, list):
                fields[name] = [self.child(each) for each in child]
            elif isinstance(child, ast.AST) and child._fields:
                fields[name] = self.child(child)
        return changed(node, **fields) if fields else node

    def child(self, node: Any) -> Any:
        if isinstance(node, ast.comprehension):
            tests = [self.condition(test, "filter") for test in node.ifs]
            at, (source, keys) = At(node.iter), self.iterable(node.iter)
            return changed(node, iter=source, ifs=[*(at.after(key, at.constant(True)) for key in keys), *tests])
        if isinstance(node, ast.expr):
            return self.value(node)
        return self.children(node) if isinstance(node, ast.AST) else node

    def value(self, node: ast.expr, as_truth: bool = False) -> ast.expr:
        """With `as_truth`, only the truth of the result is the original's."""
        if shapes.is_literal(node):
            return self.reached(node, self.in_literal(node), ALL)
        match node:
            case ast.Name():
                return node
            case ast.BinOp():
                return self._arithmetic(node)
            case ast.Compare():
                return self._comparison(node)
            case ast.BoolOp():
                return logical.truth(self, node) if as_truth else logical.value(self, node)
            case ast.UnaryOp(op=ast.Not()):
                # Outside a condition, Python computes the operand as a value, and may ask a truth twice.
                operand = self.value(node.operand, as_truth)
                return self.reached(changed(node, operand=operand), mutants.negation(node), ALL)
            case ast.IfExp():
                test, (yes, no) = self.value(node.test, True), self.ways(node.test, "if")
                body, orelse = self.value(node.body, as_truth), self.value(node.orelse, as_truth)
                return changed(node, test=test, body=At(node).after(yes, body), orelse=At(node).after(no, orelse))
        if type(node).__name__ in ("JoinedStr", "TemplateStr"):
            return changed(node, values=[self.children(part) for part in vars(node)["values"]])
        return self.children(node)

    def iterable(self, node: ast.expr) -> tuple[ast.expr, list[int]]:
        """Also the sites that the loop has to mark. A probe around a literal set would change its order."""
        if isinstance(node, ast.Set) and shapes.is_sure_literal(node):
            changes = self.in_literal(node)
            return node, [self.catalog.site(changes, ALL)] if changes else []
        return self.value(node), []

    def ways(self, test: ast.expr, kind: str, forcible: Sequence[bool] = (True, False)) -> tuple[int, int]:
        """The sites of a condition's true and false ways. Each infects the mutant that forces the other."""

        def way(outcome: bool) -> int:
            forced = [mutants.forced(test, not outcome)] if (not outcome) in forcible else []
            return self.catalog.site([mutants.branch(test, f"{kind} {outcome}"), *forced], ALL)

        return way(True), way(False)

    def condition(self, test: ast.expr, kind: str) -> ast.expr:
        """For a condition whose ways are not statements."""
        at, probed, (yes, no) = At(test), self.value(test, True), self.ways(test, kind)
        return at.either(probed, at.after(yes, at.constant(True)), at.after(no, at.constant(False)))

    def in_literal(self, node: ast.expr) -> list[Change]:
        changes = []
        for each in ast.walk(node):
            if isinstance(each, ast.Constant):
                changes += mutants.constant(each, self.with_text)
        return changes

    def reached(self, node: ast.expr, changes: Sequence[Change], sure: int) -> ast.expr:
        """For mutants that are infected, or unknown, as soon as they are reached."""
        return At(node).after(self.catalog.site(changes, sure), node) if changes else node

    def operands(self, nodes: Sequence[ast.expr], is_doubled: bool) -> tuple[list[ast.expr], list[Change]]:
        """A literal stays as it is, and its mutants ride on the operator's site."""
        self._doublings += is_doubled
        literals = [node for node in nodes if shapes.is_sure_literal(node)]
        operands = [node if node in literals else self.value(node) for node in nodes]
        self._doublings -= is_doubled
        return operands, [change for node in literals for change in self.in_literal(node)]

    def computed(self, links: Sequence[tuple[ast.AST, Sequence[Change]]], riders: Sequence[Change]) -> int:
        """The site of some operators whose alternatives a probe computes."""
        of_links = [change for _, changes in links for change in changes]
        key, bit = self.catalog.site([*of_links, *riders], ALL << len(of_links)), 1
        for op, changes in links:
            operator = OPERATORS[type(op)]
            functions = [OPERATORS[other].function for other in operator.mutants]
            alternatives = tuple((bit << at, function) for at, function in enumerate(functions) if function)
            sites.sites[key].links.append((operator.function, alternatives))
            bit <<= len(changes)
        return key

    def switched(self, key: int, probed: ast.expr, plain: ast.expr) -> ast.expr:
        at = At(plain)
        return at.either(at.is_on(key), probed, plain) if self._doublings < MOST_DOUBLINGS else probed

    def _binary(
        self, key: int, probe: Callable[..., Any], op: ast.AST, operands: list[ast.expr], plain: ast.expr
    ) -> ast.expr:
        at = At(plain)
        return self.switched(key, at.call_on(OPERATORS[type(op)].function, at.call(probe, key, *operands)), plain)

    def _arithmetic(self, node: ast.BinOp) -> ast.expr:
        changes = mutants.arithmetic(node)
        operands, riders = self.operands([node.left, node.right], is_doubled=bool(changes))
        plain = changed(node, left=operands[0], right=operands[1])
        if not changes or self._doublings >= MOST_NESTED_PROBES:
            # A long chain grows to the left, so a marker on the right adds nothing to its depth.
            return changed(plain, right=self.reached(operands[1], [*changes, *riders], ALL << len(changes)))
        key = self.computed([(node.op, changes)], riders)
        return self._binary(key, probes.calculate, node.op, operands, plain)

    def _comparison(self, node: ast.Compare) -> ast.expr:
        links = [(op, mutants.link(node, position)) for position, op in enumerate(node.ops)]
        is_computed = any(isinstance(op, ORDERINGS) for op in node.ops)
        operands, riders = self.operands([node.left, *node.comparators], is_doubled=is_computed)
        plain = changed(node, left=operands[0], comparators=operands[1:])
        if not is_computed:
            return self.reached(plain, [*(change for _, changes in links for change in changes), *riders], ALL)
        key = self.computed(links, riders)
        if len(links) == 1:
            return self._binary(key, probes.compare, node.ops[0], operands, plain)
        seen = [At(node).call(probes.chain, key, position, operand) for position, operand in enumerate(operands)]
        return self.switched(key, changed(node, left=seen[0], comparators=seen[1:]), plain)
