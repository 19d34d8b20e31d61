"""What cannot be read for certain gets a message that names the place and the cause."""

import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

from occ_core.data import limits
from occ_core.data.options import ReadOptions
from occ_core.data.reading import workbook
from occ_core.data.table import read_table
from occ_core.errors import OccError
from tests.data.tables import dataset_of, file_of, survey, to_csv, to_xlsx, zipped

TEXT = to_csv(survey())


def with_far_cell():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(file)
    return file.getvalue()


def with_repeated_text():
    column, file = (
        pa.DictionaryArray.from_arrays(np.zeros(10**5, np.int8), ["x" * 10**5]),
        io.BytesIO(),
    )
    parquet.write_table(pa.table({"a": column}), file, store_schema=False)
    return file.getvalue()


BAD = {
    "empty": ("", "is empty"),
    "blank lines": ("\n \n\r\n", "is empty"),
    "separators alone": (",,,\n,,,\n", "is empty"),
    "header only": ("a,b,c\n", "no rows of data below the header, 'a', 'b', 'c'"),
    "one name": ("score", "no rows of data"),
    "truncated": (TEXT[:-25], "Line 61 has .* values, but the table has 7 columns.*cut off"),
    "truncated in a quote": ('a,b\n1,"x"\n2,"y', "Line 3 opens a quote"),
    "quote open at the end": ('a,b\n1,"x"\n2,"y\n\n', "Line 3 opens a quote"),
    "stray quote": ('a,b\n1,x\n2,"y\n3,z\n4,w\n', "Line 3 opens a quote"),
    "two stray quotes": ('a,b\n1,"x\n2,y\n3,"z\n4,w\n', "Line 2 opens a quote"),
    "long row": ("a,b\n1,2\n3,4\n\n5,6,7\n8,9\n", "Line 5 has 3 values, but the table has 2"),
    "long last row": ("a,b\n" + "1,2\n" * 500 + "5,6,7\n", "Line 502 has 3 values"),
    "short first row": ("a,b,c\n1,2\n" + "3,4,5\n" * 9, "Line 2 has 2 values"),
    "unquoted decimal commas": ("a,b\n1,5,2,5\n3,5,4,5\n6,1,2,2\n", "Line 2 has 4 values"),
    "one name too few": ("a,b,c\n1,2,3,4\n5,6,7,8\n9,1,2,3\n", "Line 2 has 4 values"),
    "truncated gzip": (gzip.compress(TEXT.encode())[:-30], "cut off or damaged"),
    "truncated xlsx": (to_xlsx({"a": survey()})[:-30], "cut off or damaged"),
    "truncated Parquet": (survey().to_parquet()[:-30], "cut off or damaged"),
    "binary": (np.random.default_rng(0).bytes(5000), "not a table"),
    "zeros": (bytes(5000), "not a table"),
    "picture": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06", "not a table"),
    "other zip": (zipped({"a.png": TEXT}), "holds no CSV file"),
    "truncated zip": (zipped({"a.csv": TEXT})[:-30], "cut off or damaged"),
    "truncated xls": (b"\xd0\xcf\x11\xe0" + bytes(500), "cut off or damaged"),
    "far cell": (with_far_cell(), "row 1,048,576 and column 16,384"),
    "repeated text": (with_repeated_text(), "limit of 2 GB"),
    "endless line": (gzip.compress(b"1," * 2**21), "line is over the limit"),
    "too many columns": (("a," * 20_001 + "\n") * 3, "20,001 columns; the limit is 20,000"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_plain_message_names_the_file_and_the_cause(case):
    data, cause = BAD[case]
    with pytest.raises(OccError, match=f"^'mine.csv': .*{cause}"):
        file_of(data, "mine.csv").table()


def test_a_path_that_cannot_be_opened(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(OccError, match="Cannot open"):
            read_table(path)


@pytest.mark.parametrize(
    "options", [{"encoding": "rot13"}, {"delimiter": ";;"}, {"decimal": "x"}, {"skip_rows": -1}]
)
def test_impossible_options(options):
    with pytest.raises(OccError):
        ReadOptions(**options)


def test_options_that_do_not_fit_the_file():
    with pytest.raises(OccError, match="not all ascii"):
        file_of(TEXT, encoding="ascii").table()
    with pytest.raises(OccError, match="no sheet 'b', only 'a'"):
        file_of(to_xlsx({"a": survey()}), sheet="b").table()


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_BYTES", 1000), ("MAX_ROWS", 59), ("MAX_CELLS", 419)]
)
@pytest.mark.parametrize(
    "data",
    [gzip.compress(TEXT.encode()), survey().to_parquet(), to_xlsx({"a": survey()})],
    ids=["gzip", "Parquet", "xlsx"],
)
def test_limits(data, limit, value, monkeypatch):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(OccError, match="limit"):
        read_table(data)


def with_members(book, members):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(book)) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name, data in ({name: old.read(name) for name in old.namelist()} | members).items():
            new.writestr(name, data)
    return file.getvalue()


def test_a_workbook_that_unpacks_hugely():
    data = with_members(to_xlsx({"a": survey()}), {"xl/styles.xml": b" " * 60_000_000})
    with pytest.raises(OccError, match="limit of 200 times its size"):
        read_table(data)


def test_one_long_text_in_many_cells_is_refused_before_it_is_copied(monkeypatch):
    def book(place):
        rows = (f'<row r="{n}"><c r="A{n}" t="s"><v>{place}</v></c></row>' for n in range(1, 201))
        sheet = f"<worksheet><sheetData>{''.join(rows)}</sheetData></worksheet>"
        members = {
            "xl/sharedStrings.xml": f"<sst><si><t>oak</t></si><si><t>{'x' * 30_000}</t></si></sst>",
            "xl/worksheets/sheet1.xml": sheet,
        }
        return with_members(to_xlsx({"a": survey()}), members)

    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    assert read_table(book(0), ReadOptions(header=False)).frame["x1"].tolist() == ["oak"] * 200
    monkeypatch.setattr(workbook, "CalamineWorkbook", None)
    with pytest.raises(OccError, match="more than the limit"):
        read_table(book(1))


def test_utf16_without_a_mark_asks_for_its_encoding():
    data = "a,b\n1,2\n3,4\n".encode("utf-16-le")
    with pytest.raises(OccError, match="its encoding"):
        read_table(data)
    assert read_table(data, ReadOptions(encoding="utf-16-le")).frame["b"].tolist() == [2, 4]


def test_a_word_among_numbers_is_named_and_never_makes_categories_silently():
    frame = survey().astype({"depth": object})
    frame.loc[40, "depth"] = "<0.5"
    with pytest.raises(OccError, match=r"'depth' has '<0\.5' in line 42.*not a number"):
        dataset_of(frame)
    assert "depth" not in dataset_of(frame, ignore=("depth",)).features
    assert dataset_of(frame, categorical=("depth",)).X["depth"].dtype == "category"
    assert np.isnan(file_of(frame, missing=("<0.5",)).table().frame["depth"][40])


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_lines_are_counted_across_empty_ones(newline):
    text = "a,b\n\n" + "1.5,2\n\n\n2.5,3\n" * 100 + "oops,4\n"
    assert "'oops' in line 403" in file_of(text.replace("\n", newline)).table().doubts["a"]


@pytest.mark.parametrize("row", ["bdl,nd", "s,oak"])
def test_words_in_the_first_row_are_not_taken_for_units(row):
    table = file_of(f"a,b\n{row}\n" + "1.5,2.5\n3.5,4.5\n" * 5).table()
    assert (len(table.frame), set(table.doubts)) == (11, {"a", "b"})


def test_numbers_with_units_become_text_with_a_note():
    table = file_of("mass,x\n" + "".join(f"{n % 12}.5 kg,{n}\n" for n in range(60))).table()
    assert table.notes == ["Read as text, since the numbers have words too: 'mass'."]


def test_a_few_numbers_and_a_word_are_a_category_with_a_note():
    table = file_of("children,x\n0,1\n1,2\n2,3\n3+,4\n").table()
    assert table.frame["children"].tolist() == ["0", "1", "2", "3+"]
    assert "'children'" in table.notes[0]


@pytest.mark.parametrize(
    ("text", "doubt", "option", "value"),
    [
        ("a\tb\n7\t1\n1,234\t2\n", "'1,234' in line 3.*decimal mark", {"decimal": "."}, 1234),
        ("a;b\n7;1\n1.234;2\n", "'1.234' in line 3.*decimal mark", {"decimal": "."}, 1.234),
        (
            "a,b\n01/01/2024,1\n01/02/2024,2\n",
            "'01/02/2024' in line 3.*day or the month",
            {"day_first": True},
            np.datetime64("2024-02-01"),
        ),
    ],
)
def test_an_ambiguous_value_needs_an_option(text, doubt, option, value):
    with pytest.raises(OccError, match=doubt):
        dataset_of(text, positives_only=True)
    assert file_of(text, **option).table().frame["a"][1] == value


@pytest.mark.parametrize(
    ("values", "wrong"),
    [
        (["1.5", "2.5", "3,5"], "3,5"),
        (["2024-01-05", "2024-02-30", "2024-03-01"], "2024-02-30"),
        (["13/01/2024", "14/01/2024", "01/15/2024"], "01/15/2024"),
    ],
)
def test_a_value_that_breaks_its_columns_notation(values, wrong):
    table = file_of("a;b\n" + "".join(f"{value};1\n" for value in values)).table()
    assert repr(wrong) in table.doubts["a"]


@pytest.mark.parametrize(
    ("encoding", "tail"), [("utf-8", b"2,\xe9\n"), ("utf-16", b"2"), ("cp1252", b"2,\x81\n")]
)
def test_a_bad_byte_far_below_the_header_names_the_encoding(encoding, tail):
    data = ("a,b\n" + "1.5,é\n" * 20_000).encode(encoding) + tail
    with pytest.raises(OccError, match=f"not all {encoding}"):
        read_table(data, ReadOptions(encoding=encoding))
