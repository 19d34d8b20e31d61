"""Which rows a search uses: a sample of a large table, less any reserved positives."""

from dataclasses import dataclass

import numpy as np

from occ_core.arrays import Ints
from occ_core.data.dataset import Dataset
from occ_core.data.folds import assign_folds, units_of
from occ_core.data.wording import counted
from occ_core.errors import OccError
from occ_core.models.catalogue.entry import Method
from occ_core.searching.presets import PRESETS
from occ_core.searching.settings import Settings

MAX_CELLS = 12_000_000  # of one fold's encoded table
MIN_ROWS = 2_500
MIN_POSITIVES = 3
MIN_GROUPS = 2
UNLABELED_FOR_SCALING = 2_000


@dataclass(frozen=True)
class Sample:
    rows: Ints  # of the dataset, in its order
    folds: Ints  # one per row of `rows`
    reserved: Ints


def draw_sample(dataset: Dataset, settings: Settings, width: int) -> tuple[Sample, list[str]]:
    # Not the bare seed: a table that was simulated with it would be sampled by its own classes.
    preset, rng = PRESETS[settings.preset], np.random.default_rng([settings.seed, 2])
    reserved, set_aside = _reserve(dataset, settings.reserve, rng)
    available = np.flatnonzero(~np.isin(np.arange(len(dataset.y)), set_aside))
    if (positives := int((dataset.y[available] > 0).sum())) < MIN_POSITIVES:
        left = " after reserving some" if settings.reserve else ""
        raise OccError(
            f"A search needs at least {MIN_POSITIVES} positives, and there are {positives}{left}."
        )
    limit = min(preset.rows, max(MIN_ROWS, MAX_CELLS // width))
    rows = available[balanced_sample(dataset.y[available], limit, rng.random(len(available)))]
    count = settings.folds or preset.folds_for(len(rows), width)
    folds, notes = assign_folds(dataset.take(rows), count, settings.seed)
    if dataset.fold_note:
        notes.insert(0, dataset.fold_note)
    if len(rows) < len(available):
        y = dataset.y[rows]
        notes.append(
            f"The search uses a random sample of {(y > 0).sum():,} positives and "
            f"{(y <= 0).sum():,} other rows. The chosen model scores every row."
        )
    if len(reserved):
        notes.append(_reserve_note(dataset, len(reserved), len(set_aside)))
    return Sample(rows, folds, reserved), notes


def balanced_sample(y: Ints, limit: int, priority: np.ndarray) -> Ints:
    """At most `limit` rows, in order. Small classes stay whole; the large ones share the rest."""
    if len(y) <= limit:
        return np.arange(len(y))
    classes = sorted((np.flatnonzero(y == label) for label in np.unique(y)), key=len)
    kept = []
    for done, rows in enumerate(classes):
        kept.append(rows[np.argsort(priority[rows])[: limit // (len(classes) - done)]])
        limit -= len(kept[-1])
    return np.sort(np.concatenate(kept))


def training_sample(method: Method, y: Ints, priority: np.ndarray) -> Ints:
    """The rows that one method trains on. The folds and the final fit share `priority`."""
    if method.kind == "pu":
        return balanced_sample(y, method.most_rows(int((y > 0).sum())), priority)
    # A one-class method sees unlabeled rows only in the scaling of its columns.
    learned = (y > 0) | ((y < 0) & method.uses_negatives)
    parts = (
        (np.flatnonzero(learned), method.max_rows),
        (np.flatnonzero(y == 0), UNLABELED_FOR_SCALING),
    )
    kept = [rows[balanced_sample(y[rows], limit, priority[rows])] for rows, limit in parts]
    return np.sort(np.concatenate(kept))


def _reserve(dataset: Dataset, count: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """The reserved positives, and all rows that must stay out of the search with them."""
    if not count:
        return np.arange(0), np.arange(0)
    # Copies of a record, and rows of one group, are not independent: each such unit lends one.
    positives, units = rng.permutation(np.flatnonzero(dataset.y > 0)), units_of(dataset)
    first_of_unit = np.sort(np.unique(units[positives], return_index=True)[1])
    spare = max(len(first_of_unit) - MIN_GROUPS, 0)
    if dataset.groups is not None and count > spare:
        raise OccError(
            f"A guarantee counts groups, not rows: reserving {count:,} positives takes "
            f"{count:,} groups out of the search. Only {len(first_of_unit):,} hold positives, so "
            f"at most {spare:,} can be reserved. If your rows do not depend on each other, "
            "ask for random folds.",
            "random_folds",
        )
    reserved = positives[first_of_unit[:count]]
    return np.sort(reserved), np.flatnonzero(np.isin(units, units[reserved]))


def _reserve_note(dataset: Dataset, reserved: int, set_aside: int) -> str:
    note = f"Reserved for a recall guarantee: {counted(reserved, 'positive')}."
    if set_aside == reserved:
        return note
    company = "copies" if dataset.groups is None else "groups"
    rows = len(dataset.y)
    return (
        f"{note} With their {company}, that takes {set_aside:,} rows out of the search "
        f"and leaves {rows - set_aside:,} of {rows:,}."
    )
