"""What is known of each checked row. Answers are kept apart from the labels, `y`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from occ_core.arrays import Bools, Floats, Ints
from occ_core.errors import OccError

YES, NO, CANNOT_TELL = 1, -1, 0
VERDICTS = YES, NO, CANNOT_TELL


@dataclass(frozen=True)
class Answer:
    """One row that was dealt or checked. `Answer(**asdict(answer))` survives JSON.

    Nothing in it depends on a search, so it serves every search of the same dataset.
    """

    row: int  # a position in X
    verdict: int | None  # one of `VERDICTS`, or None while a dealt row waits for its answer
    round: int  # counts from 1, in the order in which rows were dealt or picked
    # The chance that any one row dealt in that round would be this row. None if the user picked it.
    chance: float | None = None

    def __post_init__(self) -> None:
        if self.verdict is not None and self.verdict not in VERDICTS:
            raise OccError("An answer is 1 for a positive, -1 for a negative or 0 for cannot tell.")
        if self.chance is not None and not 0 < self.chance <= 1:
            raise OccError("The chance with which a row was drawn must be above 0 and up to 1.")

    @property
    def is_drawn(self) -> bool:
        """Whether chance chose the row, so that it can stand for rows that were not checked."""
        return self.chance is not None

    @property
    def is_decided(self) -> bool:
        return self.verdict in (YES, NO)


def require_unlabeled(rows: Iterable[int], y: Ints) -> None:
    """Refuse rows that cannot take an answer."""
    seen: set[int] = set()
    for row in rows:
        if not 0 <= row < len(y):
            raise OccError(f"There is no row {row:,}: positions run from 0 to {len(y) - 1:,}.")
        if y[row] != 0:
            raise OccError(f"The row at position {row:,} has a label, so it takes no answer.")
        if row in seen:
            raise OccError(f"The row at position {row:,} is given twice.")
        seen.add(row)


def next_round(answers: Iterable[Answer]) -> int:
    return 1 + max((answer.round for answer in answers), default=0)


def keep_answers(scored: pd.DataFrame, answers: Sequence[Answer]) -> pd.DataFrame:
    """Overrule the model, in place, in the rows of `scored` that were answered yes or no."""
    decided = [answer for answer in answers if answer.is_decided]
    rows, said = [answer.row for answer in decided], [int(a.verdict == YES) for a in decided]
    for column in ("accepted", "probability") if decided else ():
        scored.iloc[rows, scored.columns.get_loc(column)] = said
    return scored


@dataclass(frozen=True, eq=False)
class Checks:
    """The answers of yes or no for some rows, as arrays."""

    places: Ints  # among those rows
    positive: Bools
    rounds: Ints
    chances: Floats  # NaN for a row that the user picked

    @classmethod
    def among(cls, rows: Ints, answers: Sequence[Answer]) -> Self:
        """`rows` are rising positions in X. Answers for any other row are left out."""
        decided = [answer for answer in answers if answer.is_decided]
        checked = np.array([answer.row for answer in decided], dtype=int)
        places = np.minimum(rows.searchsorted(checked), len(rows) - 1)
        every = cls(
            places,
            np.array([answer.verdict == YES for answer in decided], dtype=bool),
            np.array([answer.round for answer in decided], dtype=int),
            np.array([answer.chance for answer in decided], dtype=float),
        )
        return every.where(rows[places] == checked)

    @property
    def drawn(self) -> Bools:
        return np.asarray(~np.isnan(self.chances))

    def where(self, kept: Bools) -> Self:
        return type(self)(*(values[kept] for values in vars(self).values()))
