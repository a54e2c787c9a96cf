"""Seeded random programs, each with a twin that reports the branches it takes.

Every compound operand, condition and returned value has its own parentheses, so that `editor` needs no parser.
"""

import random
import re

ARITHMETIC = ["+", "+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^"]
RELATIONS = ["<", "<=", ">", ">=", "==", "!="]
LITERALS = ["0", "0", "1", "1", "2", "3", "-1", "0.0", "1.5", "True", "False"]
RARE_LITERALS = ["None", "''", "'ab'", "(1, 2)", "[0]", "(1 + 2)", "(1 // 0)"]
# `$if(` and `$)` enclose a condition of that kind. A line that starts with `#>` is code in the twin alone.
OPENING = re.compile(r"\$(\w+)\(")


def _plain(text):
    return OPENING.sub("(", text).replace("$)", ")")


def generate(seed):
    """The source and its twin."""
    plain, twin = [], []
    for number, line in enumerate(_Writer(seed).module().splitlines(), 1):
        plain.append(_plain(line))

        def reporting(match, number=number):
            column = len(_plain(match.string[: match.end()])) + 1
            return f"way('{number}:{column} branch: {match[1]}', True if ("

        twin.append(OPENING.sub(reporting, line).replace("$)", ") else False)").replace("#> ", ""))
    return "\n".join(plain) + "\n", "\n".join(twin) + "\n"


