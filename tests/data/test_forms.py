"""A file as people really save it reads the same as a clean one."""

import csv
import gzip

import numpy as np
import pandas as pd
import pytest

from occ_core.data.options import ReadOptions
from occ_core.data.reading import records
from occ_core.data.table import read_rows, read_table
from occ_core.errors import OccError
from tests.data.tables import survey, to_csv, to_xlsx

CLEAN = survey()
TEXT = to_csv(CLEAN)
HEADER, *LINES = TEXT.splitlines()


def lines(*parts):
    return "\n".join(parts) + "\n"


def grouped(thousands, decimal, **dialect):
    def write(value):
        return f"{value:,}".removesuffix(".0").translate({44: thousands, 46: decimal})

    return to_csv(CLEAN, float_format=write, **dialect)


def depths(spell):
    return to_csv(CLEAN.assign(depth=CLEAN["depth"].map(spell)))


FORMS = {
    "clean": TEXT,
    "tabs": to_csv(CLEAN, sep="\t"),
    "bars": to_csv(CLEAN, sep="|"),
    "spaces": to_csv(CLEAN, sep=" ", na_rep="NA"),
    "semicolons and decimal commas": to_csv(CLEAN, sep=";", decimal=","),
    "quoted decimal commas": to_csv(CLEAN, decimal=","),
    "thousands commas": grouped(",", "."),
    "thousands points": grouped(".", ",", sep=";"),
    "thousands spaces": grouped("\u00a0", ",", sep=";"),
    "thousands apostrophes": grouped("'", ".", sep=";"),
    "exponents": to_csv(CLEAN, float_format="%.6E"),
    "typographic minus": depths(lambda value: str(value).replace("-", "−")),
    "negatives in brackets": depths(lambda value: f"({-value})" if value < 0 else value),
    "currency": depths(lambda value: f"{value} €"),
    "percent": depths(lambda value: f"{100 * value:.0f}%"),
    "BOM": TEXT.encode("utf-8-sig"),
    "BOM before a quote": to_csv(CLEAN, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "UTF-16": to_csv(CLEAN, sep="\t", lineterminator="\r\n").encode("utf-16"),
    "UTF-16 big-endian": ("\ufeff" + TEXT).encode("utf-16-be"),
    "cp1252": TEXT.encode("cp1252"),
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "CR CR LF": TEXT.replace("\n", "\r\r\n"),
    "no final newline": TEXT.rstrip(),
    "title": lines("Survey of 2024, second round", "", HEADER, *LINES),
    "padded title": lines("Survey,,,,,,", ",,,,,,", HEADER, *LINES),
    "export details": lines("Exported by,Ann", "Version,2", "# all sites", HEADER, *LINES),
    "separator hint": "sep=;\n" + to_csv(CLEAN, sep=";"),
    "group names": lines("Place,Sizes,Sizes,Sizes,Other,Other,Other", HEADER, *LINES),
    "units": lines(HEADER, ",m,kg,-,,,", *LINES),
    "units in brackets": lines(HEADER, "[-],[m],[kg],[n],[date],[yes/no],[0/1]", *LINES),
    "totals": lines(HEADER, *LINES, "Total,12.5,99.1,7,,,20"),
    "empty rows": lines(HEADER, "", *LINES[:9], "   ", ",,,,,,", *LINES[9:], ",,,,,,", ""),
    "trailing separators": TEXT.replace("\n", ",,\n"),
    "trailing separator in rows": lines(HEADER, *(line + "," for line in LINES)),
    "trailing separator in header": lines(HEADER + ",", *LINES),
    "trailing separator in one row": lines(HEADER, *LINES[:-1], LINES[-1] + ","),
    "spaces around values": to_csv(CLEAN, sep=";").replace(";", " ; "),
    "space before quotes": to_csv(CLEAN, sep="|")
    .replace("Süd, Ost", '"Süd, Ost"')
    .replace("|", ", "),
    "day first": to_csv(CLEAN, date_format="%d/%m/%Y"),
    "month first, short year": to_csv(CLEAN, date_format="%m/%d/%y"),
    "dates with points": to_csv(CLEAN, date_format="%d.%m.%Y"),
    "month names": to_csv(CLEAN, date_format="%d %b %Y"),
    "times": to_csv(CLEAN, date_format="%Y-%m-%dT01:00:00+01:00"),
    "twelve-hour times": to_csv(CLEAN, date_format="%m/%d/%Y 12:00 AM"),
    **{
        f"gaps as {gap}": to_csv(CLEAN, na_rep=gap)
        for gap in ["NA", "NaN", "n/a", "NULL", "None", "#N/A", "#DIV/0!", "?", "-", ".", " "]
    },
    "gzip": gzip.compress(TEXT.encode()),
    "Parquet": CLEAN.to_parquet(),
    "Parquet of text": CLEAN.astype("str").astype("category").to_parquet(),
    "xlsx": to_xlsx({"data": CLEAN}),
    "xlsx off the corner": to_xlsx({"data": CLEAN}, startrow=3, startcol=2),
    "xlsx after an empty sheet": to_xlsx({"blank": pd.DataFrame(), "data": CLEAN}),
}


def read(data, **options):
    return read_table(data.encode() if isinstance(data, str) else data, ReadOptions(**options))


@pytest.mark.parametrize("form", FORMS)
def test_form_reads_like_a_clean_file(form):
    table = read(FORMS[form])
    pd.testing.assert_frame_equal(table.frame, CLEAN)
    assert not table.doubts


@pytest.mark.parametrize("form", FORMS)
def test_the_options_as_read_read_the_file_the_same_way(form):
    table = read(FORMS[form])
    pd.testing.assert_frame_equal(read(FORMS[form], **vars(table.options)).frame, CLEAN)


@pytest.mark.parametrize("form", ["clean", "CRLF", "CR", "empty rows", "totals", "UTF-16"])
@pytest.mark.parametrize("block", [1, 150])
def test_blocks_do_not_show(form, block, monkeypatch):
    monkeypatch.setattr(records, "BLOCK_CHARACTERS", block)
    monkeypatch.setattr(records, "HEAD_ROWS", 8)
    monkeypatch.setattr(records, "TAIL_ROWS", 4)
    pd.testing.assert_frame_equal(read(FORMS[form]).frame, CLEAN)


@pytest.mark.parametrize("form", ["title", "units", "totals", "empty rows"])
def test_skipped_lines_are_mentioned(form):
    assert any(note.startswith("Skipped") for note in read(FORMS[form]).notes)


def test_options_show_how_the_file_was_read():
    text = "Title\n" + to_csv(CLEAN, sep=";", decimal=",", date_format="%d/%m/%Y")
    assert read(text.encode("cp1252")).options == ReadOptions(
        "cp1252", ";", ",", 1, True, None, True
    )


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_one_accent_deep_in_a_large_file(encoding):
    text = "name,value\n" + "plain text of some length,1.5\n" * 80_000 + "Müller,2.5\n"
    assert read(text.encode(encoding)).frame["name"].iloc[-1] == "Müller"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("padding", ["", "s"])
@pytest.mark.parametrize("word", ["–2", "°C", "µg/m³", "€", "’", "é", "ß", "Ærø", "½", "‰"])
def test_few_unusual_characters(word, padding, encoding):
    text = f"name{padding},x\n" + f"a {word},1.5\nb,2.5\n" * 5
    assert read(text.encode(encoding)).frame.iloc[0, 0] == f"a {word}"


def test_utf8_whose_mojibake_looks_tidy():
    assert read("x\n" + "−2.42\n0.5\n" * 20).frame["x"][0] == -2.42


def test_another_code_page_by_option():
    frame = read("имя,x\nдичь,1\n".encode("cp1251"), encoding="cp1251").frame
    assert frame["имя"].tolist() == ["дичь"]


@pytest.mark.parametrize("first_count", [7.0, np.nan])
def test_no_header(first_count):
    clean = CLEAN.copy()
    clean.loc[0, "count"] = first_count
    table = read(to_csv(clean, header=False))
    pd.testing.assert_frame_equal(
        table.frame, clean.set_axis([f"x{n}" for n in range(1, 8)], axis=1)
    )
    assert table.options.header is False


@pytest.mark.parametrize("names", [[0, 1, 2], [400, 410, 420], ["label", 400.5, 410.5]])
def test_numbers_as_column_names(names):
    frame = pd.DataFrame(np.random.default_rng(0).random((20, 3)).round(3), columns=names)
    assert read(to_csv(frame)).frame.columns.tolist() == [str(name) for name in names]


def test_header_by_option():
    assert read("1,2\n3,4\n5,6\n", header=True).frame.to_dict("list") == {"1": [3, 5], "2": [4, 6]}
    assert read("a,b\nc,d\n", header=False).frame.shape == (2, 2)


@pytest.mark.parametrize(
    "dialect", [{"quoting": csv.QUOTE_NONNUMERIC}, {"index_label": False, "sep": "\t"}]
)
def test_row_names_of_r(dialect):
    frame = read(to_csv(CLEAN, index=True, **dialect)).frame
    pd.testing.assert_frame_equal(frame.drop(columns="row name"), CLEAN)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("score\n1.5\n2\n", [1.5, 2]),
        ("score\n1,5\n2\n3,25\n", [1.5, 2, 3.25]),
        ('score\n1.5\n""\n\n2\n', [1.5, np.nan, 2]),
        ("Title\n\nscore\n1.5\n2\n", [1.5, 2]),
    ],
)
def test_a_single_column(text, values):
    pd.testing.assert_frame_equal(read(text).frame, pd.DataFrame({"score": values}))


