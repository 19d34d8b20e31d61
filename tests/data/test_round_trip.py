"""Random tables, written in random dialects, read back as they were."""

import csv
import gzip
import io

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from occ_core.data.table import read_rows, read_table

NAMES = ["depth", "Größe", "site name", "a;b", "x, y", 'the "best"', "NA", "pH", "t|2", "1st"]
WORDS = ["oak", "Zürich", "a, b", "c;d", 'say "hi"', "two\nlines", "5 m tall", "x|y", "née", "=A1"]


@st.composite
def tables(draw):
    rng, rows = np.random.default_rng(draw(st.integers(0, 2**16))), draw(st.integers(3, 40))
    kinds = draw(st.lists(st.sampled_from(["real", "whole", "word", "date"]), max_size=5))
    kinds.insert(draw(st.integers(0, len(kinds))), "anchor")
    frame = pd.DataFrame()
    for name, kind in zip(draw(st.permutations(NAMES)), kinds, strict=False):
        frame[name] = {
            "anchor": rng.integers(-9999, 9999, rows) + 0.25,  # shows the decimal mark
            "real": rng.normal(0, 10.0 ** rng.integers(-2, 7), rows).round(rng.integers(1, 5)),
            "whole": rng.integers(-50, 10 ** rng.integers(1, 8), rows).astype(float),
            "word": rng.choice(WORDS, rows),
            "date": np.datetime64("1999-12-25", "us") + rng.integers(0, 9999, rows).astype("m8[D]"),
        }[kind]
        if kind != "anchor" and draw(st.booleans()):
            frame[name] = frame[name].mask((rng.random(rows) < 0.2) & (frame.index > 0))
    return frame


DIALECTS = st.fixed_dictionaries(
    {
        "delimiter": st.sampled_from(",;\t|"),
        "decimal": st.sampled_from(".,"),
        "thousands": st.booleans(),
        "gap": st.sampled_from(["", "NA", "NaN", "null"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "newline": st.sampled_from(["\n", "\r\n"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "title": st.sampled_from(["", "Field data\n\n", "# exported today\n"]),
        "trailing": st.booleans(),
        "zipped": st.booleans(),
    }
)


def cells_of(frame, dialect):
    def spell(value):
        if pd.isna(value):
            return dialect["gap"]
        if isinstance(value, float):
            text = f"{value:{',' * dialect['thousands']}}".removesuffix(".0")
            return text.translate({44: ".", 46: ","}) if dialect["decimal"] == "," else text
        return str(value).removesuffix(" 00:00:00")

    return [[spell(value) for value in row] for row in frame.itertuples(index=False)]


def write(header, cells, dialect):
    file = io.StringIO()
    file.write(dialect["title"])
    csv.writer(
        file,
        delimiter=dialect["delimiter"],
        quoting=dialect["quoting"],
        lineterminator=dialect["newline"],
    ).writerows([*row, *[""] * dialect["trailing"]] for row in [header, *cells])
    data = file.getvalue().encode(dialect["encoding"])
    return gzip.compress(data) if dialect["zipped"] else data


@settings(max_examples=200)
@given(tables(), DIALECTS)
def test_a_table_reads_back(frame, dialect):
    if frame.shape[1] == 1:  # nothing would show that its name's punctuation is no separator
        frame.columns = ["depth"]
    cells = cells_of(frame, dialect)
    data = write(frame.columns, cells, dialect)
    pd.testing.assert_frame_equal(read_table(data).frame, frame)
    assert read_rows(data).fillna("").to_numpy().tolist() == cells
