"""What the workbook parser does not tell: how much memory a sheet will take, since it cannot be
stopped once it asks for too much; formulas without a value; and the merged cells of an ods file.
"""

import io
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from typing import IO
from xml.etree import ElementTree

import numpy as np

from occ_core.arrays import Ints
from occ_core.data import limits
from occ_core.errors import OccError

Merge = tuple[tuple[int, int], tuple[int, int]]  # the first and the last cell, as (row, column)

# The address of a cell that has contents, and whether they are a formula with no value after it.
_CELL = re.compile(
    rb"""[<:]c\s[^<>]*?\br\s*=\s*["']([A-Za-z]+)(\d{1,12})[^<>]*(?<!/)>"""
    rb"(?:(?<!str\">)<f[^<>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?(</c>))?"
)
# Text is stored once, in a list, and a cell gives its place there. The parser copies it each time.
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
_TEXT_PLACE = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,12})""")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class Survey:
    rows: int = 0  # up to the last filled cell
    columns: int = 0
    filled: int = 0
    unsaved: set[str] = field(default_factory=set)  # letters of columns with such formulas
    merges: list[Merge] | None = None  # None where the parser finds them


def survey_sheets(file: IO[bytes]) -> dict[str, Survey]:
    file.seek(0)
    if file.read(2) != b"PK":
        return defaultdict(Survey)  # an xls sheet has at most 65,536 rows of 256 cells
    with zipfile.ZipFile(file) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.check_workbook(file.seek(0, io.SEEK_END), unpacked)
        parts = {name.lower(): name for name in archive.namelist()}
        if "content.xml" in parts:
            return _survey_ods(archive.open("content.xml"))
        if "xl/workbook.xml" not in parts:
            raise OccError("This zip file holds no CSV file, and is not an xlsx or ods workbook.")
        texts = archive.read(name) if (name := parts.get("xl/sharedstrings.xml")) else b""
        lengths = np.diff([*(found.start() for found in _SHARED_TEXT.finditer(texts)), len(texts)])
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        targets = {link.get("Id"): link.attrib["Target"].lower() for link in links}
        surveys = {}
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("*/{*}sheet"):
            target = next(targets[link] for key, link in sheet.items() if key.endswith("}id"))
            part = parts["xl/" + target.removeprefix("/").removeprefix("xl/")]
            surveys[sheet.attrib["name"]] = _survey_xlsx(archive.open(part), lengths)
        return surveys


def _survey_xlsx(part: IO[bytes], text_lengths: Ints) -> Survey:
    survey, text_bytes, block = Survey(), 0, b""
    while more := part.read(2**20):
        block = block[-1000:] + more  # blocks overlap a little, so that no cell is cut in two
        if cells := _CELL.findall(block):
            letters, digits, _ = map(set, zip(*cells, strict=True))
            survey.rows = max(survey.rows, *map(int, digits))
            survey.columns = max(survey.columns, *map(_column_number, letters))
            survey.filled += len(cells)
            survey.unsaved |= {column.decode() for column, _, unsaved in cells if unsaved}
        if len(text_lengths) and (places := _TEXT_PLACE.findall(block)):
            text_bytes += int(text_lengths[list(map(int, places))].sum())
            limits.check_bytes(text_bytes)
    return survey


def _survey_ods(content: IO[bytes]) -> dict[str, Survey]:
    """The parser loads all sheets of an ods file at once, so each must be within the limits."""
    surveys, merges, row, text_bytes = {}, list[Merge](), 0, 0
    survey = Survey(merges=merges)
    for _, element in ElementTree.iterparse(content):
        if element.tag == f"{_ODS}table":
            limits.check_sheet(survey.rows, survey.columns, survey.filled)
            surveys[element.attrib[f"{_ODS}name"]] = survey
            survey, row = Survey(merges=(merges := [])), 0
        elif element.tag == f"{_ODS}table-row":
            column, height = 0, int(element.get(f"{_ODS}number-rows-repeated", 1))
            for cell in element:
                width = int(cell.get(f"{_ODS}number-columns-repeated", 1))
                if (span := int(cell.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                    merges.append(((row, column), (row + span - 1, column)))
                column += width
                if len(cell) or any("value" in key for key in cell.attrib):
                    survey.rows, survey.columns = row + height, max(survey.columns, column)
                    survey.filled += 1
                    text_bytes += height * width * len("".join(cell.itertext()))
            limits.check_bytes(text_bytes)
            row += height
            element.clear()
    return surveys


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters.upper()[:-9:-1]))
