"""Python's operators, and what each is mutated to."""

import ast
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

Function = Callable[[Any, Any], Any]


class Operator(NamedTuple):
    symbol: str
    mutants: tuple[type[ast.AST], ...]
    # Absent where every mutant is infected as soon as it is reached.
    function: Function | None = None


OPERATORS: dict[type[ast.AST], Operator] = {
    ast.Add: Operator("+", (ast.Sub, ast.Mult), operator.add),
    ast.Sub: Operator("-", (ast.Add,), operator.sub),
    ast.Mult: Operator("*", (ast.Add, ast.Div), operator.mul),
    ast.Div: Operator("/", (ast.Mult, ast.FloorDiv), operator.truediv),
    ast.FloorDiv: Operator("//", (ast.Mult,), operator.floordiv),
    ast.Mod: Operator("%", (ast.FloorDiv,), operator.mod),
    ast.Pow: Operator("**", (ast.Mult,), operator.pow),
    ast.LShift: Operator("<<", (ast.RShift,), operator.lshift),
    ast.RShift: Operator(">>", (ast.LShift,), operator.rshift),
    ast.BitAnd: Operator("&", (ast.BitOr,), operator.and_),
    ast.BitOr: Operator("|", (ast.BitAnd,), operator.or_),
    ast.BitXor: Operator("^", (ast.BitOr,), operator.xor),
    ast.MatMult: Operator("@", ()),
    # The boundary, the negation, and the operator that differs on the far side alone.
    ast.Lt: Operator("<", (ast.LtE, ast.GtE, ast.NotEq), operator.lt),
    ast.LtE: Operator("<=", (ast.Lt, ast.Gt, ast.Eq), operator.le),
    ast.Gt: Operator(">", (ast.GtE, ast.LtE, ast.NotEq), operator.gt),
    ast.GtE: Operator(">=", (ast.Gt, ast.Lt, ast.Eq), operator.ge),
    ast.Eq: Operator("==", (ast.NotEq,), operator.eq),
    ast.NotEq: Operator("!=", (ast.Eq,), operator.ne),
    ast.Is: Operator("is", (ast.IsNot,)),
    ast.IsNot: Operator("is not", (ast.Is,)),
    ast.In: Operator("in", (ast.NotIn,)),
    ast.NotIn: Operator("not in", (ast.In,)),
    ast.And: Operator("and", (ast.Or,)),
    ast.Or: Operator("or", (ast.And,)),
}

ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
