"""Refuses what Python code in a copy would write to the checkout, by whatever path it got there."""

import os
import sys
from pathlib import Path
from typing import Any

from .importer import is_within

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Each with how many of its first arguments are paths.
_CHANGES = {
    **dict.fromkeys(["os.remove", "os.rmdir", "os.mkdir", "os.truncate", "os.chmod", "shutil.rmtree"], 1),
    "os.rename": 2,
}


def protect(originals: list[str], links: list[str], scratch: str) -> None:
    """The repositories around the originals count too, unless one is the home folder."""
    above = (folder for original in originals for folder in Path(original).parents)
    repositories = [str(it) for it in above if (it / ".git").exists() and not Path.home().is_relative_to(it)]
    protected, linked, scratch = [*originals, *repositories], frozenset(links), os.path.realpath(scratch)
    copies = {os.path.dirname(os.path.realpath(os.environ["TMPDIR"])), scratch}

    def is_kept(path: str, follows_link: bool) -> bool:
        folder, name = os.path.split(full := os.path.abspath(path))
        real = os.path.realpath(full) if follows_link else os.path.join(os.path.realpath(folder), name)
        is_original = any(is_within(real, it) for it in protected) and not any(is_within(real, it) for it in copies)
        return is_original or follows_link and full in linked or not linked.isdisjoint(map(str, Path(full).parents))

    def refuse(path: Any, follows_link: bool) -> None:
        if isinstance(path, str | bytes | os.PathLike) and is_kept(name := os.fsdecode(path), follows_link):
            raise PermissionError(f"suitecut did not copy {name}, so it is read-only here")

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and arguments[2] & _WRITING:
            refuse(arguments[0], follows_link=True)
        elif event in _CHANGES and not (event == "os.mkdir" and os.path.isdir(arguments[0])):
            for path in arguments[: _CHANGES[event]]:
                refuse(path, follows_link=event in ("os.truncate", "os.chmod"))

    sys.addaudithook(audit)
