"""A text file's lines: one at a time as text, or many at once as UTF-8."""

import io
import re
from collections.abc import Iterator
from typing import IO

import pyarrow as pa

_LINE_END = re.compile(rb"[\r\n]")


class Lines:
    """Unlike a text stream, this hands Arrow a UTF-8 file's bytes without decoding them first."""

    def __init__(self, file: IO[bytes], encoding: str) -> None:
        self._file = io.BufferedReader(
            pa.transcoding_input_stream(pa.PythonFile(file, "r"), encoding, "utf-8")
        )

    def __iter__(self) -> Iterator[str]:
        return map(bytes.decode, iter(self._rest_of_line, b""))

    def block(self, size: int, start: bytes) -> bytes:
        """`start`, then whole lines of about `size` bytes."""
        return b"".join([start, self._file.read(size), self._rest_of_line()])

    def _rest_of_line(self) -> bytes:
        line, end = b"", None
        while not end and (ahead := self._file.peek()):
            end = _LINE_END.search(ahead)
            line += self._file.read(end.end() if end else len(ahead))
        if line.endswith(b"\r") and self._file.peek().startswith(b"\n"):
            line += self._file.read(1)
        return line
