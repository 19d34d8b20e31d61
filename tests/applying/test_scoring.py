import gzip
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import occ_core as occ
from occ_core.applying.scoring import score_file, score_table
from occ_core.applying.verdicts import COLUMNS
from occ_core.data.options import ReadOptions
from occ_core.data.reading import records
from occ_core.errors import OccError
from tests.data.tables import dataset_of, rows_of, survey, to_csv, to_xlsx

ROWS = survey(120).assign(zone=np.resize(["007", "012", "120"], 120), soil=np.resize([1, 2], 120))
NEW = ROWS.drop(columns="label")


@pytest.fixture(scope="module")
def dataset():
    return dataset_of(
        to_csv(ROWS, sep=";", decimal=",", date_format="%d/%m/%Y"), categorical=("soil",)
    )


@pytest.fixture(scope="module")
def model(dataset):
    return occ.search(dataset, methods=["gauss_dd"]).fit()


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(records, "BLOCK_CHARACTERS", 300)
    monkeypatch.setattr(records, "HEAD_ROWS", 8)
    monkeypatch.setattr(records, "TAIL_ROWS", 4)


def scored(model, data, **options):
    data = to_csv(data) if isinstance(data, pd.DataFrame) else data
    return score_table(
        model, data.encode() if isinstance(data, str) else data, ReadOptions(**options)
    )


FORMS = {
    "as trained": to_csv(ROWS, sep=";", decimal=",", date_format="%d/%m/%Y"),
    "other dialect": to_csv(NEW, date_format="%m/%d/%Y"),
    "reordered and extra": NEW[NEW.columns[::-1]].assign(extra="x"),
    "names in capitals": NEW.rename(columns=str.upper),
    "respelled": NEW.astype({"zone": int, "soil": float, "wet": int}),
    "no header": to_csv(NEW, header=False),
    "xlsx": to_xlsx({"new": NEW}),
    "Parquet": NEW.to_parquet(),
    "Parquet of other types": NEW.astype({"zone": int, "soil": float, "depth": str}).to_parquet(),
}


@pytest.mark.parametrize("form", FORMS)
def test_any_form_scores_like_the_training_rows(model, dataset, form):
    result = scored(model, FORMS[form])
    np.testing.assert_allclose(result.verdicts["score"], model.score_samples(dataset.X), rtol=1e-9)
    assert not any("unlike" in note or "unseen" in note for note in result.notes)


def test_batches_do_not_show_even_where_a_column_is_blank(model, request):
    frame = NEW.copy()
    frame.loc[20:70, ["depth", "day", "site", "wet"]] = None
    text = to_csv(frame, sep=";", decimal=",")
    whole, shares = scored(model, text), []
    request.getfixturevalue("small_batches")
    summary = score_file(model, text.encode(), out := io.BytesIO(), progress=shares.append)
    np.testing.assert_allclose(
        pd.read_csv(io.BytesIO(out.getvalue()), sep=";", decimal=",")["score"],
        whole.verdicts["score"],
    )
    assert (summary.rows, summary.accepted, summary.notes) == (
        120,
        whole.verdicts["accepted"].sum(),
        whole.notes,
    )
    assert len(shares) > 10
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_the_training_file_settles_what_a_new_one_leaves_open(model):
    row = NEW[:1].assign(depth=2, mass=1234, count=5, day=pd.Timestamp("2024-02-01"))
    german = to_csv(row.assign(mass="1.234", day="01/02/2024"), sep=";")
    assert scored(model, german).verdicts.equals(scored(model, row).verdicts)
    english = to_csv(row.assign(mass="1.234"))
    assert scored(model, english).verdicts.equals(scored(model, row.assign(mass="1.2340")).verdicts)


def test_every_row_comes_out_in_order_with_its_values_as_they_were(model):
    frame = NEW.assign(id=[f"{n:04d}" for n in range(120)], note=' a "b",\nc ', blank="NA")
    data = to_csv(frame, float_format="%.3f").replace("blank", "note", 1).encode()
    score_file(model, data, out := io.BytesIO())
    written = rows_of(out.getvalue())
    assert [row[:-4] for row in written] == rows_of(data)
    assert written[0][-4:] == COLUMNS
    assert all(row[-2] == str(int(float(row[-4]) >= model.threshold)) for row in written[1:])


