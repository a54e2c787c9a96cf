"""Instrumented code behaves as plain code does, in what generated programs do not reach."""

import os
import subprocess
import sys
import warnings
from textwrap import dedent

import pytest
from measured import Measured, executed


def since(minor, source):
    return pytest.param(source, marks=pytest.mark.skipif(sys.version_info < (3, minor), reason="newer syntax"))


# Each leaves in `seen` what it saw.
PROGRAMS = {
    "async": """
        import asyncio, contextlib
        async def each(n):
            for i in range(n):
                yield await asyncio.sleep(0, i) * 2
        async def total(n):
            async with contextlib.aclosing(each(n)) as numbers:
                async for i in numbers:
                    n += i if 0 < await asyncio.sleep(0, i) < 5 else -1
            return [i + n async for i in each(3) if i and n]
        async def both():
            return await asyncio.gather(total(3), total(5))
        seen = asyncio.run(both())
    """,
    "threads": """
        from concurrent.futures import ThreadPoolExecutor
        def count(n):
            return sum(i * n for i in range(3000) if 10 < i < n or (i and n) == 7)
        with ThreadPoolExecutor(4) as pool:
            seen = list(pool.map(count, [7, 50, 900, 2500]))
    """,
    "match": """
        def name(x):
            match x:
                case -1 | 1 + 2j | "a": return "literal"
                case [a, *rest] if a > 1: return rest
                case {"k": 1, **rest}: return rest
                case int(n) | (float() as n): return n + 1
            match x, 1:
                case (None, _) | _ as pair: return pair
        seen = [name(x) for x in (-1, "a", [2, 3], [0], {"k": 1}, 2.5, None)]
    """,
    "except*": since(
        11,
        """
        seen = []
        try:
            raise ExceptionGroup("both", [KeyError(1 + 1), OSError(2)])
        except* KeyError as group:
            seen += group.exceptions
        except* OSError as group:
            seen += group.exceptions
        """,
    ),
    "walrus": """
        def f(a):
            a += (a := 5) + a
            return [(b := i + a) < (c := b * 2) < 40 for i in range(9) if (d := i % 2)], b, c, d
        seen = f(1)
    """,
    "f-strings": """
        def f(a):
            return f"{a + 1 = } {a < 2!r:>{a + 9}} {f'{a or 0}'}" "x" f"{{}}", "%s %r" % (a, a + 1)
        seen = f(1)
    """,
    "template strings": since(14, "a = 1\nseen = t'{a + 1!r:>{a}} and {a < 2 = }'"),
    "type parameters": since(
        12,
        """
        type Pair[T: int | str] = tuple[T, T] | None
        class Box[T](list[T]):
            size = 1 + len("a")
            def get[U](self, at: U = 0) -> T: return self[at + 1]
        seen = Pair.__value__, Box([1, 2]).get(), Box.size
        """,
    ),
    "class bodies": """
        class A:
            x = 1
            x += 2
            __y = x * 2 if x > 1 else 0
            for i in range(2): x -= i
            def f(self): return self.__y + 1
        class B(A):
            def f(self): return super().f() + 1 < 9
        seen = list(vars(A)), A.x, B().f()
    """,
    "a class namespace that answers every name": """
        class Numbering(dict):
            def __missing__(self, name): return self.setdefault(name, len(self))
        class Meta(type):
            def __prepare__(*_): return Numbering()
        class Colour(metaclass=Meta):
            "Doc."
            red, green
            blue = red + 10
        seen = list(vars(Colour)), Colour.blue, Colour.__doc__
    """,
    "enums": """
        import enum
        class Bits(enum.Flag):
            A = 1
            B = A << 1
            C = enum.auto()
            BOTH = A | B
        seen = Bits.__members__
    """,
    "dataclasses": """
        import dataclasses, typing
        @dataclasses.dataclass(order=True)
        class P:
            x: int = 1 + 1
            y: list = dataclasses.field(default_factory=lambda: [0])
            z: typing.ClassVar[int] = 3
        class Q(typing.NamedTuple):
            a: int | None = 0
        seen = P(), P(1) < P(2), Q(), P.__doc__
    """,
    "docstrings": """
        "Module."
        class A:
            "Class."
            def f(self):
                "Method."
                return 1
            def g(self): "Only."
            def h(self):
                pass
                "None."
                return 1
        seen = __doc__, A.__doc__, A.f.__doc__, A.g.__doc__, A.h.__doc__, (lambda: "no").__doc__, A().f()
    """,
    "annotations as text": """
        "Module."
        from __future__ import annotations
        def f(a: X | 1 = 1, *b: 2 < 3, c: not Y = 2) -> A and B: return a
        class A:
            x: Z[1 + 2] = 3
        seen = f.__annotations__, A.__annotations__
    """,
    "annotations as values": """
        from typing import Literal
        def f(a: int | None, b: Literal[1] = 1) -> "A":
            c: undefined + 1 = 2
            return c
        seen = f.__annotations__, f(0)
    """,
    "namespaces": """
        def f(a):
            b = a + 1 if 0 < a < 2 else a or 0
            b += a
            return list(locals()), f.__code__.co_varnames
        seen = f(1), list(globals())
    """,
    "huge alternatives": """
        def f(a, b): return a >> b, a + b
        def g(a, b): return a ** b, a << b
        seen = f(1, 10**12), f(7, 10**4000)[0], g(0, 10**12), g(-1, 5000)[0], f(2**10**6, 1)[0].bit_length()
        class Many(int):
            def __radd__(self, other): return len(other)
        many, pair = Many(10**15), [0, 1]
        seen += (pair + many,)
    """,
    "odd floats": """
        def f(a, b): return a + b, a * b, a - b, a < b, a <= b <= a, a and b, (a,) <= (b,)
        floats = 0.0, -0.0, float("nan"), float("inf"), 1e308, 10**300
        seen = [f(a, b) for a in floats for b in floats]
    """,
    "a metaclass that compares": """
        seen = ["start"]
        class Meta(type):
            def __eq__(cls, other): seen.append("eq")
            def __hash__(cls): seen.append("hash"); return 1
        class A(metaclass=Meta):
            def __lt__(self, other): return 1
            def __add__(self, other): return 2
        a = A()
        seen += [a < a < a, (a,) < (a, 1), a + a, a and a and 1]
    """,
    "lifetimes": """
        import weakref
        class A:
            def __lt__(self, other): return True
        def fail(): raise KeyError
        def chain(a):
            try: a < fail() < 1
            except KeyError: pass
        def of_lists(a):
            try: [0] < [1, a] < fail()
            except KeyError: pass
        def cut_short(a, no=0): return [a] and no and 1
        def raising(a):
            try: return (a,) and a.missing
            except AttributeError: pass
        def plain(a): return [a] + [a], a < a, a or 0
        def outlives(use):
            a = A()
            reference = weakref.ref(a)
            use(a)
            del a
            return reference() is not None
        seen = list(map(outlives, [chain, of_lists, cut_short, raising, plain]))
    """,
    "a truth that is asked twice": """
        seen = []
        class A:
            def __bool__(self): return not seen.append("asked")
        a = A()
        seen.append(not (1 and (a or 0)))
    """,
    "a warning's line": """
        import warnings
        class A:
            def __add__(self, other): warnings.warn("old", stacklevel=2)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            A() + 1
        seen = [each.lineno for each in caught]
    """,
    "a set's order": """
        def f(): return [n for n in {8, 16, 24, 32, 0, 40, 7}]
        seen = f()
        for n in {8, 16, 24, 32, 0, 40, 7}: seen.append(n)
    """,
    "a byte-order mark": b"\xef\xbb\xbfa = '\xc3\xa9'\r\nseen = a + a, len(a) + 1\r\n",
    "latin-1": b"# coding: latin-1\n\xe9 = '\xe9'\nseen = \xe9 * 2",
    "old line ends": b"a = '''1\r2'''\r\x0c\rseen = a * 2\r",
    "a long ladder": "def f(a):\n if a == 0: return 0\n"
    + "".join(f" elif a == {n}: return a + {n}\n" for n in range(1, 600))
    + "seen = f(599), f(600)",
    "a long sum": "a = 2\nseen = " + " + ".join(["a"] * 900),
    "a long text": "a = 'b'\nseen = " + " + ".join(["'c'", "a"] * 450),
    "a long literal": "seen = " + " + ".join(["1"] * 900),
    "a long choice": "a = 299\nseen = " + "".join(f"{n} if a == {n} else " for n in range(300)) + "None",
    "a long pipeline": "seen = 'a'" + ".strip()" * 400 + " * 2",
}


