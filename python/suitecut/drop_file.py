"""Reads the dropped tests from what `suitecut reduce --dropped` writes: a list, pytest's arguments or JSON."""

import codecs
import json
import re
from pathlib import Path

FORMAT_VERSIONS = (1, 2)
WRITE_IT = "write it with: suitecut reduce INPUT --dropped -o FILE"


class DropFileError(Exception):
    """What is wrong with the file, and how to put it right."""


def read(path: Path) -> list[str]:
    text = _text(path)
    # A test's name may start with a brace too.
    is_result = text.lstrip().startswith("{") and ('"format_version"' in text or '"selected"' in text)
    names = _in_result(text) if is_result else _in_list(text)
    if names and not any("::" in name for name in names):
        raise DropFileError(
            f"it has no node id such as tests/test_a.py::test_b, but {names[0][:100]!r}; "
            "reduce a run of: pytest --cov=PACKAGE --cov-context=test"
        )
    return names


def _text(path: Path) -> str:
    try:
        data = path.read_bytes()
        # Windows PowerShell redirects into UTF-16.
        is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except OSError as error:
        raise DropFileError(f"cannot read {path}: {error.strerror}; {WRITE_IT}") from None
    except UnicodeDecodeError:
        raise DropFileError(f"it is not UTF-8 text; {WRITE_IT}") from None


def _in_list(text: str) -> list[str]:
    # `splitlines` would also end a line at characters that a name may have.
    lines = re.split("[\r\n]", text)
    return [_unquoted(line.removeprefix("--deselect=")) for line in lines if line.strip()]


def _unquoted(line: str) -> str:
    """A name with a line break is written as a JSON string."""
    try:
        return str(json.loads(line)) if line.startswith('"') else line
    except ValueError:
        return line


def _in_result(text: str) -> list[str]:
    try:
        result = json.loads(text)
    except ValueError as error:
        raise DropFileError(f"it is not a whole result: {error}; {WRITE_IT}") from None
    version = result.get("format_version")
    if version not in FORMAT_VERSIONS:
        raise DropFileError(f"it has format {version!r}, which this version does not know; upgrade suitecut")
    names = result.get("dropped")
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise DropFileError(f"this result does not name the dropped tests; {WRITE_IT}")
    return names
