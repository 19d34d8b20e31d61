"""Noticing new rows that are unlike the ones a model was trained on."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from occ_core.applying.model import Model
from occ_core.applying.verdicts import TOO_MANY_GAPS
from occ_core.arrays import Bools
from occ_core.data.frames import numbers_of
from occ_core.data.levels import factorize, match
from occ_core.data.wording import counted, listed, quoted

# Distances beyond the training range, as multiples of that range. Any value that is far out is
# reported; values just outside are reported when they are this common.
FAR, NEAR, COMMON = 2.0, 0.1, 0.1
# A mean has moved when it differs by one standard deviation, and by more than chance.
SHIFT, CHANCE = 1.0, 5.0
MAX_EXAMPLES = 3


class Drift:
    """Compares batches of rows with a model's profile of its training data."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.profile = profile = model.profile
        self.names = np.array(profile["measured"], dtype=object)
        self.levels = {name: list(map(str, known)) for name, known in profile["levels"].items()}
        self.rows = self.gap_rows = self.unjudged_rows = self.far_rows = 0
        self.gaps, self.near, self.far, self.sums = np.zeros((4, len(self.names)))
        self.unseen = Counter[str]()
        self.examples: dict[str, list[str]] = {}

    def add(self, frame: pd.DataFrame, verdicts: pd.DataFrame) -> None:
        """Take in a batch, and what the model made of it."""
        self.rows += len(frame)
        low, high = self.profile["low"], self.profile["high"]
        frame, encoder = self.model.table(frame), self.model.encoder
        values = numbers_of(frame[self.profile["measured"]])
        gaps = encoder.gaps(frame)[:, np.array(encoder.kinds) != "category"]
        values = np.where(gaps, np.nan, values)
        beyond = np.maximum(low - values, values - high)
        far = beyond > FAR * (high - low)
        self.gaps += gaps.sum(axis=0)
        self.near += (beyond > NEAR * (high - low)).sum(axis=0)
        self.far += far.sum(axis=0)
        # Clipped, so that one wild value does not pass for a shift of all rows.
        self.sums += np.nansum(values.clip(2 * low - high, 2 * high - low), axis=0)
        self.gap_rows += int(gaps.any(axis=1).sum())
        self.far_rows += int(far.any(axis=1).sum())
        self.unjudged_rows += int((verdicts["status"].cat.codes == TOO_MANY_GAPS).sum())
        for name, known in self.levels.items():
            codes, levels = factorize(frame[name])
            new = np.flatnonzero(match(levels, known) < 0)
            if count := int(np.isin(codes, new).sum()):
                self.unseen[name] += count
                self.examples.setdefault(name, [levels[place] for place in new[:MAX_EXAMPLES]])

    def notes(self) -> list[str]:
        return [*self._range_notes(), *self._gap_notes(), *self._level_notes()]

    def shift_notes(self) -> list[str]:
        """Only what holds for the rows as a whole, for when they are a sample."""
        return list(self._range_notes(counts=False))

    def _columns(self, chosen: Bools) -> str:
        return listed(self.names[chosen])

    def _range_notes(self, counts: bool = True) -> Iterator[str]:
        filled = np.maximum(self.rows - self.gaps, 1)
        shift = np.abs(self.sums / filled - self.profile["mean"])
        moved = shift > self.profile["spread"] * np.maximum(SHIFT, CHANCE / np.sqrt(filled))
        unlike = (moved & (self.gaps < self.rows)) | (self.near > COMMON * filled)
        if unlike.any():
            yield (
                f"These rows look unlike the training data in {self._columns(unlike)}: the values "
                "have shifted or lie outside the training range. Check the units. If they are "
                "right, the change is real, and the search's figures may not hold for these rows."
            )
        if counts and ((self.far > 0) & ~unlike).any():
            yield (
                f"Found values far outside the training range in {counted(self.far_rows, 'row')}, "
                f"in {self._columns(self.far > 0)}. Scores there are extrapolated."
            )

    def _gap_notes(self) -> Iterator[str]:
        if self.gap_rows:
            yield (
                f"Filled gaps in {counted(self.gap_rows, 'row')} with the training median, "
                f"in {self._columns(self.gaps > 0)}."
            )
        if (empty := self.gaps == self.rows).any():
            yield f"No row has a value in {self._columns(empty)}."
        if self.unjudged_rows:
            yield (
                f"There are too many gaps to judge {counted(self.unjudged_rows, 'row')}. "
                "Such a row is not accepted, and gets the lowest score."
            )

    def _level_notes(self) -> Iterator[str]:
        for name, count in self.unseen.most_common(MAX_EXAMPLES):
            yield (
                f"Column {quoted(name)} has a level unseen in training in {counted(count, 'row')}, "
                f"such as {listed(self.examples[name])}."
            )
        if more := [name for name, _ in self.unseen.most_common()[MAX_EXAMPLES:]]:
            yield f"There are unseen levels in {listed(more)} too."
