"""A round as a spreadsheet, and back as people fill it in and save it."""

import io

import numpy as np
import pandas as pd
import pytest

from occ_core.checking.sheets import Reply, read_sheet, write_sheet
from occ_core.data.source import File
from occ_core.errors import OccError
from tests.scenes import blobs, small_result, source_of

SAID = {"yes": 1, "no": -1, "cannot tell": 0}


def scene(**more_columns):
    table = blobs(unlabeled=1500).assign(**more_columns)
    table.insert(0, "site_id", [f"{number:05}" for number in range(7, len(table) + 7)])
    source = source_of(table)
    return source.dataset(), source.rows()


DATASET, TABLE = scene()
ROWS = np.flatnonzero(DATASET.y == 0)[::-130]


def filled(table=TABLE):
    write_sheet(file := io.BytesIO(), table, [Reply(row, None) for row in ROWS])
    sheet = pd.read_csv(io.BytesIO(file.getvalue()))  # which, like Excel, makes 7 of 00007
    return sheet.assign(answer=np.resize(list(SAID), len(sheet)))


def read(data, name="todo.csv", dataset=DATASET, table=TABLE):
    data = data.to_csv(index=False).encode() if isinstance(data, pd.DataFrame) else data
    return {each.row: each.verdict for each in read_sheet(File(name, data), dataset, table).replies}


EXPECTED = dict(zip(ROWS, np.resize(list(SAID.values()), len(ROWS)), strict=True))


def test_a_sheet_has_every_own_column_and_no_verdict_of_the_model():
    assert filled().columns.tolist() == ["row", "answer", "note", *TABLE.columns]


def test_a_sheet_may_be_sorted_and_partly_filled_in():
    sheet = filled()
    sheet.loc[0, "answer"] = None
    partly = sheet.drop(index=1).sort_values("x").iloc[:, ::-1]
    assert read(partly) == {row: EXPECTED[row] for row in ROWS[2:]}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_a_sheet_saved_by_a_german_excel(encoding):
    sheet = filled().round(2).replace({"yes": "Ja ", "no": "FALSCH", "cannot tell": "?"})
    sheet["row"] = sheet["row"].map("{:,}".format).str.replace(",", ".")
    text = sheet.rename(columns=str.upper).to_csv(sep=";", decimal=",", index=False)
    assert read((text + ";;;;;;;;\n").replace("\n", "\r\n").encode(encoding)) == EXPECTED


def test_a_sheet_saved_as_a_workbook():
    filled().assign(note="größer").to_excel(file := io.BytesIO(), index=False)
    assert read(file.getvalue(), "todo.xlsx") == EXPECTED


def test_zero_means_no_unless_minus_one_does():
    sheet = filled()[:3]
    assert list(read(sheet.assign(answer=[1, 0, 0])).values()) == [1, -1, -1]
    assert list(read(sheet.assign(answer=[1, 0, -1])).values()) == [1, 0, -1]


def test_a_sheet_of_ones_own_is_matched_by_an_identifier():
    assert read(filled()[["answer", "site_id"]]) == EXPECTED
    assert read(filled().drop(columns="row")) == EXPECTED


def test_own_columns_may_share_the_names_of_ours():
    dataset, table = scene(row=lambda t: t.index % 9 + 1, answer="maybe", note="wet")
    sheet = filled(table)
    assert {"input_row", "input_answer", "input_note"} <= set(sheet)
    assert read(sheet, dataset=dataset, table=table) == EXPECTED
    own = sheet[["site_id", "input_row", "answer"]].rename(columns={"input_row": "row"})
    assert read(own, dataset=dataset, table=table) == EXPECTED


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda sheet: sheet.drop(columns="answer"), "has no column 'answer'"),
        (lambda sheet: sheet.assign(answer=None), "'answer' is empty"),
        (lambda sheet: sheet.replace({"no": "nope"}), rf"row {ROWS[1] + 1} is 'nope'"),
        (lambda sheet: sheet.assign(row=sheet["row"] + 5000), "numbered from 1 to 1,560"),
        (lambda sheet: sheet.assign(row=sorted(sheet["row"])), "only some of its columns sorted"),
        (lambda sheet: sheet[["answer", "truth"]], "does not say which rows"),
        (lambda sheet: pd.concat([sheet, sheet[:1].assign(answer="no")]), "twice"),
    ],
)
def test_a_sheet_in_doubt_is_refused_with_its_cause(spoil, message):
    with pytest.raises(OccError, match=message):
        read(spoil(filled()))


@pytest.mark.parametrize("name", ["todo.csv", "todo.xlsx"])
def test_the_library_makes_the_round_trip(name, tmp_path):
    review, table, path = small_result().review(), blobs(), tmp_path / name
    rows = review.draw(20)
    review.write_sheet(path, table)
    sheet = pd.read_csv(path) if name.endswith("csv") else pd.read_excel(path, engine="calamine")
    sheet.assign(answer=sheet["truth"])[::-1].to_csv(tmp_path / "done.csv", index=False)
    assert review.read_sheet(tmp_path / "done.csv") == []
    assert [answer.verdict > 0 for answer in review.answers] == list(table["truth"][rows] == "yes")
    assert review.measure().is_measured


def test_dates_and_numbers_that_a_spreadsheet_left_ambiguous_do_not_matter():
    dataset, table = scene(day=lambda t: pd.Timestamp("2024-01-02") + pd.to_timedelta(t.index, "D"))
    sheet = filled(table).assign(day="01/02/2024", cost="1,234")
    assert read(sheet, dataset=dataset, table=table) == EXPECTED


def test_a_line_added_by_hand_needs_only_its_row_and_answer():
    extra = ROWS[0] - 1 if DATASET.y[ROWS[0] - 1] == 0 else ROWS[1] - 1
    sheet = pd.concat([filled(), pd.DataFrame({"row": [extra + 1], "answer": ["yes"]})])
    assert read(sheet) == EXPECTED | {extra: 1}
    assert read(sheet[["row", "answer"]][-1:]) == {extra: 1}
