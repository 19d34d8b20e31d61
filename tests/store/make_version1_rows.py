"""Stores files that release 0.1 read differently from today. Run it with that release, once."""

import io
from pathlib import Path

import numpy as np
import openpyxl

from occ_core.data.roles import Roles
from occ_core.data.source import File, Source
from occ_core.store.folder import Folder

FOLDER = Path(__file__).parent / "version1_rows"
VALUES = np.random.default_rng(0).normal(size=(30, 3)).round(2).tolist()
NAMES = ["plot", "a", "b", "c", "label"]
ROWS = [[f"P{n}", *values, int(n % 3 == 0)] for n, values in enumerate(VALUES)]


def text(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows).encode()


def book(*sheets):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
    sheet.merge_cells("A3:A6")
    workbook.save(file)
    return file.getvalue()


def sources():
    total, mean = ["Total", 1, 2, 3], ["Mean", 0.1, 0.2, 0.3]
    strays = {5: '"El Alto', 20: 'pipe of 12"'}
    quoted = [[*row, strays.get(n, "town")] for n, row in enumerate(ROWS)]
    unlabeled = [row[:4] for row in [NAMES, *ROWS]]
    for name, first, second in [
        ("footnotes", book([NAMES, *ROWS, total, mean, [], ["Source: a survey"]]), None),
        ("swallowed", text([[*NAMES, "place"], *quoted], "\t"), None),
        ("first_row", text([NAMES, ["P", "bdl", "LOD", "trace", ""], *ROWS, [*total, 9]]), None),
        ("two_files", text([*unlabeled[:12], mean]), book([*unlabeled[:20], total], unlabeled)),
    ]:
        yield name, Source(File("found", first), second and File("others", second), Roles())


if __name__ == "__main__":
    for name, source in sources():
        (FOLDER / name).mkdir(parents=True)
        Folder(FOLDER / name).write_data(source, source.dataset())
