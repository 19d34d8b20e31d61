"""One method fitted to a generated example, where the truth is known."""

from dataclasses import dataclass

import numpy as np

from occ_core.arrays import Bools, Floats, Ints
from occ_core.data.shapes import SHAPES, toy_set
from occ_core.models.base import Scorer
from occ_core.models.catalogue import make, method_named
from occ_core.models.catalogue.entry import Params

FRESH_ROWS = 2_000
NEGATIVES = 30


@dataclass(frozen=True)
class ToyExample:
    shape: str  # a key of `SHAPES`
    positives: int = 100
    negatives: bool = False
    seed: int = 0

    def rows(self) -> tuple[Floats, Ints]:
        X, y = toy_set(self.shape, self.positives, seed=self.seed)
        if self.negatives:
            # Known negatives come from just outside the shape, where they tell the most.
            gaps = np.linalg.norm(X[:, None] - self.fresh()[::4], axis=2).min(axis=1)
            outside = np.flatnonzero((y == 0) & (gaps > 0.5))
            y[outside[np.argsort(gaps[outside])[:NEGATIVES]]] = -1
        return X, y

    def fresh(self) -> Floats:
        """More positives, which no model has seen."""
        return SHAPES[self.shape](FRESH_ROWS, np.random.default_rng([self.seed, 1]))


@dataclass(frozen=True)
class Trial:
    model: Scorer
    X: Floats
    y: Ints
    used: Bools  # the rows that the method learns from
    fresh_accepted: float


def trial_of(name: str, params: Params, example: ToyExample) -> Trial:
    X, y = example.rows()
    model, method = make(name, **params).fit(X, y), method_named(name)
    used = (y > 0) | (method.kind == "pu") | ((y < 0) & method.uses_negatives)
    return Trial(model, X, y, used, float(np.mean(model.predict(example.fresh()) == 1)))
