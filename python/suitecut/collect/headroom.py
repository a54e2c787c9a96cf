"""Room to walk a deep syntax tree, such as that of a long `elif` ladder."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# A level of the tree takes about four frames. Python 3.10 keeps them on the C stack, which holds this many.
MOST_FRAMES = 10_000
# The limit belongs to the whole process.
_lock = threading.RLock()


@contextmanager
def headroom() -> Iterator[None]:
    with _lock:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, MOST_FRAMES))
        try:
            yield
        finally:
            sys.setrecursionlimit(limit)
