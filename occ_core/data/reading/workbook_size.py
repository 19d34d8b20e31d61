"""Measuring a workbook first: its parser cannot be stopped once it asks for too much memory."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO

import numpy as np

from occ_core.arrays import Ints
from occ_core.data import limits
from occ_core.errors import OccError

# The address of a cell that has contents.
_ADDRESS = re.compile(rb"""[<:]c\s[^<>]*?\br\s*=\s*["']([A-Za-z]+)(\d{1,12})[^<>]*(?<!/)>""")
# Text is stored once, in a list, and a cell gives its place there. The parser copies it each time.
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
_TEXT_PLACE = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,12})""")


def check_unpacked_size(file: IO[bytes]) -> None:
    with zipfile.ZipFile(file) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise OccError("This zip file is not an xlsx workbook. Unpack it, or save it as xlsx.")
        unpacked = sum(member.file_size for member in archive.infolist())
    limits.check_workbook(file.seek(0, io.SEEK_END), unpacked)


def check_sheets(file: IO[bytes]) -> None:
    check_unpacked_size(file)
    with zipfile.ZipFile(file) as archive:
        lengths, text_bytes = _text_lengths(archive), 0
        for name in archive.namelist():
            rows, columns, filled = 0, 0, 0
            for block in _blocks(archive, name):
                if addresses := _ADDRESS.findall(block):
                    letters, digits = map(set, zip(*addresses, strict=True))
                    rows = max(rows, *map(int, digits))
                    columns = max(columns, *map(_column_number, letters))
                    filled += len(addresses)
                    limits.check_sheet(rows, columns, filled)
                if len(lengths) and (places := _TEXT_PLACE.findall(block)):
                    text_bytes += int(lengths[list(map(int, places))].sum())
                    limits.check_bytes(text_bytes)


def _text_lengths(archive: zipfile.ZipFile) -> Ints:
    names = [name for name in archive.namelist() if name.lower() == "xl/sharedstrings.xml"]
    texts = b"".join(map(archive.read, names))
    return np.diff([*(found.start() for found in _SHARED_TEXT.finditer(texts)), len(texts)])


def _blocks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """They overlap a little, so that no cell is cut in two."""
    tail = b""
    with archive.open(name) as part:
        while block := part.read(2**20):
            yield tail + block
            tail = block[-1000:]


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters.upper()[:-9:-1]))
