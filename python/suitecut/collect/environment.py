"""What tests run under besides the project's code: the interpreter, the packages and pytest's settings."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..digests import digest, of_path


def interpreter() -> str:
    return f"{sys.implementation.name} {sys.version.split()[0]} on {sys.platform}"


def packages(sources: list[str] | None) -> dict[str, dict[str, Any]]:
    """With `sources`, also each one's import names, and whether it is known by its files instead."""
    found: dict[str, dict[str, Any]] = {}
    for folder in _records():
        name, _, version = os.path.basename(folder).rpartition(".")[0].partition("-")
        package: dict[str, Any] = {"version": version}
        if sources is not None:
            files = _text(folder, "RECORD").splitlines()
            starts = tuple(source.replace(".", "/") + end for source in sources for end in ("/", ".py,"))
            package["modules"] = sorted({re.split("[/.,]", line)[0] for line in files})
            is_editable = re.search(r'"editable":\s*true', _text(folder, "direct_url.json"))
            package["is_project"] = bool(is_editable) or any(line.startswith(starts) for line in files)
        found.setdefault(re.sub("[-_.]+", "-", name).lower(), package)
    return found


def _records() -> Iterator[str]:
    for folder in sys.path:
        # A checkout's own `.egg-info` comes and goes with its builds.
        endings = (".dist-info", ".egg-info") if folder.endswith("-packages") else ".dist-info"
        with suppress(OSError):
            yield from (os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name.endswith(endings))


def _text(*parts: str) -> str:
    with suppress(OSError), open(os.path.join(*parts), encoding="utf-8", errors="replace") as file:
        return file.read()
    return ""


def settings(path: str) -> str | None:
    """A digest of what pytest takes from this file, or `None` if that is nothing."""
    text = _text(path)
    is_for_pytest = "pytest" in os.path.basename(path) and os.path.isfile(path)
    if "pytest" not in text and not is_for_pytest:
        return None
    try:
        section = _toml_section(text) if path.endswith(".toml") else _ini_section(text)
    # Each parser has errors of its own, and pytest will tell of them.
    except Exception:  # noqa: BLE001
        return of_path(path)
    return digest(ascii(section).encode()) if section or is_for_pytest else None


def _toml_section(text: str) -> object:
    if sys.version_info >= (3, 11):
        from tomllib import loads
    else:
        from tomli import loads  # type: ignore[import-not-found,unused-ignore]
    document = loads(text)
    return document.get("pytest") or document.get("tool", {}).get("pytest")


def _ini_section(text: str) -> object:
    from configparser import RawConfigParser

    parser = RawConfigParser()
    parser.read_string(text)
    return [dict(parser[name]) for name in ("pytest", "tool:pytest") if name in parser]
