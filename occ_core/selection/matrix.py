"""The held-out score matrix, and the tables that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from occ_core.arrays import Floats, Ints
from occ_core.errors import OccError
from occ_core.models.catalogue.entry import SCALING, Params
from occ_core.models.spec import ENSEMBLE, Spec
from occ_core.selection.curves import Curves
from occ_core.selection.front import exact_candidates, exact_front, front_of, spaced_candidates
from occ_core.selection.metrics import fold_metrics
from occ_core.selection.subfronts import SubFront, front_loss

# Model numbers or a mask over the models; None is all of them.
Subset = ArrayLike | None


@dataclass(frozen=True)
class Conventions:
    """How candidates are counted. The defaults are ours; the `oneclass` preset has its own."""

    pooled: bool = False  # PPP counts positives and unlabeled rows together
    thresholds: int | None = None  # this many spaced thresholds per model, not every one
    goal: str = "balance"


@dataclass(frozen=True, eq=False, repr=False)
class ScoreMatrix:
    matrix: Floats  # models × rows; higher is more like the positives
    labels: Ints  # 1 positive, 0 a row that PPP counts, -1 neither
    folds: Ints
    specs: Sequence[Spec]
    own_thresholds: Floats
    conventions: Conventions

    @cached_property
    def curves(self) -> Curves:
        return Curves.of(self.matrix, self.labels)

    @cached_property
    def models(self) -> pd.DataFrame:
        """A row per model: method, parameters, own threshold, and the metrics at it."""
        pooled = self.conventions.pooled
        metrics = fold_metrics(self.matrix, self.labels, self.folds, self.own_thresholds, pooled)
        table = self.parameters.assign(threshold=self.own_thresholds).join(metrics)
        return table.rename_axis("model")

    @cached_property
    def parameters(self) -> pd.DataFrame:
        """A row per model: `method` and a column per parameter, empty where it has none."""
        scaled = {spec.method for spec in self.specs if SCALING.name in spec.params}
        rows = [
            {"method": spec.method}
            | {k: tuple(v) if isinstance(v, list) else v for k, v in spec.params.items()}
            | ({SCALING.name: spec.scaling} if spec.method in scaled else {})
            for spec in self.specs
        ]
        return pd.DataFrame(rows)

    def label(self, model: int) -> str:
        return self.specs[model].label

    def params(self, model: int) -> Params:
        return dict(self.specs[model].params)

    def held_out(self, model: int) -> tuple[Floats, Floats]:
        """One model's scores of the positives, and of the rows that PPP counts."""
        return self.matrix[model, self.labels > 0], self.matrix[model, self.labels == 0]

    def candidates(self, models: Subset = None, pooled: bool | None = None) -> pd.DataFrame:
        """A row per model and threshold, with its metrics over all folds together."""
        subset, pooled = self._subset(models), self._pooled(pooled)
        if count := self.conventions.thresholds:
            return spaced_candidates(self.matrix, self.labels, subset, count, pooled)
        return exact_candidates(self.curves, subset, pooled)

    def front(
        self, models: Subset = None, pooled: bool | None = None, duplicates: bool = False
    ) -> pd.DataFrame:
        """The candidates that no other beats on both TPR and PPP, by falling TPR."""
        if self.conventions.thresholds or duplicates:
            return front_of(self.candidates(models, pooled), duplicates)
        return exact_front(self.curves, self._subset(models), self._pooled(pooled))

    def sub_fronts(
        self, by: str = "method", models: Subset = None, pooled: bool | None = None
    ) -> list[SubFront]:
        """A front for each value of `by`, set against that of all models that have a value."""
        if by not in self.parameters:
            raise OccError(f"No model has a parameter {by!r}.")
        # An ensemble needs its members' fits, so keeping only it would save none.
        values = self.parameters[by].iloc[self.without_ensembles(models)].dropna()
        if values.empty:
            return []
        whole = self.front(values.index, pooled)
        folds = len(np.unique(self.folds))
        parts = []
        for value, group in values.groupby(values, sort=False):
            front = self.front(group.index, pooled)
            saved = (len(values) - len(group)) * folds
            members = group.index.to_numpy()
            parts.append(SubFront(value, members, front, *front_loss(front, whole), saved))
        return parts

    def without_ensembles(self, models: Subset = None) -> Ints:
        subset = self._subset(models)
        return subset[[self.specs[model].method != ENSEMBLE for model in subset]]

    def _pooled(self, pooled: bool | None) -> bool:
        return self.conventions.pooled if pooled is None else pooled

    def _subset(self, models: Subset) -> Ints:
        everything = np.arange(len(self.specs))
        if models is None:
            return everything
        try:
            subset = np.unique(everything[np.asarray(models)]) if np.size(models) else None
        except IndexError:
            raise OccError(f"Models are numbered from 0 to {len(everything) - 1}.") from None
        if subset is None or not len(subset):
            raise OccError("No model is left to choose from.")
        return subset
