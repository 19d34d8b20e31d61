"""Scoring every row of a file with a model, one batch at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa

from occ_core.applying.drift import Drift
from occ_core.applying.export import columns_of
from occ_core.applying.model import Model
from occ_core.applying.output import TYPED, ending_of, open_output, scored_header
from occ_core.applying.reason_tables import reason_columns, with_reasons
from occ_core.applying.verdicts import COLUMNS
from occ_core.data.limits import check_shape
from occ_core.data.names import find_columns, match_columns
from occ_core.data.options import ReadOptions
from occ_core.data.reading.cells import Batch, Cells
from occ_core.data.reading.columns import read_columns
from occ_core.data.reading.delimited import ASSUMED
from occ_core.data.reading.formats import name_of, open_cells, rereadable
from occ_core.data.reading.notation import Notation
from occ_core.data.reading.numbers import looks_like_number
from occ_core.data.table import as_written
from occ_core.data.wording import listed
from occ_core.errors import OccError


@dataclass(frozen=True)
class Summary:
    rows: int
    accepted: int
    notes: list[str]


@dataclass(frozen=True, eq=False)
class Scored:
    rows: pd.DataFrame  # with their values as they were
    features: pd.DataFrame  # as the model read them
    verdicts: pd.DataFrame  # as `Model.apply` gives them
    notes: list[str]
    options: ReadOptions  # how the file was read


def score_file(
    model: Model,
    source: str | Path | bytes,
    out: str | Path | IO[bytes],
    options: ReadOptions | None = None,
    progress: Callable[[float], object] | None = None,
    *,
    name: str | None = None,
    reasons: int = 0,
) -> Summary:
    """Write every row and column of `source` to `out`, in order, plus those of `Model.apply`.

    The file may be larger than memory. `progress` is told the share that is done. `reasons`
    is how many of its top reasons each row gets.
    """
    added = [*COLUMNS, *reason_columns(reasons)]
    rows, accepted, done = 0, 0, 0.0
    source, name = rereadable(source), name_of(source, name)
    options = _options_for(model, source, options, name)
    with open_cells(source, options, name, streamed=True) as cells:
        header = cells.header if cells.options.header is not False else cells.names
        with open_output(out, scored_header(header, added), cells.options, cells.geo) as write:
            for batch, features, verdicts in _score_batches(model, cells):
                if batch.is_footer:
                    # Among typed columns, the word "Total" would turn a column into text.
                    if ending_of(out) not in TYPED:
                        write([*batch.columns, *[pa.nulls(len(batch.lines))] * len(added)])
                    continue
                step = progress and partial(_report, progress, done, batch.share)
                verdicts = with_reasons(verdicts, model, features, reasons, step)
                write([*batch.columns, *columns_of(verdicts)])
                done = batch.share
                rows, accepted = rows + len(verdicts), accepted + int(verdicts["accepted"].sum())
                if progress:
                    progress(batch.share)
    return Summary(rows, accepted, cells.notes)


def score_table(
    model: Model,
    source: str | Path | bytes,
    options: ReadOptions | None = None,
    name: str | None = None,
) -> Scored:
    """The same rows and verdicts in memory, for a table within the limits of `read_table`."""
    source, name = rereadable(source), name_of(source, name)
    options = _options_for(model, source, options, name)
    parts, count = [], 0
    with open_cells(source, options, name, streamed=True) as cells:
        for batch, features, verdicts in _score_batches(model, cells):
            if not batch.is_footer:
                count += len(verdicts)
                check_shape(count, len(cells.names))
                rows = as_written(dict(zip(cells.names, batch.columns, strict=True)))
                parts.append((rows, features, verdicts))
    rows, features, verdicts = (pd.concat(p, ignore_index=True) for p in zip(*parts, strict=True))
    return Scored(rows, features, verdicts, cells.notes, cells.options)


def _report(progress: Callable[[float], object], start: float, end: float, share: float) -> None:
    progress(start + share * (end - start))


def _options_for(
    model: Model, source: str | Path | bytes, options: ReadOptions | None, name: str
) -> ReadOptions:
    """The options, with what the model knows from its training file."""
    options, trained = options or ReadOptions(), model.profile["options"]["encoding"]
    if (
        options.encoding is None
        and trained not in (None, *ASSUMED)
        and "utf" not in trained.lower()
    ):
        with open_cells(source, options, name, streamed=True) as cells:
            if cells.options.encoding in ASSUMED:
                options = replace(options, encoding=trained)
    # Names such as 400, 410, 420 can pass for a row of data.
    if options.header is None and all(map(looks_like_number, model.features)):
        named = replace(options, header=True)
        with open_cells(source, named, name, streamed=True) as cells:
            if set(model.features) <= set(cells.names):
                return named
    return options


def _score_batches(
    model: Model, cells: Cells
) -> Iterator[tuple[Batch, pd.DataFrame, pd.DataFrame]]:
    """Each batch with its features and verdicts. By the end, `cells.notes` is complete."""
    places = _feature_places(model.features, cells)
    kinds = dict(zip(model.encoder.columns, model.encoder.kinds, strict=True))
    notation = Notation(cells.options, ReadOptions.from_dict(model.profile["options"]))
    drift = Drift(model)
    for batch in cells.batches:
        if batch.is_footer:
            yield batch, pd.DataFrame(), pd.DataFrame()
            continue
        columns = {name: batch.columns[place] for name, place in places.items()}
        frame = pd.DataFrame(read_columns(columns, kinds, notation, cells.place_in(batch.lines)))
        verdicts = model.apply(frame)
        drift.add(frame, verdicts)
        yield batch, frame, verdicts
    if taken := [name for name in cells.header if name.strip().casefold() in COLUMNS]:
        cells.notes.append(f"The file's own {listed(taken)} comes out with input_ before its name.")
    cells.notes.extend([*notation.notes, *drift.notes()])


def _feature_places(features: list[str], cells: Cells) -> dict[str, int]:
    names = cells.names
    if cells.options.header is False:
        if len(names) == len(features):
            cells.notes.append(f"The columns are taken to be {listed(features)}, in that order.")
            names = features
        elif len(match_columns(features, names)) < len(features):
            raise OccError(
                f"The file has no header. Add one, or give exactly the model's {len(features):,} "
                f"columns, in order: {listed(features, 20)}."
            )
    place_of = {name: place for place, name in enumerate(names)}
    return dict(
        zip(features, map(place_of.__getitem__, find_columns(features, names)), strict=True)
    )
