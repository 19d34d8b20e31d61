"""The inputs on which each method races its peer."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from occ_core.arrays import Bools, Floats, Ints
from occ_core.models.catalogue.entry import Method

SCORED_ROWS = 100_000


@dataclass(frozen=True)
class Case:
    source: str
    X: Floats  # standardised, positives first
    y: Ints
    X_new: Floats

    @classmethod
    def draw(cls, source: str, X: Floats, truth: Bools, positives: int, unlabeled: int) -> "Case":
        rng = np.random.default_rng(0)
        labeled = rng.choice(np.flatnonzero(truth), positives, replace=False)
        rest = rng.permutation(np.setdiff1d(np.arange(len(X)), labeled))
        rows = np.r_[labeled, rest[:unlabeled]]
        X = np.ascontiguousarray((X - X[rows].mean(axis=0)) / X[rows].std(axis=0))
        y = (np.arange(len(rows)) < positives).astype(np.int8)
        X_new = X[rng.choice(rest[unlabeled:], SCORED_ROWS)]
        return cls(source, X[rows], y, X_new)

    @property
    def name(self) -> str:
        return f"{self.source}, {self.y.sum():,} + {(self.y == 0).sum():,} × {self.X.shape[1]}"

    def narrowed(self, columns: int | None) -> "Case":
        X, X_new = (np.ascontiguousarray(rows[:, :columns]) for rows in (self.X, self.X_new))
        return Case(self.source, X, self.y, X_new)

    def training_rows(self, method: Method) -> tuple[Floats, Ints]:
        """As in a search: positives alone for a description, and no more than it can handle."""
        rows = np.flatnonzero((self.y > 0) | (method.kind == "pu"))
        rows = rows[:: -(-len(rows) // method.max_rows)]
        return self.X[rows], self.y[rows]


def cases(data: Path, quick: bool) -> list[Case]:
    def table(name: str, positive: object) -> tuple[Floats, Bools]:
        frame = pd.read_csv(data / f"{name}.csv.gz")
        return frame.iloc[:, :-1].to_numpy(float), (frame.iloc[:, -1] == positive).to_numpy()

    def factors(columns: int) -> tuple[Floats, Bools]:
        """Noisy mixtures of a few hidden variables, in which the positives form a ball."""
        rng = np.random.default_rng(0)
        hidden = rng.normal(size=(30_000, 6))
        X = hidden @ rng.normal(size=(6, columns)) + rng.normal(size=(len(hidden), columns))
        return X, np.linalg.norm(hidden - 0.7, axis=1) < 2.2

    drawn = [
        Case.draw("bananas", *table("bananas", 1), 100, 1_000),
        Case.draw("Landsat", *table("landsat", "damp grey soil"), 200, 2_000),
        Case.draw("synthetic", *factors(500), 100, 1_000),
    ]
    return drawn if quick else [*drawn, Case.draw("synthetic", *factors(20), 2_000, 10_000)]