@pytest.mark.parametrize(
    "save", [to_csv, lambda frame: to_xlsx({"new": frame})], ids=["csv", "xlsx"]
)
def test_empty_rows_keep_their_places_and_are_not_accepted(model, small_batches, save):
    empty = np.isin(np.arange(120), [0, 5, *range(30, 100)])
    data = save(NEW[~empty].reindex(range(200)))
    data = data.encode() if isinstance(data, str) else data
    summary = score_file(replace(model, threshold=-np.inf), data, out := io.BytesIO())
    written = pd.read_csv(io.BytesIO(out.getvalue()))
    np.testing.assert_array_equal(written["depth"], NEW["depth"].mask(empty))
    assert written["accepted"].tolist() == (~empty).tolist()
    assert any("too many gaps to judge 72 rows" in note for note in summary.notes)


def test_a_last_row_called_total_comes_out(model):
    data = to_csv(NEW).encode() + b"Total,12.5,99.1,7,,,,\n"
    score_file(model, data, out := io.BytesIO())
    assert [row[:-4] for row in rows_of(out.getvalue())] == rows_of(data)


def test_a_row_of_no_data_codes_is_not_accepted(model):
    rows = NEW[:2].assign(count=-9999)
    rows.loc[0, ["site", "zone", "soil", "day"]] = None
    rows = rows.assign(depth=[-9999, 2.5], mass=[-9999, 500], wet=[None, True])
    assert scored(replace(model, threshold=-np.inf), rows).verdicts["accepted"].tolist() == [0, 1]


def test_input_columns_called_score_and_accepted_are_kept(model):
    data = to_csv(NEW.assign(score=5, accepted="maybe", input_score=6)).encode()
    summary = score_file(model, data, out := io.BytesIO())
    header, first, *_ = rows_of(out.getvalue())
    assert header[-7:] == ["input_score_2", "input_accepted", "input_score", *COLUMNS]
    assert first[-7:-4] == ["5", "maybe", "6"]
    assert "input_" in summary.notes[0]


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("out.csv", pd.read_csv),
        ("out.tsv", pd.read_table),
        ("out.csv.gz", pd.read_csv),
        ("out.parquet", pd.read_parquet),
    ],
)
def test_the_name_picks_the_format(model, tmp_path, small_batches, name, read):
    score_file(model, gzip.compress(to_csv(NEW).encode()), tmp_path / name)
    np.testing.assert_allclose(read(tmp_path / name)["score"], scored(model, NEW).verdicts["score"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (to_csv(NEW.drop(columns="mass")), "Column 'mass' is missing"),
        (to_csv(NEW.assign(mass=[*NEW["mass"][:-1], "heavy"])), "'heavy' in line 121"),
        (to_csv(NEW.assign(day=45322)), "'45322' in line 2.*not a date"),
        (to_csv(NEW)[:-20], "Line 121 has"),
        (to_csv(NEW[:0]), "no rows of data"),
        (to_csv(ROWS, header=False), "no header"),
    ],
)
def test_a_failure_leaves_the_output_as_it_was(model, tmp_path, small_batches, text, message):
    out = tmp_path / "out.csv"
    out.write_text("earlier work")
    with pytest.raises(OccError, match=message):
        score_file(model, text.encode(), out)
    assert out.read_text() == "earlier work"
    assert list(tmp_path.iterdir()) == [out]


def test_an_output_that_cannot_be_written(model, tmp_path):
    with pytest.raises(OccError, match="Cannot write"):
        score_file(model, to_csv(NEW).encode(), tmp_path / "absent" / "out.csv")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"mass": NEW["mass"] / 1000}, "unlike the training data in 'mass'"),
        ({"depth": NEW["depth"] * 100}, "unlike the training data in 'depth'"),
        (
            {"depth": [500, *NEW["depth"][1:]]},
            "far outside the training range in 1 row, in 'depth'",
        ),
        (
            {"site": "Atlantis"},
            "'site' has a level unseen in training in 120 rows, such as 'Atlantis'",
        ),
        ({"depth": -9999}, "No row has a value in 'depth'"),
    ],
)
def test_rows_unlike_the_training_data_are_pointed_out(model, change, expected):
    assert any(expected in note for note in scored(model, NEW.assign(**change)).notes)


def test_fresh_rows_of_the_same_kind_raise_no_alarm(model):
    fresh = survey(2000, seed=5).assign(zone="007", soil=1).dropna()
    assert scored(model, fresh).notes == []
