"""The scores of the user's own rows, which a search has partly seen."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from occ_core.applying.model import Model
from occ_core.applying.verdicts import FINE, TOO_MANY_GAPS
from occ_core.arrays import Floats, Ints
from occ_core.checking.answers import Answer
from occ_core.searching.learning import Lesson
from occ_core.searching.record import SearchRecord
from occ_core.searching.refit import refit

MODELS_KEPT = 4  # as many as are compared side by side


class OwnRows:
    """Keeps the latest refits and their scores, so that moving a threshold fits nothing."""

    def __init__(self, record: SearchRecord) -> None:
        self._record = record
        self.refitted = lru_cache(MODELS_KEPT)(self._refit)
        self.judged = lru_cache(MODELS_KEPT)(self.judge)
        self.reserved_scores = lru_cache(MODELS_KEPT)(self._reserved_scores)

    def judge(self, model: int, fitted: Model | None = None) -> tuple[Floats, Ints]:
        """The raw score and the status code of every row of the dataset.

        Searched rows get their held-out score: a model that trained on an unlabeled row was told
        that it is negative, and would miss the very positives that are sought.
        """
        dataset, matrix, searched = self._record.dataset, self._record.matrix, self._searched
        scores, status = np.empty(len(dataset.y)), np.empty(len(dataset.y), np.int8)
        scores[searched] = matrix.scores[model, : len(searched)]
        status[searched] = np.where(matrix.blank[: len(searched)], TOO_MANY_GAPS, FINE)
        if len(unseen := np.delete(np.arange(len(scores)), searched)):
            fitted = fitted or self.refitted(model)
            scores[unseen], status[unseen] = fitted.judge(dataset.X.iloc[unseen])
        return scores, status

    def background_scores(self, model: int) -> Floats:
        """Of all the rows that PPP is a share of and that can be flagged, searched or not."""
        scores, status = self.judged(model)
        label = 0 if self._record.matrix.background.hides_positives else -1
        return scores[(self._record.dataset.y == label) & (status != TOO_MANY_GAPS)]

    def lesson(self, model: int) -> Lesson | None:
        """What a model learned from, if it has learned from checked rows."""
        answers = self._record.lessons.get(model)
        return self.new_lesson(self._record.base_of(model), answers) if answers else None

    def new_lesson(self, base: int, answers: Sequence[Answer]) -> Lesson:
        return Lesson(self._record, base, answers, lambda rows: self.refitted(base).judge(rows)[0])

    def _refit(self, model: int) -> Model:
        return refit(self._record, model, self.lesson(model))

    def _reserved_scores(self, model: int) -> Floats:
        """Of the positives kept out of the search; -inf for one that no threshold accepts."""
        reserved = self._record.dataset.X.iloc[self._record.sample.reserved]
        if not len(reserved):
            return np.empty(0)
        scores, status = self.refitted(model).judge(reserved)
        return np.where(status == TOO_MANY_GAPS, -np.inf, scores)

    @property
    def _searched(self) -> Ints:
        return self._record.sample.rows