class _Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.text = ""
        self.callees = []

    def atom(self):
        return self.pick(self.random.choices(["abc", LITERALS, RARE_LITERALS], [30, 12, 1])[0])

    def operand(self, depth):
        return self.atom() if depth <= 0 or self.random.random() < 0.3 else f"({self.expression(depth)})"

    def condition(self, kind, depth=2):
        # A constant condition has no branches.
        return f"${kind}({self.expression(depth) if self.random.random() < 0.9 else self.pick('abc')}$)"

    def right_of(self, operator, depth):
        return f"small({self.operand(depth)})" if operator in ("**", "<<") else self.operand(depth)

    def expression(self, depth):
        def x():
            return self.operand(depth - 1)

        gap, operator = self.pick([" "] * 5 + ["\n "]), self.pick(ARITHMETIC)
        forms = [
            (
                5,
                lambda: (
                    f"{self.pick('abc') if depth == 1 else x()}{gap}{operator} {self.right_of(operator, depth - 1)}"
                ),
            ),
            (4, lambda: f"{x()} {self.pick(RELATIONS)}{gap}{x()}"),
            (2, lambda: x() + "".join(f"{gap}{self.pick(RELATIONS)} {x()}" for _ in range(self.pick([2, 2, 3])))),
            (6, lambda: f"{gap}{self.pick(['and', 'or'])} ".join(x() for _ in range(self.pick([2, 2, 3])))),
            (2, lambda: f"not{gap}{x()}"),
            (1, lambda: f"{self.pick('abc')} {self.pick(['is', 'is not'])} None"),
            (1, lambda: f"{x()} {self.pick(['in', 'not in'])} [{x()}, {x()}]"),
            (1, lambda: f"{x()}{gap}if {self.condition('if', max(depth - 1, 1))} else {x()}"),
            (2, lambda: f"note({x()})"),
            (1, lambda: f"len([{x()} for c in [a, b] if {self.condition('filter', max(depth - 1, 1))}])"),
            (1, lambda: f"(lambda c: {x()})({x()})"),
            (len(self.callees), lambda: self.pick(self.callees).format(f"kept({x()}), b, c")),
        ]
        return self.random.choices([form for _, form in forms], [weight for weight, _ in forms])[0]()

    def line(self, indent, text):
        """Returns the line's place."""
        place = f"{self.text.count(chr(10)) + 1}:{4 * indent + 1}"
        self.text += "    " * indent + text + "\n"
        return place

    def opening(self, indent, head, branch, shift=0):
        line, column = self.line(indent, head).split(":")
        self.line(indent + 1, f"#> took('{line}:{int(column) + shift} branch: {branch}')")
        return f"{line}:{column}"

    def simple(self, indent):
        name, operator = self.pick("abc"), self.pick(ARITHMETIC)
        target = self.pick([name, name, "note([a])[0]"])
        forms = [
            lambda: f"{name} = kept({self.expression(3)})",
            lambda: f"note({self.expression(2)})",
            lambda: f"{target} {operator}= {self.right_of(operator, 1)}; {name} = kept({name})",
        ]
        self.line(indent, self.pick(forms)())

    def statement(self, indent, depth):
        kind = self.pick(["if", "if", "while", "for", "match", "assert", "guard", "return", "simple"]) if depth else ""
        inner = indent + 1
        if kind == "if":
            for head in ["if", "elif"][: self.pick([1, 2])]:
                self.line(indent, f"{head} {self.condition('if')}:")
                self.statement(inner, depth - 1)
            if self.pick([True, False]):
                self.line(indent, "else:")
                self.simple(inner)
        elif kind == "while":
            self.line(indent, f"while {self.condition('while')}:")
            self.line(inner, "if $if(is_tired()$): break")
            self.simple(inner)
        elif kind == "for":
            place = self.opening(indent, f"for c in {self.pick(['[a, b]', 'range(small(a))'])}:", "for body")
            self.line(inner, f"if {self.condition('if', 1)}: {self.pick(['break', 'continue'])}")
            self.statement(inner, depth - 1)
            self.line(indent, f"#> else: took('{place} branch: for end')")
        elif kind == "match":
            place = self.line(indent, f"match ({self.expression(1)}):")
            for pattern in "0 | 1", f"int() if {self.condition('guard', 1)}":
                self.opening(inner, f"case {pattern}:", "case", len("case "))
                self.simple(inner + 1)
            self.line(inner, f"#> case _: took('{place} branch: no case')")
        elif kind == "assert":
            self.line(indent, f"assert {self.condition('assert')}")
        elif kind == "guard":
            self.line(indent, f"if {self.condition('if')}: raise ValueError(a)")
        elif kind == "return":
            self.line(indent, f"if {self.condition('if', 1)}: return ({self.expression(2)})")
        else:
            self.simple(indent)

    def function(self, indent, name, parameters="a, b, c"):
        self.opening(indent, f"def {name}({parameters}):", f"enter {name}")
        self.line(indent + 1, "spend()")

    def module(self):
        """A helper of some kind, and `main`, which may call it and itself."""
        self.line(0, "a, b, c = 1, 2, 0")
        kind = self.pick(["generator", "closure", "method"])
        if kind == "generator":
            self.function(0, "each")
            self.line(1, f"yield ({self.expression(2)})")
            self.line(1, f"yield (yield a) {self.pick(['or', 'and', '!='])} {self.operand(1)}")
            self.callees.append("list(each({})).pop()")
        elif kind == "closure":
            self.function(0, "make", "c")
            self.function(1, "inner", "a, b, _")
            self.line(2, f"return ({self.expression(2)})")
            self.line(1, "return (inner)")
            self.line(0, "made = make(2)")
            self.callees += ["made({})", "make(a)({})"]
        else:
            self.line(0, "class Thing:")
            self.line(1, f"__private = a {self.pick(['+', '*', '<', 'or'])} 2")
            self.function(1, "method", "self, a, b, c")
            self.line(2, f"return (self.__private {self.pick(['+', 'and'])} {self.operand(2)})")
            self.callees.append("Thing().method({})")
        self.function(0, "main")
        self.callees.append("again(main, {})")
        for _ in range(2):
            self.line(1, "try:")
            self.statement(2, 2)
            self.opening(1, "except Exception as error:", "except")
            self.line(2, "note(error)")
        self.line(1, f"return ({self.expression(3)})")
        return self.text
