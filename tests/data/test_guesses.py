"""Reading acts alone only where a file leaves no real doubt, and otherwise asks."""

import datetime
import io
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
import xlwt
from pyarrow import parquet

from occ_core.data.options import ReadOptions
from occ_core.data.reading import records
from occ_core.data.reading.formats import open_cells, sheet_names
from occ_core.data.source import Source
from occ_core.errors import OccError
from tests.data.tables import asked, dataset_of, file_of, plots, to_csv, to_ods, to_xlsx, zipped

PLOTS = plots(60)
LINES = to_csv(PLOTS).splitlines()


def read(data, **options):
    return file_of(data, **options).table()


def edited(change, sheets=None):
    book, file = openpyxl.load_workbook(io.BytesIO(to_xlsx(sheets or {"a": PLOTS}))), io.BytesIO()
    change(book)
    book.save(file)
    return file.getvalue()


def with_places(places, separator):
    places = [places.get(row, "near town") for row in range(60)]
    lines = [f"{line},{place}" for line, place in zip(LINES, ["place", *places], strict=True)]
    return "\n".join(lines).replace(",", separator) + "\n", places


STRAYS = [
    {5: '"El Alto farm'},
    {5: '"El Alto farm', 40: 'pipe of 12"'},
    {5: '"El Alto farm', 6: 'pipe of 12"'},
    {0: '"Old Mill" farm', 59: '"last'},
]


@pytest.mark.parametrize("block", [1, 2**20])
@pytest.mark.parametrize("strays", STRAYS)
def test_stray_quotes_in_a_tab_export_lose_no_row(strays, block, monkeypatch):
    monkeypatch.setattr(records, "BLOCK_CHARACTERS", block)
    text, places = with_places(strays, "\t")
    table = read(text)
    assert table.frame["place"].tolist() == places
    assert "Quotes are read as part of the text" in table.notes[0]


@pytest.mark.parametrize("separator", ",;|")
@pytest.mark.parametrize("strays", STRAYS)
def test_stray_quotes_between_other_separators_are_asked_about(strays, separator):
    text, places = with_places(strays, separator)
    with asked(r"Line \d+ opens a quote", "quotes"):
        read(text)
    assert read(text, quotes=False).frame["place"].tolist() == places


@pytest.mark.parametrize("block", [1, 2**20])
@pytest.mark.parametrize("separator", ",\t")
def test_a_value_of_several_lines_is_still_one_value(separator, block, monkeypatch):
    monkeypatch.setattr(records, "BLOCK_CHARACTERS", block)
    frame = PLOTS.assign(remark=np.resize(["dry", 'wet\n\n"very"\nwet', "a\nb"], 60))
    pd.testing.assert_frame_equal(
        read(to_csv(frame, sep=separator)).frame, frame, check_dtype=False
    )


@pytest.mark.parametrize("form", ["xlsx", "ods"])
def test_a_merged_cell_counts_in_all_its_rows(form):
    frame = PLOTS.assign(farm=np.repeat(["A", "B", "C"], 20), label=["pos"] * 15 + [None] * 45)
    merges = [("farm", 0, 20), ("farm", 20, 40), ("farm", 40, 60), ("label", 0, 15)]

    def merge(book):
        for name, start, end in merges:
            column = frame.columns.get_loc(name) + 1
            book.active.merge_cells(None, start + 2, column, end + 1, column)

    data = edited(merge, {"a": frame}) if form == "xlsx" else to_ods(frame, merges)
    table = read(data)
    pd.testing.assert_frame_equal(table.frame, frame, check_dtype=False)
    assert table.notes == ["Filled 71 cells from the merged cell that covers each."]


FOOTERS = [
    [[], ["Source: field campaign 2024"], ["* checked twice"]],
    [["Total", 61.5, 74.2, 20], ["Mean", 1.1, 1.2, 0.3]],
    [["Total", 61.5, 74.2, 20], [], ["Source: field campaign 2024"]],
    [["Mean", 1.1, 1.2, ""], ["SD", 0.5, 0.6, ""], ["n", 60, 60, 60]],
    [["Summe:", 61.5, 74.2, 20]],
    [[], ["Draft"]],
    [["1) measured twice"], ["n = 60"], ["Source: Smith", " Jones and Lee"]],
    [["Page 1 of 1"]],
    [[], ["Note:", "depths are in metres"]],
]


@pytest.mark.parametrize("form", ["csv", "padded csv", "xlsx"])
@pytest.mark.parametrize("footer", FOOTERS)
def test_totals_and_footnotes_are_no_rows(footer, form):
    if form == "xlsx":
        data = edited(lambda book: [book.active.append(row) for row in footer])
    else:
        rows = [row if form == "csv" else [*row, "", "", "", ""][:4] for row in footer]
        data = "\n".join([*LINES, *(",".join(map(str, row)) for row in rows)])
    table = read(data)
    pd.testing.assert_frame_equal(table.frame, PLOTS, check_dtype=False)
    assert any("totals or notes below the table" in note for note in table.notes)
    assert len(file_of(data).rows()) == 60


