"""Artificial outliers, which stand in for unlabeled rows when there are only positives.

In a few columns they fill a box around the positives. In many columns nearly all of a box is so
far from any row that every model rejects it. There, an outlier is a real row that is changed in
one of the two ways in which real outliers differ: some columns are drawn from the box, as when a
sensor fails, or it goes too far in a direction in which the positives themselves vary.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from occ_core.arrays import Bools, Floats, Ints
from occ_core.data.encoding import Encoder

COUNT = 2_000
MARGIN = 0.1
BOX_COLUMNS = 4  # up to here, a good model still accepts a few percent of the box
# With none, real novelties were found less well on satellite tables; with half, faults in a plant.
PUSHED_SHARE = 0.25
PUSHED_TO = 2.5, 6.0  # standard deviations: from the edge of the rows to well outside
ROWS_FOR_AXES = 300


def artificial_outliers(
    rows: Floats, span: Floats, encoder: Encoder, count: int, seed: Sequence[int]
) -> Floats:
    """`count` changed copies of the encoded `rows`. The box is a little larger than `span`.

    The `rows` must be held out, or a model would be blamed for remembering them.
    """
    rng = np.random.default_rng(seed)
    source = pd.factorize(np.asarray(encoder.sources))[0]
    columns = int(source.max()) + 1
    drawn = _from_the_box(span, encoder.indicator, source, count, rng)
    if columns <= BOX_COLUMNS:
        return drawn
    # From one column to half of them, so that there are near outliers and far ones.
    changed = np.floor((columns / 2 + 1) ** rng.random((count, 1)))
    is_drawn = rng.permuted(np.arange(columns) < changed, axis=1)
    copies = rows[rng.integers(len(rows), size=count)]
    outliers = np.where(is_drawn[:, source], drawn, copies)
    measured = ~_has_two_values(span)
    if measured.sum() > BOX_COLUMNS:
        pushed = np.arange(count) < PUSHED_SHARE * count
        outliers[pushed] = copies[pushed]
        moved = np.ix_(pushed, measured)
        outliers[moved] = _pushed_out(copies[moved], span[:, measured], rng)
    return outliers


def _pushed_out(copies: Floats, span: Floats, rng: np.random.Generator) -> Floats:
    """Each row moved past the end of one principal axis. The longer axes are picked more often."""
    centre, spread = span.mean(axis=0), span.std(axis=0)
    some = (span[:: 1 + len(span) // ROWS_FOR_AXES] - centre) / spread
    _, lengths, axes = np.linalg.svd(some, full_matrices=False)
    picked = rng.choice(len(axes), len(copies), p=lengths**2 / (lengths**2).sum())
    now = ((copies - centre) / spread * axes[picked]).sum(axis=1)
    deviations = rng.choice([-1, 1], len(copies)) * rng.uniform(*PUSHED_TO, len(copies))
    step = deviations * lengths[picked] / np.sqrt(len(some)) - now
    return np.asarray(copies + step[:, None] * axes[picked] * spread)


def _from_the_box(
    span: Floats, indicator: Bools, source: Ints, count: int, rng: np.random.Generator
) -> Floats:
    """Every column on its own: evenly over its range, or over its levels if it has but a few."""
    low, high = span.min(axis=0), span.max(axis=0)
    margin = MARGIN * (high - low)
    drawn = rng.uniform(low - margin, high + margin, (count, span.shape[1]))
    is_binary = _has_two_values(span)
    drawn[:, is_binary] = np.where(drawn > (low + high) / 2, high, low)[:, is_binary]
    drawn[:, indicator] = 0  # a number that was drawn is no gap
    for category in np.setdiff1d(source[indicator], source[~indicator]):
        drawn[np.arange(count), rng.choice(np.flatnonzero(source == category), count)] = 1
    return drawn


def _has_two_values(span: Floats) -> Bools:
    return np.asarray(((span == span.min(axis=0)) | (span == span.max(axis=0))).all(axis=0))
