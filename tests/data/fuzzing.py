"""Feeds damaged files to a reader under a memory cap. Anything but an `OccError` is a failure.

For a longer run than the tests make: `python -m tests.data.fuzzing tables|models ROUNDS [SEED]`
"""

import faulthandler
import gzip
import io
import random
import re
import resource
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np

import occ_core as occ
from occ_core.applying.output import write_scored
from occ_core.applying.scoring import score_file
from occ_core.archive import read_archive, write_archive
from occ_core.data.encoding import Encoder
from occ_core.data.folds import assign_folds
from occ_core.data.options import ReadOptions
from occ_core.data.roles import Roles
from occ_core.data.source import File, Source
from tests.data.tables import survey, to_csv, to_ods, to_xlsx, zipped
from tests.store.make_model_files import FOLDER, ROWS

MEMORY_CAP = 3 * 2**30
PIECES = [*b'" , ; # - . e NA 0 1e999 99999999999 99/99/9999 0000-00-00 sep= true % < >'.split()]
PIECES += [b"\n", b"\r", b"\t", b" ", b"\0", b"\xff\xfe", "٣".encode(), "１".encode(), b"\n\n,,,\n"]  # noqa: RUF001
OUTPUTS = ["a.csv", "a.parquet", "a.xlsx"]
ROLES = [Roles(), Roles(positives_only=True), Roles(positive=("1",), categorical=("depth",))]
VALUES = [None, -1, 0, 2**40, 1e300, float("nan"), "x", [], {}, np.zeros(0), np.ones((2, 2))]
OPTIONS = [{}] * 8 + [{"header": False}, {"header": True}, {"skip_rows": 2}, {"decimal": ","}]
OPTIONS += [{"delimiter": " "}, {"encoding": "utf-16"}, {"missing": ("0", "x")}]
OPTIONS += [{"quotes": False}, {"quotes": True}, {"skip_footer": 3}, {"units": True}]


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5, 20])):
        at = rng.randrange(len(data) + 1)
        match rng.randrange(8):
            case 0:
                del data[at : at + rng.choice([1, 10, 100, len(data)])]
            case 1 | 2:
                data[at : at + 1] = rng.randbytes(1)
            case _:
                data[at : at + rng.randrange(3)] = rng.choice(PIECES)
    return bytes(data)


def damaged_values(data, rng):
    """Text whose rows stay in shape, so that the damage reaches the columns."""
    parts = re.split(rb"([,;\n])", data)
    for _ in range(rng.choice([1, 3, 30])):
        at = rng.randrange(0, len(parts) - 1, 2)
        piece = rng.choice([*PIECES[3:16], b"", parts[at - 2]])
        parts[at] = rng.choice([piece, piece, parts[at] + piece])
    return b"".join(parts)


def damaged_inside(data, rng):
    """A zip file whose checksums are right, so that the damage reaches the parser."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        chosen = rng.choice([name for name in old.namelist() if "docProps" not in name])
        for name in old.namelist():
            new.writestr(name, damaged(old.read(name), rng) if name == chosen else old.read(name))
    return file.getvalue()


def damaged_state(data, rng):
    state, file = read_archive(data, "model"), io.BytesIO()
    parent = rng.choice([state, state["members"][0], state["members"][0]["fitted"]])
    while True:
        key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        value = parent[key]
        if not (isinstance(value, dict | list) and value and rng.random() < 0.8):
            break
        parent = value
    changes = VALUES
    if isinstance(value, np.ndarray) and value.ndim and rng.random() < 0.8:
        large = np.full(value.shape, 2**30).astype(value.dtype)
        changes = [
            value[1:],
            value[..., 1:],
            value.T,
            value * 1.5,
            value[::-1],
            value * -9.0,
            large,
        ]
    parent[key] = rng.choice(changes)
    write_archive(file, "model", state)
    return file.getvalue()


def fuzz_tables(rng):
    frame = survey(14).replace("Süd, Ost", "Süd")
    texts = [to_csv(frame), to_csv(frame, sep=";", decimal=",", date_format="%d.%m.%y")]
    texts += [to_csv(frame[:2]), to_csv(frame[["depth"]][:4]), to_csv(frame[["site", "day"]][:3])]
    texts, book = [text.encode() for text in texts], to_xlsx({"a": frame})
    files = [*texts * 2, gzip.compress(texts[0]), frame.to_parquet(compression=None), book]
    sheets = [book, to_ods(frame[["site", "depth", "mass", "label"]], [("site", 2, 5)])]
    files += [zipped({"a.csv": texts[0]}), to_csv(frame, sep="\t").encode() + b"Total\t1\t2\n"]
    folder = tempfile.TemporaryDirectory()
    seconds = [None, None, File("second", texts[1])]
    model = occ.load(FOLDER / "gauss_dd.occ")
    while True:
        damages = [(damaged, files), (damaged_values, texts)] * 4 + [(damaged_inside, sheets)]
        damage, originals = rng.choice(damages)
        data = damage(rng.choice(originals), rng)
        options = ReadOptions(**rng.choice(OPTIONS))
        yield data
        with suppress(occ.OccError):
            score_file(model, data, io.BytesIO(), options)
        with suppress(occ.OccError):
            source = Source(File("fuzz", data, options), rng.choice(seconds), rng.choice(ROLES))
            dataset = source.dataset()
            rows = source.rows()
            assert len(rows) == len(dataset.y)
            write_scored(Path(folder.name, rng.choice(OUTPUTS)), rows, dataset.X.add_prefix("x"))
            assert np.isfinite(Encoder.fit(dataset.X).transform(dataset.X)).all()
            assign_folds(dataset, 3, 0)


def fuzz_models(rng):
    files = [path.read_bytes() for path in sorted(FOLDER.glob("*.occ"))]
    while True:
        data = rng.choice([damaged, damaged_inside, *[damaged_state] * 4])(rng.choice(files), rng)
        yield data
        with suppress(occ.OccError):
            score_file(occ.load(data), ROWS, io.BytesIO())


def main(target, rounds, seed="0"):
    faulthandler.enable()
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    cases = {"tables": fuzz_tables, "models": fuzz_models}[target](random.Random(int(seed)))
    data = next(cases)
    for _ in range(int(rounds)):
        try:
            data = next(cases)
        except BaseException as error:
            error.add_note(f"The file was {data[:1000]!r}")
            raise


if __name__ == "__main__":
    main(*sys.argv[1:])
