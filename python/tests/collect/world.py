"""What generated programs call, and what can be seen of a run."""

import traceback
from typing import NamedTuple

from measured import executed

FILE = "program.py"


class Exhausted(BaseException):
    pass


class Seen(NamedTuple):
    result: str
    log: list


class Loud:
    """Logs its operators and its truth. A negative one has no truth."""

    def __init__(self, number, log):
        self.number, self.log = number, log

    def __repr__(self):
        return f"Loud({self.number})"

    def __bool__(self):
        self.log.append(("operator", "bool", self.number))
        if self.number < 0:
            raise ValueError("no truth")
        return bool(self.number)


def _logging(name):
    def method(self, other):
        self.log.append(("operator", name, self.number, repr(other)))
        return Loud((self.number + len(name)) % 3, self.log)

    return method


for _name in ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and", "or", "xor"]:
    for _prefix in "", "r", "i":
        setattr(Loud, f"__{_prefix}{_name}__", _logging(_prefix + _name))
for _name in "lt", "le", "gt", "ge", "eq", "ne":
    setattr(Loud, f"__{_name}__", _logging(_name))


def described(value):
    if not isinstance(value, BaseException):
        return repr(value)
    lines = [line for frame, line in traceback.walk_tb(value.__traceback__) if frame.f_code.co_filename != __file__]
    return f"{value!r} at {lines}"


class World:
    """A program, imported."""

    def __init__(self, code):
        self.log, self.branches = [], set()
        self._fuel, self._depth = 40, 0
        names = ["note", "spend", "is_tired", "again", "took", "way", "small", "kept"]
        self.names = executed(code, **{name: getattr(self, name) for name in names})

    def run(self, arguments):
        """A string among the arguments that is a numeral stands for a `Loud`."""
        self.log, self._fuel = [], 40
        values = [
            Loud(int(each), self.log) if isinstance(each, str) and each[-1:].isdigit() else each for each in arguments
        ]
        try:
            return Seen(described(self.names["main"](*values)), self.log)
        except (Exception, Exhausted) as error:  # noqa: BLE001
            return Seen(described(error), self.log)

    def note(self, value):
        self.log.append(("note", described(value)))
        return value

    def spend(self):
        self._fuel -= 1
        if self._fuel < 0:
            raise Exhausted

    def is_tired(self):
        self.spend()
        return self._fuel % 3 == 0

    def again(self, function, a, b, c):
        if self._depth == 2:
            return a
        self._depth += 1
        try:
            return function(b, c, a)
        finally:
            self._depth -= 1

    def took(self, branch):
        self.branches.add(branch)

    def way(self, condition, outcome):
        self.took(f"{condition} {outcome}")
        return outcome

    @staticmethod
    def small(value):
        return value % 3 if isinstance(value, int) else 1

    @staticmethod
    def kept(value):
        """Bounds what a variable holds, so that no mutant can fill the memory."""
        if isinstance(value, str | tuple | list):
            return value[:2]
        return value % 10 if type(value) is int and abs(value) > 9 else value
