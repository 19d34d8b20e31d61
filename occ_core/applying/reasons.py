"""Why a row scores as it does: what each input column adds, compared with typical rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from occ_core.arrays import Floats, Ints
from occ_core.data.encoding import Encoder
from occ_core.data.frames import kind_of, numbers_in
from occ_core.data.gaps import with_gaps
from occ_core.data.levels import as_text
from occ_core.numerics.shapley import mixtures_for

CAUTION = "Reasons describe the final model, fitted on all rows. They are not causes."
REFERENCE_ROWS = 24
MIXTURES = 64  # scored per reference row; up to six columns, that is all there are
MOST_MIXTURES = 2_500  # per explained row, so a wide table is compared with fewer reference rows
BLOCK_CELLS = 2_000_000
DRAWS = 50  # of reference rows, from which the most typical set is kept
# Columns correlated this closely move as one. Mixed separately they would form rows that never
# occur, and get huge values of opposite sign that hide the real reasons.
TWINS = 0.9
TWIN_ROWS, TWIN_COLUMNS = 1_000, 2_000  # twins are looked for in this many rows, among this many
USUAL = 0.9  # the share of the positives that their usual range holds
USUAL_LEVELS = 3


@dataclass(frozen=True, eq=False)
class Reference:
    """What a row is compared with."""

    rows: Floats  # encoded; positives and other rows in turn, so that any first few are balanced
    usual: dict[str, str]  # the positives' usual values by column, in words
    twins: Ints  # for each column, a number from 0 that it shares with its twins

    @classmethod
    def of(cls, encoder: Encoder, frame: pd.DataFrame, encoded: Floats, y: Ints, seed: int) -> Self:
        """Half positives and half others: then both a flagged and a rejected row have reasons."""
        rng = np.random.default_rng(seed)
        groups = [encoded[side] for side in (y > 0, y <= 0) if side.any()]
        picked = [_typical_rows(rows, REFERENCE_ROWS // len(groups), rng) for rows in groups]
        usual = {name: _usual_values(column) for name, column in frame[y > 0].items()}
        rows = np.stack(picked, axis=1).reshape(-1, encoded.shape[1])
        return cls(rows, usual, _twins(encoder, groups))


def contributions(
    encoder: Encoder, reference: Reference, score: Callable[[Floats], Floats], encoded: Floats
) -> Floats:
    """Rows × the encoder's columns. All outputs of one column, such as its levels, move as one.

    Twins share what they add together, each by how far it lies from the reference rows.
    """
    twins, numbers = reference.twins, len(encoder.fills)
    players = twins[pd.Index(encoder.columns).get_indexer(encoder.sources)]
    together = _shapley_values(players, reference.rows, score, encoded)
    typical = reference.rows[:, :numbers]
    apart = np.ones((len(encoded), len(twins)))
    deviations = (encoded[:, :numbers] - typical.mean(axis=0)) / (typical.std(axis=0) + 1e-100)
    apart[:, np.array(encoder.kinds) != "category"] = deviations.clip(-1e6, 1e6) ** 2 + 1e-9
    totals = pd.DataFrame(apart.T).groupby(twins).transform("sum").to_numpy().T
    return np.asarray(together[:, twins] * apart / totals)


def _shapley_values(
    players: Ints, reference: Floats, score: Callable[[Floats], Floats], encoded: Floats
) -> Floats:
    """`players` says, for each output of the encoder, which others it moves with."""
    columns, width = int(players.max()) + 1, encoded.shape[1]
    reference = reference[: max(MOST_MIXTURES // (4 * columns), 1) * 2]
    rng, total = np.random.default_rng(0), np.zeros((len(encoded), columns))
    own_scores = score(encoded)
    for other, other_score in zip(reference, score(reference), strict=True):
        mixtures = mixtures_for(columns, MIXTURES, rng)
        # The row itself and the reference row are scored already.
        taken = mixtures.own.sum(axis=1)
        total += own_scores[:, None] * mixtures.weights[taken == columns].sum(axis=0)
        total += other_score * mixtures.weights[taken == 0].sum(axis=0)
        mixed = (taken > 0) & (taken < columns)
        own, weights = mixtures.own[mixed][:, players], mixtures.weights[mixed]
        step = 1 + BLOCK_CELLS // max(own.size, 1)
        for start in range(0, len(encoded) if len(own) else 0, step):
            rows = np.where(own, encoded[start : start + step, None], other)
            scores = score(rows.reshape(-1, width)).reshape(len(rows), -1)
            total[start : start + step] += scores @ weights
    return total / len(reference)


def value_text(value: object) -> str:
    if pd.isna(value):
        return "blank"
    return f"{value:.6g}" if isinstance(value, float | np.floating) else as_text(value)


def _twins(encoder: Encoder, groups: list[Floats]) -> Ints:
    """Correlation counts within each group of rows: between them, all telling columns differ."""
    numeric = np.flatnonzero(np.array(encoder.kinds) != "category")[:TWIN_COLUMNS]
    samples = (rows[:: 1 + len(rows) // TWIN_ROWS, : len(numeric)] for rows in groups)
    values = np.concatenate([rows - rows.mean(axis=0) for rows in samples])
    values /= np.linalg.norm(values, axis=0) + 1e-300
    close = np.abs(values.T @ values) >= TWINS
    leaders = np.arange(len(encoder.columns))
    free = np.ones(len(numeric), bool)
    for place, column in enumerate(numeric):
        if free[place]:
            leaders[numeric[close[place] & free]] = column
            free &= ~close[place]
    return np.asarray(np.unique(leaders, return_inverse=True)[1])


def _typical_rows(rows: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Among some random draws, the one whose mean is closest to that of all the rows."""
    size = min(count, len(rows))
    draws = [np.resize(rng.choice(len(rows), size, replace=False), count) for _ in range(DRAWS)]
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-300
    misses = [np.abs((rows[draw].mean(axis=0) - mean) / spread).clip(max=3).sum() for draw in draws]
    return rows[draws[int(np.argmin(misses))]]


def _usual_values(column: pd.Series) -> str:
    if kind_of(column.dtype) == "category":
        shares = column.value_counts(normalize=True).head(USUAL_LEVELS)
        return ", ".join(f"{level} ({share:.0%})" for level, share in shares[shares > 0].items())
    known = column[~np.isnan(with_gaps(numbers_in(column)[:, None])[:, 0])]
    if known.empty:
        return "blank"
    ends = known.quantile([(1 - USUAL) / 2, (1 + USUAL) / 2], interpolation="nearest")
    return " to ".join(dict.fromkeys(map(value_text, ends)))
