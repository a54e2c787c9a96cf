"""What tells that a file or a folder has changed."""

import hashlib
import os

# Running the tests makes these, so they are no change.
BY_PRODUCTS = frozenset({"__pycache__", ".pytest_cache", ".hypothesis", ".mypy_cache", ".ruff_cache"})


def digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()


def of_path(path: str) -> str | None:
    """Of a file's bytes, or of the names in a folder. `None` for anything else, or nothing."""
    try:
        if os.path.isdir(path):
            return digest(os.fsencode("/".join(["", *sorted(set(os.listdir(path)) - BY_PRODUCTS)])))
        if not os.path.isfile(path):
            return None
        hashed = hashlib.blake2b(digest_size=16)
        with open(path, "rb") as file:
            while block := file.read(1 << 20):
                hashed.update(block)
        return hashed.hexdigest()
    except OSError:
        return None
