"""Checking rows: dealing them, taking the answers, and what follows from those."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Generic, Protocol, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from occ_core.arrays import Ints
from occ_core.checking import progress, sheets
from occ_core.checking.answers import VERDICTS, YES, Answer, next_round, require_unlabeled
from occ_core.checking.contradiction import MOST, Contradiction, contradicting_cut, differences
from occ_core.checking.drawing import draw_round
from occ_core.checking.outlook import Measured, MeasuredOutlook
from occ_core.checking.population import Population
from occ_core.checking.posterior import Posterior
from occ_core.data.dataset import Dataset
from occ_core.data.source import File
from occ_core.errors import OccError
from occ_core.numerics.cuts import reaches
from occ_core.selection.choice import Choice

ROUND = 25
MOST_COMPARED = 2_000  # labeled positives, when looking for how the missed ones differ


class Reviewable(Protocol):
    """What a review needs of a search's result."""

    dataset: Dataset

    @property
    def population(self) -> Population: ...
    @property
    def answers(self) -> Sequence[Answer]: ...
    def recommend(self) -> Choice: ...
    def with_answers(self, answers: Iterable[Answer]) -> Self: ...
    def learned(self) -> Self: ...


Result = TypeVar("Result", bound=Reviewable)


class Review(Generic[Result]):
    """Starts from the answers that a result has, and never changes that result.

    Rows are positions in X. Wherever a `choice` may be left out, it is the recommended one.
    """

    def __init__(self, result: Result, random_state: int = 0) -> None:
        self._start, self._population, self._seed = result, result.population, random_state
        self._answers = {answer.row: answer for answer in result.answers}
        self._result: Result | None = None
        self._latest: Posterior | None = None

    @property
    def answers(self) -> list[Answer]:
        """A record of every row that was dealt or picked, in that order."""
        return list(self._answers.values())

    @property
    def waiting(self) -> Ints:
        """The dealt rows that have no answer yet."""
        return np.array([a.row for a in self.answers if a.verdict is None], dtype=int)

    @property
    def result(self) -> Result:
        """The same models, with figures, goals and scored rows that use the answers."""
        self._result = self._result or self._start.with_answers(self.answers)
        return self._result

    def draw(self, count: int = ROUND) -> Ints:
        """Deal a round of unlabeled rows, or as many as are left. No row is dealt twice."""
        if not isinstance(count, Integral) or count < 1:
            raise OccError("The number of rows to draw must be a whole number of 1 or more.")
        population, number = self._population, next_round(self.answers)
        free = ~np.isin(population.rows, list(self._answers))
        rng = np.random.default_rng([self._seed, number, len(self._answers)])
        places, chances = draw_round(self._posterior(), population.scores, free, count, rng)
        rows = population.rows[places].astype(int)
        for row, chance in zip(rows.tolist(), chances.tolist(), strict=True):
            self._answers[row] = Answer(row, None, number, chance)
        self._result = None
        return rows

    def answer(self, rows: ArrayLike, verdicts: ArrayLike, *, at_random: bool = False) -> None:
        """Give each row 1 (positive), -1 (negative) or 0 (cannot tell), or change its answer.

        Rows that were not dealt count as picked by you: they teach the model and count as found,
        but say nothing about other rows. Pass `at_random=True` only if they are a plain random
        sample of the unlabeled rows.
        """
        positions, said = self._positions(rows), np.atleast_1d(verdicts)
        if said.shape != (len(positions),):
            raise OccError(f"There are {len(positions):,} rows, but {said.size:,} answers.")
        if said.dtype == bool or not np.isin(said, VERDICTS).all():
            raise OccError(
                "An answer is 1 for a positive, -1 for a negative or 0 for cannot tell. "
                "For an array of True and False, pass np.where(array, 1, -1)."
            )
        number, chance = next_round(self.answers), 1 / self._start.dataset.unlabeled
        for row, verdict in zip(positions, said.astype(int).tolist(), strict=True):
            new = Answer(row, None, number, chance if at_random else None)
            self._answers[row] = replace(self._answers.get(row, new), verdict=verdict)
        self._forget()

    def undo(self, rows: ArrayLike) -> None:
        """Take answers back. A dealt row waits again, and a picked one is forgotten."""
        for row in self._answers.keys() & self._positions(rows):
            if self._answers[row].is_drawn:
                self._answers[row] = replace(self._answers[row], verdict=None)
            else:
                del self._answers[row]
        self._forget()

    def write_sheet(self, path: str | Path, table: pd.DataFrame | None = None) -> None:
        """Write the waiting rows as a CSV or xlsx file, with an empty column for the answers.

        `table` has X's rows in their order, with the columns to show, such as identifiers.
        """
        replies = [sheets.Reply(row, None) for row in self.waiting.tolist()]
        sheets.write_sheet(path, self._table(table), replies)

    def read_sheet(self, path: str | Path, table: pd.DataFrame | None = None) -> list[str]:
        """Take the answers from a filled-in sheet. Returns notes on what was skipped or assumed."""
        sheet = sheets.read_sheet(File.from_path(path), self._start.dataset, self._table(table))
        rows = [reply.row for reply in sheet.replies]
        picked = len(set(rows) - self._answers.keys())
        self.answer(rows, np.array([reply.verdict for reply in sheet.replies]))
        undrawn = [f"Not drawn by this review, so counted as picked: {picked:,}."] if picked else []
        return sheet.notes + undrawn

    def measure(self, choice: Choice | None = None) -> Measured:
        """Precision, recall, share and positives missed, for any model and threshold."""
        choice = choice or self.result.recommend()
        return self._outlook(choice, self._posterior()).measure(choice.threshold)

    def history(self, choice: Choice | None = None) -> pd.DataFrame:
        """The figures before any check and after each round, or after a dozen of many rounds.

        The columns are `round`, `answers`, `is_measured`, `figure`, `value`, `low` and `high`.
        """
        chosen = choice or self.result.recommend()

        def measure(answers: Sequence[Answer]) -> Measured:
            posterior = self._population.posterior(answers)
            return self._outlook(chosen, posterior).measure(chosen.threshold)

        return progress.history(self.answers, measure)

    def checks_needed(
        self, width: float, figure: str = "recall", choice: Choice | None = None
    ) -> int:
        """About how many more drawn rows narrow a figure's interval to `width`, end to end."""
        open_rows = self._start.dataset.unlabeled - len(self._posterior().checks.places)
        return progress.checks_needed(self.measure(choice), figure, width, open_rows)

    def contradiction(self, choice: Choice | None = None) -> Contradiction | None:
        """None, unless the answers show that the labeled positives are no fair sample."""
        choice = choice or self.result.recommend()
        outlook = self._outlook(choice, self._posterior())
        if not (found := contradicting_cut(outlook, choice.threshold)):
            return None
        population, dataset = self._population, self._start.dataset
        cut = max(found[0], outlook.keeping_held_out(MOST).threshold)
        rejected = ~reaches(population.matrix.held_out(choice.model)[1], cut)
        positives = [answer.row for answer in self.answers if answer.verdict == YES]
        missed = np.intersect1d(population.rows[rejected], positives)
        labeled = np.flatnonzero(dataset.y > 0)
        labeled = labeled[:: 1 + len(labeled) // MOST_COMPARED]
        columns = differences(dataset.X.iloc[labeled], dataset.X.iloc[missed])
        return Contradiction(*found, len(missed), columns)

    def learn(self) -> Result:
        """A result whose best model has learned from the answers. Its `review()` carries them on.

        The earlier models keep their numbers, so that it can measure before beside after.
        """
        return self.result.learned()

    def __repr__(self) -> str:
        waiting = len(self.waiting)
        return (
            f"<Review with {len(self._answers) - waiting:,} answers and {waiting:,} rows waiting>"
        )

    def _forget(self) -> None:
        """Drop what followed from the answers as they were."""
        self._result = self._latest = None

    def _posterior(self) -> Posterior:
        self._latest = self._latest or self._population.posterior(self.answers)
        return self._latest

    def _outlook(self, choice: Choice, posterior: Posterior) -> MeasuredOutlook:
        model = int(self._population.matrix.subset([choice.model])[0])
        return self._population.outlook(model, posterior)

    def _table(self, table: pd.DataFrame | None) -> pd.DataFrame:
        X = self._start.dataset.X
        if table is not None and len(table) != len(X):
            raise OccError(f"The table has {len(table):,} rows, but X has {len(X):,}.")
        return X if table is None else table

    def _positions(self, rows: ArrayLike) -> list[int]:
        given = np.atleast_1d(rows)
        if given.ndim != 1 or (given.size and given.dtype.kind not in "iu"):
            raise OccError("Rows are given by their positions in X, as whole numbers.")
        positions: list[int] = given.tolist()
        require_unlabeled(positions, self._start.dataset.y)
        return positions
