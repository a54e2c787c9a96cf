"""The lines that comments take out of mutation or coverage."""

import io
import re
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

# coverage.py's default pattern, and mutmut's.
_NO_COVER = re.compile(r"#\s*pragma[:\s]?\s*no\s*cover", re.IGNORECASE)
_NO_MUTATE = re.compile(r"#\s*pragma\b.*\bno mutate\b:?\s*(block|start|end)?")
_NO_CODE = {tokenize.NL, tokenize.COMMENT, tokenize.ENCODING, tokenize.ENDMARKER}


@dataclass
class _Line:
    """A logical line, or a comment on a line of its own."""

    first: int
    last: int
    depth: int
    comments: str
    # Its first word.
    start: str = ""


class Pragmas:
    def __init__(self, source: bytes) -> None:
        self.no_cover: set[int] = set()
        self.no_mutate: set[int] = set()
        lines = list(_logical_lines(source)) if b"pragma" in source.lower() else []
        is_off = False
        for at, line in enumerate(lines):
            if line.start and _NO_COVER.search(line.comments):
                self.no_cover.update(_with_block(lines, at))
            mark = _NO_MUTATE.search(line.comments)
            scope = mark and mark[1]
            if mark or is_off:
                is_whole = scope == "block" or (mark and line.start in ("@", "def", "async", "class"))
                self.no_mutate.update(_with_block(lines, at) if is_whole else range(line.first, line.last + 1))
            is_off = scope == "start" or (is_off and scope != "end")


def _with_block(lines: list[_Line], at: int) -> range:
    """A statement's lines, with its decorators and its body. A lone comment has the rest of its block."""
    code = [(index, line) for index, line in enumerate(lines) if line.start]
    before = [line for index, line in code if index < at]
    rest = [line for index, line in code if index >= at]
    if not rest:
        return range(0)
    if not lines[at].start:
        block = list(takewhile(lambda line: line.depth >= rest[0].depth, rest))
        return range(rest[0].first, block[-1].last + 1)
    decorators = list(takewhile(lambda line: line.start == "@", reversed(before)))
    header = next((index for index, line in enumerate(rest) if line.start != "@"), 0)
    body = list(takewhile(lambda line: line.depth > rest[0].depth, rest[header + 1 :]))
    return range([rest[0], *decorators][-1].first, [rest[header], *body][-1].last + 1)


def _logical_lines(source: bytes) -> Iterator[_Line]:
    depth, line = 0, None
    for token in tokenize.tokenize(io.BytesIO(source).readline):
        number = token.start[0]
        if token.type in (tokenize.INDENT, tokenize.DEDENT):
            depth += 1 if token.type == tokenize.INDENT else -1
        elif token.type == tokenize.COMMENT and line:
            line.comments += f"{token.string}\n"
        elif token.type == tokenize.COMMENT:
            yield _Line(number, number, depth, token.string)
        elif token.type == tokenize.NEWLINE and line:
            line.last = number
            yield line
            line = None
        elif token.type not in _NO_CODE and token.type != tokenize.NEWLINE:
            line = line or _Line(number, number, depth, "", token.string)
