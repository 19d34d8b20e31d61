"""Score matrices made without fitting anything."""

import numpy as np

from occ_core.models.spec import Spec
from occ_core.selection.advisor import Advisor
from occ_core.selection.background import Background
from occ_core.selection.matrix import Conventions, ScoreMatrix
from occ_core.selection.ranking import Ranking


def matrix(scores, y, *, folds=None, specs=None, conventions=None, background="unlabeled"):
    scores, y = np.atleast_2d(np.asarray(scores, dtype=float)), np.asarray(y)
    return ScoreMatrix(
        scores=scores,
        labels=y,
        folds=np.arange(len(y)) % 5 if folds is None else np.asarray(folds),
        specs=specs or [Spec("knndd", {"k": k + 1}) for k in range(len(scores))],
        own_thresholds=np.zeros(len(scores)),
        conventions=conventions or Conventions(),
        background=Background(background),
        background_rows=int((y == 0).sum()),
        blank=np.zeros(len(y), dtype=bool),
        consistent=np.ones(len(scores), dtype=bool),
    )


def advisor(scores, y, **parts):
    return Advisor(Ranking(matrix(scores, y, **parts)))


def noisy_models(rng, *, models=20, positives=100, unlabeled=1000, share=0.2, gap=3.0, noise=0.5):
    """Equally good models: a common signal, `gap` higher for true positives, plus own noise."""
    y = np.repeat([1, 0], [positives, unlabeled])
    truth = (y == 1) | (rng.random(len(y)) < share)
    signal = gap * truth + rng.normal(size=len(y)) * np.sqrt(1 - noise**2)
    return signal + noise * rng.normal(size=(models, len(y))), y, truth
