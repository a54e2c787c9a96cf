"""JSON lines to and from the program."""

import json
import socket
from collections.abc import Iterator
from typing import Any

from .job import as_line

# A project may forbid its tests to open one.
_Socket = socket.socket


class Channel:
    def __init__(self, address: str) -> None:
        self._socket = _Socket(socket.AF_UNIX)
        self._socket.connect(address)
        self._socket.settimeout(None)
        self._lines = self._socket.makefile("rb")

    def __iter__(self) -> Iterator[Any]:
        """It ends when the program does."""
        return map(json.loads, self._lines)

    def send(self, message: object) -> None:
        self._socket.sendall(as_line(message))

    def close(self) -> None:
        self._lines.close()
        self._socket.close()
