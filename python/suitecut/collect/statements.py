"""Instruments a module: the branches of its statements, and the expressions in them."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from . import mutants, probes, shapes
from .catalog import ALL, Catalog
from .expressions import Expressions
from .headroom import headroom
from .mutants import changed
from .outline import Unit
from .snippets import At


@headroom()
def instrument(tree: ast.Module, file: str, units: Sequence[Unit] = ()) -> tuple[ast.Module, Catalog]:
    catalog = Catalog(file)
    return changed(tree, body=_Statements(catalog, units).block(tree.body)), catalog


@contextmanager
def _setting(owner: object, name: str, value: bool) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    yield
    setattr(owner, name, before)


class _Statements(Expressions):
    def __init__(self, catalog: Catalog, units: Sequence[Unit]) -> None:
        super().__init__(catalog)
        self._units = {unit.node: position for position, unit in enumerate(units)}

    def block(self, body: list[ast.stmt]) -> list[ast.stmt]:
        outer, probed = self.catalog.unit, []
        for node in body:
            self.catalog.unit = self._units.get(node, outer)
            probed.append(self._statement(node))
        self.catalog.unit = outer
        return probed

    def child(self, node: Any) -> Any:
        if isinstance(node, ast.ExceptHandler):
            return changed(node, body=self._entered(node, "except", node.body))
        return self.block([node])[0] if isinstance(node, ast.stmt) else super().child(node)

    def _entered(self, node: Any, text: str, body: list[ast.stmt]) -> list[ast.stmt]:
        return [At(node).marker(self.catalog.site([mutants.branch(node, text)], ALL)), *self.block(body)]

    def _statement(self, node: ast.stmt) -> ast.stmt:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                return self._function(node)
            case ast.ClassDef():
                return self._class(node)
            case ast.If() | ast.While() if not shapes.is_fixed(node.test):
                return self._conditional(node)
            case ast.If():
                body = node.body if shapes.is_never_met(node.test) else self.block(node.body)
                return changed(node, body=body, orelse=self.block(node.orelse))
            case ast.While():
                return changed(node, body=self.block(node.body))
            case ast.For() | ast.AsyncFor():
                source, keys = self.iterable(node.iter)
                body = [*map(At(node).marker, keys), *self._entered(node, "for body", node.body)]
                return changed(node, iter=source, body=body, orelse=self._entered(node, "for end", node.orelse))
            case ast.Match():
                return self._match(node)
            case ast.Assert():
                with _setting(self.catalog, "is_contract", True):
                    return changed(node, test=self.condition(node.test, "assert"))
            case ast.Raise():
                with _setting(self, "with_text", False):
                    return self.children(node)
            case ast.Return(value=ast.expr() as value):
                return changed(node, value=self._returned(value))
            case ast.AugAssign():
                return self._augmented(node)
            case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target):
                # Outside functions, text is mutated only where it is all of a named value: the rest is tables.
                with _setting(self, "with_text", self.with_text or isinstance(node.value, ast.Constant)):
                    return node if shapes.is_metadata(target) else self.children(node)
        return node if shapes.is_inert(node) or type(node).__name__ == "TypeAlias" else self.children(node)

    def _function(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.stmt:
        head = self.children(changed(node, body=[]))
        if all(map(shapes.is_inert, node.body)):
            return changed(head, body=node.body)
        start = int(shapes.is_inert(node.body[0]))
        with _setting(self, "with_text", True):
            marker = self.catalog.site([mutants.branch(node, f"enter {node.name}")], ALL)
            body = [*node.body[:start], At(node.body[start]).marker(marker), *self.block(node.body[start:])]
        return changed(head, body=body)

    def _class(self, node: ast.ClassDef) -> ast.stmt:
        """A metaclass may give the body a namespace that answers any name, so the probes are declared global."""
        probed, start = self.children(node), int(shapes.is_inert(node.body[0]))
        declaration = ast.Global(list(probes.by_name()), **At(node).place)
        return changed(probed, body=[*probed.body[:start], declaration, *probed.body[start:]])

    def _conditional(self, node: ast.If | ast.While) -> ast.stmt:
        is_if = isinstance(node, ast.If)
        with _setting(self.catalog, "is_contract", isinstance(node, ast.If) and shapes.is_guard(node)):
            test = self.value(node.test, True)
            # A loop that is forced on would only hang.
            yes, no = self.ways(node.test, "if") if is_if else self.ways(node.test, "while", forcible=[False])
        at = At(node.test)
        body, orelse = [at.marker(yes), *self.block(node.body)], [at.marker(no), *self.block(node.orelse)]
        return changed(node, test=test, body=body, orelse=orelse)

    def _match(self, node: ast.Match) -> ast.stmt:
        subject, cases = self.value(node.subject), []
        for case in node.cases:
            guard = case.guard and self.condition(case.guard, "guard")
            cases.append(changed(case, guard=guard, body=self._entered(case.pattern, "case", case.body)))
        if node.cases[-1].guard or not shapes.is_irrefutable(node.cases[-1].pattern):
            wildcard = ast.MatchAs(None, None, **At(node).place)
            cases.append(ast.match_case(wildcard, None, self._entered(node, "no case", [])))
        return changed(node, subject=subject, cases=cases)

    def _returned(self, value: ast.expr) -> ast.expr:
        if isinstance(value, ast.Constant) and value.value is None:
            return value
        is_sure = shapes.is_never_none(value)
        (probed,), riders = self.operands([value], is_doubled=not is_sure)
        if is_sure:
            return self.reached(probed, [mutants.returned(value), *riders], ALL)
        key = self.catalog.site([mutants.returned(value)])
        return self.switched(key, At(value).call(probes.returned, key, probed), probed)

    def _augmented(self, node: ast.AugAssign) -> ast.stmt:
        changes, target = mutants.augmented(node), self.children(node.target)
        # An attribute or an item may not be read twice, so its old value stays unknown.
        is_computed = bool(changes) and isinstance(node.target, ast.Name)
        (value,), riders = self.operands([node.value], is_doubled=is_computed)
        if not is_computed:
            return changed(node, target=target, value=self.reached(value, [*changes, *riders], ALL << len(changes)))
        key = self.computed([(node.op, changes)], riders)
        probed = At(node).call(probes.augment, key, changed(node.target, ctx=ast.Load()), value)
        return changed(node, value=self.switched(key, probed, value))
