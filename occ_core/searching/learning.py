"""Learning from checked rows, such that no answer both trains and judges the same score.

As in the search, each row is scored by a model that saw nothing of the row's fold. The answers
then measure these held-out scores as fairly as they measure any other model's.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from occ_core.applying.correction import Correction
from occ_core.arrays import Floats, Ints
from occ_core.checking.answers import Answer
from occ_core.checking.population import Population
from occ_core.checking.teaching import Examples, teach
from occ_core.data.folds import assign_folds
from occ_core.errors import OccError
from occ_core.models.spec import Spec
from occ_core.numerics.threads import map_threads, one_blas_thread, single_core
from occ_core.searching.patterns import common_patterns, share_scores
from occ_core.searching.record import SearchRecord
from occ_core.searching.splits import Split

# Each fold is scored without its own answers, so more folds waste fewer of them. On a large table
# that would be slow, and the search's folds serve.
FOLDS, MOST_CELLS = 15, 1_000_000

# The base model's scores of rows that were not searched.
Scoring = Callable[[pd.DataFrame], Floats]


class Lesson:
    """The answers of yes or no from which a correction of the model `base` is learned."""

    def __init__(
        self, record: SearchRecord, base: int, answers: Sequence[Answer], score: Scoring
    ) -> None:
        answers = tuple(answer for answer in answers if answer.is_decided)
        if not answers:
            raise OccError("There is nothing to learn from yet. Answer some rows with yes or no.")
        self._record, self.base, self.answers = record, base, answers
        self._population = Population(record.matrix, record.sample.rows, base)
        checked = np.array([answer.row for answer in answers])
        self._verdicts = record.dataset.y.astype(int)
        self._verdicts[checked] = [answer.verdict for answer in answers]
        self._unsearched = np.setdiff1d(checked, record.sample.rows)
        frame = record.dataset.X.iloc[self._unsearched]
        self._unsearched_scores = score(frame) if len(frame) else np.empty(0)

    def correction(self, split: Split, fold: int, folds: Ints | None = None) -> Correction:
        """From the rows that `split` trains on, and the checked rows that were not searched.

        `split` holds out `fold` of `folds`, which by default are those of the search.
        """
        record, encoder = self._record, split.encoder
        training = (record.sample.folds if folds is None else folds) != fold
        searched, X = record.sample.rows[training], split.X
        if len(self._unsearched):
            X = np.r_[
                X, encoder.transform(record.dataset.X[encoder.columns].iloc[self._unsearched])
            ]
        rows = np.r_[searched, self._unsearched]
        scores = record.matrix.scores[self.base, training]
        is_answer = self._verdicts[rows] != record.dataset.y[rows]
        examples = Examples(
            X, np.r_[scores, self._unsearched_scores], self._verdicts[rows], is_answer
        )
        seen = set(rows[is_answer].tolist())
        posterior = self._population.posterior([a for a in self.answers if a.row in seen])
        with single_core():  # so that the result is the same on any machine size
            return teach(examples, posterior, encoder.indicator, record.settings.seed)


def with_learned(record: SearchRecord, lesson: Lesson) -> SearchRecord:
    """With the model added that this lesson gives."""
    data, matrix, base, answers = record.data(), record.matrix, lesson.base, lesson.answers
    if data.frame.size <= MOST_CELLS and data.fold_count < FOLDS:
        searched = record.dataset.take(record.sample.rows)
        data = replace(data, folds=assign_folds(searched, FOLDS, data.seed)[0])
    scores = np.empty((1, len(data.y)))

    def hold_out(fold: int) -> None:
        split, rows = data.split(fold), data.folds == fold
        correction = lesson.correction(split, fold, data.folds)
        scores[0, rows] = correction.applied(split.held_out, matrix.scores[base, rows])

    with one_blas_thread():
        map_threads(hold_out, range(data.fold_count))
    share_scores(scores, common_patterns(data.frame, data.y))
    learned = replace(
        matrix,
        specs=[Spec.learned(base, len(answers))],
        scores=scores,
        own_thresholds=np.zeros(1),  # even odds
        consistent=np.ones(1, dtype=bool),
    )
    lessons = {**record.lessons, len(matrix.specs): answers}
    return replace(record, matrix=matrix.joined(learned), lessons=lessons)