def test_a_record_called_total_is_no_row_of_totals():
    table = read_table(b"firm,seat,staff\nBP,London,87\nEni,Rome,33\nTotal,Paris,102\n")
    assert table.frame["staff"].tolist() == [87, 33, 102]


def test_sheet_choice():
    book = to_xlsx(
        {"notes": pd.DataFrame({"read me": ["first"]}), "2023": CLEAN, "2024": CLEAN[:30]}
    )
    with pytest.raises(OccError, match="it could be '2023', '2024'") as asked:
        read(book)
    assert asked.value.settings == ("sheet",)
    pd.testing.assert_frame_equal(read(book, sheet="2024").frame, CLEAN[:30])


def test_numbers_typed_as_text_in_a_workbook():
    book = to_xlsx({"a": pd.DataFrame({"a": ["1,5", "2,5"], "b": ["1.234", "7"], "c": [1.234, 7]})})
    assert set(read(book).doubts) == {"b", "c"}
    assert read(book, decimal=",").frame.iloc[0].tolist() == [1.5, 1234, 1.234]


def test_repeated_and_blank_names_become_distinct():
    table = read("a,a,,a_2,a\n1,2,3,4,5\n")
    assert table.frame.columns.tolist() == ["a", "a_3", "x3", "a_2", "a_4"]
    assert "Repeated column names" in table.notes[0]


def test_codes_stay_text_and_say_so():
    table = read("zip,key,x\n007,12345678901234567,1\n120,12345678901234568,2\n")
    assert table.frame["zip"].tolist() == ["007", "120"]
    assert table.frame["key"].nunique() == 2
    assert "'zip', 'key'" in table.notes[0]


def test_words_that_are_gaps_among_numbers_are_levels_among_words():
    frame = read("ion,x\nNa,1\nNone,None\nCl,2\nNA,3\n").frame
    assert frame["ion"].fillna("gap").tolist() == ["Na", "None", "Cl", "gap"]
    assert frame["x"].isna().tolist() == [False, True, False, False]


def test_the_users_own_spellings_of_a_gap():
    frame = read("a,b\n1.5,999.0\nn.d.,3\n2.5,4\n", missing=("n.d.", "999")).frame
    assert frame.isna().to_numpy().tolist() == [[False, True], [True, False], [False, False]]


def test_rows_keep_their_values_as_written():
    rows = read_rows(b'id;x;note\n007; 1,50 ;"two\nlines"\n008;NA;\n')
    assert rows.fillna("").to_numpy().tolist() == [
        ["007", " 1,50 ", "two\nlines"],
        ["008", "NA", ""],
    ]
