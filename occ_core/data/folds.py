"""Dividing the rows into folds for cross-validation."""

import heapq

import numpy as np
import pandas as pd

from occ_core.arrays import Bools, Ints
from occ_core.data.dataset import Dataset
from occ_core.data.repeats import record_numbers
from occ_core.data.wording import counted
from occ_core.errors import OccError


def assign_folds(dataset: Dataset, k: int, seed: int) -> tuple[Ints, list[str]]:
    """Each row's fold, numbered from 0, and notes for the user.

    Every fold holds positives. A group stays in one fold, and so do the copies of a record.
    """
    positive = dataset.y > 0
    copies = record_numbers(dataset.X, dataset.y)
    repeats = len(copies) - int(copies.max()) - 1
    notes = []
    if repeats and dataset.groups is None:
        notes.append(f"Copies of a row share its fold ({counted(repeats, 'repeated row')}).")
    if dataset.folds is not None:
        folds, more = _given_folds(dataset.folds, copies, positive)
        return folds, notes + more
    if k < 2:
        raise OccError(f"Cross-validation needs at least 2 folds, not {k}.")

    units = _units(dataset.groups, copies)
    unit = "distinct positive row" if dataset.groups is None else "separate group"
    available = len(pd.unique(units[positive]))
    if available < 2:
        raise OccError(
            "Cross-validation needs at least 2 positive rows that differ."
            if dataset.groups is None
            else "The positives must lie in at least 2 groups. "
            "Choose another group column, smaller blocks, or no groups."
        )
    if available < k:
        notes.append(
            f"Using {available} folds instead of {k}: every fold needs positives, "
            f"and they come from only {counted(available, unit)}."
        )
    return _deal(units, dataset.y, min(k, available), seed), notes


def units_of(dataset: Dataset) -> Ints:
    """The same number for rows that must stay together: a group, or the copies of a record."""
    return _units(dataset.groups, record_numbers(dataset.X, dataset.y))


def _units(groups: Ints | None, copies: Ints) -> Ints:
    """A row without a group joins a copy's group. Two groups never merge over a repeated row."""
    if groups is None:
        return copies
    alone = np.bincount(groups)[groups] == 1
    return np.where(alone, groups[_leading_copy(copies, ~alone)], groups)


def _leading_copy(copies: Ints, preferred: Bools) -> Ints:
    """For each row, the first of its copies that is `preferred`, or else the first of all."""
    order = np.argsort(~preferred, kind="stable")
    return order[np.unique(copies[order], return_index=True)[1]][copies]


def _deal(units: Ints, y: Ints, k: int, seed: int) -> Ints:
    """For each kind of row in turn, give the largest unit left to the fold with the fewest."""
    order = np.random.default_rng(seed).permutation(int(units.max()) + 1)
    fold_of = np.full(len(order), -1, dtype=np.int32)
    for label in (1, -1, 0):
        sizes = np.bincount(units[y == label], minlength=len(order))
        dealt = fold_of >= 0
        loads = np.bincount(fold_of[dealt], weights=sizes[dealt], minlength=k)
        heap = sorted((int(load), fold) for fold, load in enumerate(loads))
        waiting = order[(sizes[order] > 0) & ~dealt[order]]
        waiting = waiting[np.argsort(-sizes[waiting], kind="stable")]
        fold_of[waiting] = [
            heapq.heapreplace(heap, (heap[0][0] + size, heap[0][1]))[1]
            for size in sizes[waiting].tolist()
        ]
    return fold_of[units]


def _given_folds(given: Ints, copies: Ints, positive: Bools) -> tuple[Ints, list[str]]:
    """The user's folds, changed only as far as the rules above demand."""
    notes = []
    # A row's copies follow the first positive among them, so that no fold loses its positives.
    folds = given[_leading_copy(copies, positive)]
    if moved := int((folds != given).sum()):
        notes.append(f"Moved {counted(moved, 'row')} out of the given fold to join a copy.")
    usable, present = np.unique(folds[positive]), np.unique(folds)
    if len(usable) < 2:
        raise OccError("At least 2 of the given folds must hold positives that differ.")
    numbers = np.zeros(int(present.max()) + 1, dtype=np.int32)
    numbers[usable] = np.arange(len(usable))
    if len(barren := np.setdiff1d(present, usable)):
        numbers[barren] = np.arange(len(barren)) % len(usable)
        notes.append(
            f"Using {len(usable)} folds instead of {len(present)}: "
            "the given folds without positives were merged into the others."
        )
    return numbers[folds], notes
