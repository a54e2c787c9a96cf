"""From a file to a syntax tree, and from there to code."""

import ast
import io
import os
import types
import warnings
from collections.abc import Callable, Iterator
from importlib.util import decode_source
from typing import ParamSpec, TypeVar

from .headroom import headroom

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
# A test may have replaced `open` by the time that it imports a module.
_open_code = io.open_code


def quietly(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Python warns of odd code only when it has no cached bytecode, which a plain run has as a rule."""

    def quiet(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        with headroom(), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return work(*arguments, **keywords)

    return quiet


def read(path: str) -> bytes:
    with _open_code(os.path.abspath(path)) as file:
        return file.read()


@quietly
def parse(path: str) -> ast.Module:
    return ast.parse(decode_source(read(path)), path)


@quietly
def compiled(tree: ast.Module, path: str) -> types.CodeType:
    return compile(tree, path, "exec", dont_inherit=True)


def nested(code: types.CodeType) -> Iterator[types.CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield constant
            yield from nested(constant)
