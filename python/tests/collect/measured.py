"""Instruments a source file, and names what has been hit."""

from collections import Counter

from suitecut.collect import probes, sites, syntax
from suitecut.collect.statements import instrument


def executed(code, **names):
    """The module's names."""
    names.setdefault("__name__", "program")
    exec(code, names)  # noqa: S102
    return names


def _labels(changes):
    seen = Counter()
    for change in changes:
        label = f"program.py:{change.line}:{change.column + 1} {change.operator}: {change.text}"
        seen[label] += 1
        yield label if seen[label] == 1 else f"{label} #{seen[label]}"


class Measured:
    def __init__(self, folder, source):
        path = folder / "program.py"
        path.write_bytes(source if isinstance(source, bytes) else source.encode())
        self.path = str(path)
        probes.publish()
        sites.take()
        tree, catalog = instrument(syntax.parse(self.path), "program.py")
        self.code = syntax.compiled(tree, self.path)
        self.labels = list(_labels(catalog.changes))
        self.mutants = [label for label in self.labels if " branch: " not in label]

    def take(self):
        mask = sites.take().hit.get("program.py", 0)
        return {label for position, label in enumerate(self.labels) if mask >> position & 1}
