"""The bits of syntax that instrumentation adds. Each takes the place of an original node, for tracebacks."""

import ast
from typing import Any

from . import probes, sites

_LOAD, _AND, _OR = ast.Load(), ast.And(), ast.Or()


class At:
    def __init__(self, node: ast.AST) -> None:
        self.place: dict[str, Any] = {name: getattr(node, name) for name in ast.expr._attributes}

    def constant(self, value: int | bool) -> ast.expr:
        return ast.Constant(value, **self.place)

    def call(self, function: Any, *arguments: ast.expr | int) -> ast.expr:
        nodes = [self.constant(each) if isinstance(each, int) else each for each in arguments]
        return ast.Call(ast.Name(probes.name_of(function), _LOAD, **self.place), nodes, [], **self.place)

    def call_on(self, function: Any, arguments: ast.expr) -> ast.expr:
        """`function(*arguments)`. One that is written in C adds no frame."""
        return self.call(function, ast.Starred(arguments, _LOAD, **self.place))

    def is_on(self, key: int) -> ast.expr:
        flags = ast.Name(probes.name_of(sites.on), _LOAD, **self.place)
        return ast.Subscript(flags, self.constant(key), _LOAD, **self.place)

    def either(self, test: ast.expr, then: ast.expr, otherwise: ast.expr) -> ast.expr:
        return ast.IfExp(test, then, otherwise, **self.place)

    def after(self, key: int, node: ast.expr, probe: Any = probes.reach, *arguments: int) -> ast.expr:
        """`on[key] and probe(key) or node`, which is `node`, since the probe returns `None`."""
        probing = ast.BoolOp(_AND, [self.is_on(key), self.call(probe, key, *arguments)], **self.place)
        return ast.BoolOp(_OR, [probing, node], **self.place)

    def marker(self, key: int) -> ast.stmt:
        return ast.If(self.is_on(key), [ast.Expr(self.call(probes.reach, key), **self.place)], [], **self.place)