def seen_by(code):
    return repr(executed(code, __name__=__name__)["seen"])


@pytest.mark.parametrize("source", PROGRAMS.values(), ids=PROGRAMS)
def test_instrumenting_changes_nothing_that_a_program_sees(tmp_path, source):
    source = source if isinstance(source, bytes) else dedent(source)
    limit = sys.getrecursionlimit()
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        program = Measured(tmp_path, source)
        assert seen_by(program.code) == seen_by(compile(source, program.path, "exec"))
    assert program.take() & set(program.mutants)
    assert sys.getrecursionlimit() == limit


def test_probes_raise_no_warning_about_bytes(tmp_path):
    source = """
        class Any:
            def __gt__(self, other): return True
        def f(a, b): return a and b, a or b, [Any(), a] > [0, b], (0, a) < (1, b), 1 < 0 < a
        f(b"a", "a"), f("", b""), f(b"", 0)
    """
    script = "import sys, pathlib, measured; exec(measured.Measured(pathlib.Path(), sys.argv[1]).code, {})"
    path = os.pathsep.join(map(os.path.abspath, sys.path))
    command = [sys.executable, "-W", "error", "-bb", "-c", script, dedent(source)]
    result = subprocess.run(
        command, cwd=tmp_path, env={**os.environ, "PYTHONPATH": path}, capture_output=True, check=False
    )
    assert (result.returncode, result.stderr) == (0, b"")