@pytest.mark.parametrize("last", ["P60,,,", "Max,1.5,2.5,0", "Mean Creek,1.5,2.5,0", "SD,1,2,1"])
def test_a_last_row_that_may_be_data_stays(last):
    assert len(read("\n".join([*LINES, last])).frame) == 61


@pytest.mark.parametrize("summary", ["sum", "mean"])
def test_a_total_that_no_word_gives_away_is_asked_about(summary):
    text = "\n".join([*LINES, "Yhteensä,{},{},".format(*PLOTS[["a", "b"]].agg(summary))])
    with asked("line 62, holds the sums or the means", "skip_footer"):
        read(text)
    assert len(read(text, skip_footer=1).frame) == 60


@pytest.mark.parametrize("name", ["Subtotal", "North Total", "Zwischensumme"])
@pytest.mark.parametrize("save", [to_csv, lambda frame: to_xlsx({"a": frame})])
def test_subtotals_within_the_table_are_no_rows(name, save):
    parts = []
    for _, group in PLOTS.groupby(PLOTS.index // 20):
        parts += [group, pd.DataFrame([{"plot": name, **group[["a", "b"]].sum()}])]
    data = save(pd.concat([*parts, pd.DataFrame([{"plot": "Grand Total", "a": 5.5}])]))
    table = read(data)
    pd.testing.assert_frame_equal(table.frame, PLOTS, check_dtype=False)
    assert "subtotals, first in" in table.notes[0]
    assert len(read(data, skip_footer=0).frame) == 64
    with open_cells(file_of(data).data, None, "table", streamed=True) as cells:
        passed_on = [(line, batch.is_footer) for batch in cells.batches for line in batch.lines]
    assert passed_on == [(line, line in (22, 43, 64, 65)) for line in range(2, 66)]


def test_a_category_that_is_called_a_total_stays():
    counts = np.random.default_rng(0).integers(0, 4, (90, 2))
    frame = pd.DataFrame(counts, columns=["a", "b"])
    frame.insert(0, "resection", np.resize(["none", "partial", "subtotal"], 90))
    assert len(read(to_csv(frame)).frame) == 90


def test_the_user_can_say_how_many_rows_are_below_the_table():
    text = "\n".join([*LINES, "Total,1,2,3"])
    assert [len(read(text, skip_footer=count).frame) for count in (0, 3)] == [61, 58]


@pytest.mark.parametrize("scale", [1, 900])
@pytest.mark.parametrize("words", ["bdl,LOD,trace", "low,high,none", "nd,nd,nd"])
def test_words_in_the_first_row_do_not_replace_a_header_of_numbers(words, scale):
    values = (scale * np.random.default_rng(0).random((30, 3))).round(2)
    rows = [f"P{n},{a},{b},{c}" for n, (a, b, c) in enumerate(values, start=2)]
    table = read("\n".join(["plot,400,410,420", f"P1,{words}", *rows]))
    assert (list(table.frame), len(table.frame)) == (["plot", "400", "410", "420"], 31)
    assert "in line 2" in table.doubts["400"]


def test_two_rows_that_could_each_be_the_header_are_asked_about():
    text = "\n".join(["P0,0.5,-0.2,1", *LINES])
    with asked("names could be 'P0'.*'plot'", "skip_rows", "header"):
        read(text)
    pd.testing.assert_frame_equal(read(text, skip_rows=1).frame, PLOTS, check_dtype=False)


README = pd.DataFrame({"Variable": [f"v{n}" for n in range(14)], "Meaning": "some words"})


def test_notes_and_look_up_tables_are_passed_over():
    table = read(to_xlsx({"README": README, "Plots": plots(200), "Codes": PLOTS[:12]}))
    assert table.notes == ["Read the sheet 'Plots'. The workbook has 'README', 'Plots', 'Codes'."]


def test_two_sheets_of_data_are_asked_about():
    book = to_xlsx({"Weather": PLOTS[:30].drop(columns="label"), "Plots": plots(400)})
    with asked("'Weather', 'Plots'", "sheet"):
        read(book)
    assert len(read(book, sheet="Plots").frame) == 400


def test_a_sheet_may_be_meant_for_one_of_two_workbooks(tmp_path):
    (tmp_path / "found.xlsx").write_bytes(to_xlsx({"Sheet1": PLOTS[:20]}))
    (tmp_path / "all.xlsx").write_bytes(to_xlsx({"2023": PLOTS, "2024": PLOTS[:30]}))
    options = ReadOptions(sheet="2024")
    source = Source.from_files(tmp_path / "found.xlsx", tmp_path / "all.xlsx", options=options)
    assert len(source.rows()) == 50


def test_a_stray_cell_on_an_unused_sheet_does_no_harm():
    def add_sheet(book):
        scratch = book.create_sheet("scratch", 0)
        scratch["A1"] = scratch["XFD1048576"] = 1

    assert len(read(edited(add_sheet)).frame) == 60


def test_formulas_without_a_stored_value_are_named():
    def add_formulas(book):
        book.active["E1"] = "ratio"
        for row in range(2, 62):
            book.active[f"E{row}"] = f"=B{row}/C{row}"

    assert "column 'E' have no stored values" in read(edited(add_formulas)).notes[0]


def test_a_zip_file_with_one_table_or_several():
    text = to_csv(PLOTS)
    one = zipped({"data/plots.csv": text, "__MACOSX/data/._plots.csv": "x", "README.txt": "x"})
    assert len(read(one).frame) == 60
    two = zipped({"a.csv": text, "b.tsv": to_csv(PLOTS[:20], sep="\t")})
    with asked(r"'a\.csv', 'b\.tsv'", "sheet"):
        read(two)
    assert (sheet_names(two), len(read(two, sheet="b.tsv").frame)) == (["a.csv", "b.tsv"], 20)


def test_an_xls_workbook():
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("plots")
    for row, cells in enumerate([list(PLOTS), *PLOTS.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    sheet.write(0, 4, "farm")
    sheet.write_merge(1, 60, 4, 4, "A")
    book.save(file)
    expected = PLOTS.assign(farm="A")
    pd.testing.assert_frame_equal(read(file.getvalue()).frame, expected, check_dtype=False)


def test_an_ods_sheet_that_repeats_itself_hugely_is_refused():
    with zipfile.ZipFile(io.BytesIO(to_ods(PLOTS))) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    repeated = b'<table:table-row table:number-rows-repeated="9000000">'
    parts["content.xml"] = parts["content.xml"].replace(b"<table:table-row>", repeated, 1)
    with pytest.raises(OccError, match="over the limit"):
        read(zipped(parts))


@pytest.mark.parametrize(
    ("encoding", "word"), [("cp1251", "лес"), ("cp1250", "ťažba"), ("cp932", "森林、草地")]
)
def test_an_assumed_encoding_is_named_with_a_word_from_the_file(encoding, word):
    data = to_csv(PLOTS.assign(cover=word)).encode(encoding)
    table = read(data)
    assert table.options.encoding in table.notes[0]
    assert repr(table.frame["cover"][0])[1:4] in table.notes[0]
    chosen = read(data, encoding=encoding)
    assert (chosen.frame["cover"][0], chosen.notes) == (word, [])


@pytest.mark.parametrize("error", ["#WERT!", "#NV", "#¡DIV/0!", "#N/D", "#ЗНАЧ!", "Err:502"])
def test_a_spreadsheet_in_another_language(error):
    text = f"a;wald\n1,5;WAHR\n{error};FALSCH\n2,5;WAHR\n"
    expected = pd.DataFrame({"a": [1.5, np.nan, 2.5], "wald": pd.array([True, False, True])})
    pd.testing.assert_frame_equal(read(text).frame, expected)


def to_parquet(table, **settings):
    parquet.write_table(table, file := io.BytesIO(), **settings)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY", "PLAIN"])
def test_parquet_text_in_any_encoding(encoding):
    data = to_parquet(pa.table(PLOTS), use_dictionary=False, column_encoding={"plot": encoding})
    pd.testing.assert_frame_equal(read(data).frame, PLOTS)


def test_nested_parquet_columns():
    nested = [{"red": row / 2, "extra": {"soil": "clay"}} for row in range(59)]
    table = pa.table(PLOTS).append_column("bands", pa.array([*nested, None]))
    table = table.append_column("tags", pa.array([[{"key": row}] for row in range(60)]))
    dataset = dataset_of(to_parquet(table))
    assert dataset.features == ["a", "b", "bands.red", "bands.extra.soil"]
    assert len(file_of(to_parquet(table)).rows()) == 60


def test_the_geometry_of_geoparquet_is_no_feature():
    table = pa.table(PLOTS).append_column("geometry", pa.array([b"\x01\xff", b"\x02\xfe"] * 30))
    table = table.replace_schema_metadata({"geo": json.dumps({"primary_column": "geometry"})})
    assert dataset_of(to_parquet(table)).features == ["a", "b"]


MINUTES = np.random.default_rng(0).permutation(1440)[:60].tolist()
TIMES = [datetime.time(*divmod(minute, 60)) for minute in MINUTES]
DURATIONS = [datetime.timedelta(minutes=minute) for minute in MINUTES]


@pytest.mark.parametrize(
    "data",
    [
        to_csv(PLOTS.assign(t=[f"{time:%H:%M}" for time in TIMES])),
        to_csv(PLOTS.assign(t=[f"{time:%I:%M:%S %p}" for time in TIMES])),
        to_csv(PLOTS.assign(t=[f"{time.hour}h {time.minute}m" for time in TIMES])),
        to_csv(PLOTS.assign(t=DURATIONS)),
        to_xlsx({"a": PLOTS.assign(t=TIMES)}),
        PLOTS.assign(t=TIMES).to_parquet(),
        PLOTS.assign(t=DURATIONS).to_parquet(),
    ],
    ids=["HH:MM", "AM", "words", "pandas", "xlsx", "Parquet times", "Parquet durations"],
)
def test_times_and_durations_count_hours(data):
    dataset = dataset_of(data)
    np.testing.assert_allclose(dataset.X["t"], np.divide(MINUTES, 60))
    assert "Times and durations are read as a number of hours: 't'." in dataset.notes
