"""The held-out score matrix, and the tables that follow from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from occ_core.arrays import Bools, Floats, Ints
from occ_core.errors import OccError
from occ_core.models.catalogue.entry import SCALING
from occ_core.models.spec import ENSEMBLE, Spec
from occ_core.selection.background import Background
from occ_core.selection.curves import Curves
from occ_core.selection.cuts import Cuts
from occ_core.selection.design import Design
from occ_core.selection.ensembles import Blend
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
    """Plain data, with a column for each searched row and then each artificial outlier."""

    scores: Floats  # models × columns; higher is more like the positives
    labels: Ints  # 1 positive, 0 a row that PPP counts, -1 neither
    folds: Ints
    specs: Sequence[Spec]
    own_thresholds: Floats
    conventions: Conventions
    background: Background
    background_rows: int  # how many rows PPP is a share of; the matrix may hold a sample
    consistent: Bools  # per model; only positives alone can make a model inconsistent
    blank: Bools  # the columns of rows that hold nothing but gaps
    blends: Mapping[int, Blend] = field(default_factory=dict)  # by the ensemble's model number
    groups: Ints | None = None  # per column, where rows are not independent

    def __post_init__(self) -> None:
        # Filled with medians, a blank row can score well. It is never accepted, so it goes last.
        if self.blank.any():
            judged = self.scores[:, ~self.blank]
            lowest, spread = judged.min(axis=1), np.ptp(judged, axis=1)
            floor = lowest - 1e-3 * np.where(spread > 0, spread, 1.0) - 1e-8 * np.abs(lowest)
            object.__setattr__(self, "scores", np.where(self.blank, floor[:, None], self.scores))

    def blank_score(self, model: int) -> float:
        """What the blank rows score, or -inf if there are none."""
        return float(self.scores[model, self.blank].max(initial=-np.inf))

    @cached_property
    def curves(self) -> Curves:
        blank_positives = int((self.blank & (self.labels > 0)).sum())
        return Curves.of(self.scores, self.labels).without_last(blank_positives)

    def cuts(self, model: int) -> Cuts:
        return Cuts.of(*self.held_out(model), self.blank_score(model))

    @cached_property
    def constant(self) -> Bools:
        """Models that tell nothing apart within any fold, though their level may differ by fold."""
        judged = np.flatnonzero(~self.blank)
        _, first, fold = np.unique(self.folds[judged], return_index=True, return_inverse=True)
        leader = judged[first[fold]]
        some = slice(None, None, 1 + len(fold) // 100)
        alike = (self.scores[:, judged[some]] == self.scores[:, leader[some]]).all(axis=1)
        alike[alike] = [(row[judged] == row[leader]).all() for row in self.scores[alike]]
        return np.asarray(alike)

    def members(self, model: int) -> list[int]:
        """The models in an ensemble, or else the model itself."""
        return self.blends[model].members.tolist() if model in self.blends else [model]

    def joined(self, more: "ScoreMatrix") -> Self:
        """These models, followed by the single models of another matrix of the same rows."""
        return self._with_models(more.specs, more.scores, more.own_thresholds, more.consistent)

    def first(self, count: int) -> Self:
        """As it was while it had this many models."""
        return replace(
            self,
            specs=self.specs[:count],
            scores=self.scores[:count],
            own_thresholds=self.own_thresholds[:count],
            consistent=self.consistent[:count],
            blends={model: blend for model, blend in self.blends.items() if model < count},
        )

    def with_blend(self, blend: Blend) -> Self:
        spec = Spec(ENSEMBLE, {"members": len(blend.members)})
        scores, even_odds = blend.combine(self.scores[blend.members]), np.zeros(1)
        grown = self._with_models([spec], scores[None], even_odds, np.ones(1, bool))
        return replace(grown, blends={**self.blends, len(self.specs): blend})

    def _with_models(
        self, specs: Sequence[Spec], scores: Floats, thresholds: Floats, consistent: Bools
    ) -> Self:
        return replace(
            self,
            specs=[*self.specs, *specs],
            scores=np.r_[self.scores, scores],
            own_thresholds=np.r_[self.own_thresholds, thresholds],
            consistent=np.r_[self.consistent, consistent],
        )

    @cached_property
    def models(self) -> pd.DataFrame:
        """A row per model: method, parameters, own threshold, and the metrics at it."""
        pooled = self.conventions.pooled
        metrics = fold_metrics(self.scores, self.labels, self.folds, self.own_thresholds, pooled)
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

    def held_out(self, model: int) -> tuple[Floats, Floats]:
        """One model's scores of the positives, and of the rows that PPP counts."""
        return self.scores[model, self.labels > 0], self.scores[model, self.labels == 0]

    def designs(self, model: int) -> tuple[Design, Design]:
        """The same scores with their groups, which say how many independent rows they are worth."""
        positives, others = (
            Design(self.scores[model, columns], self.groups_of(columns))
            for columns in (self.labels > 0, self.labels == 0)
        )
        return positives, others

    def groups_of(self, columns: Ints | Bools) -> Ints | None:
        return None if self.groups is None else self.groups[columns]

    def candidates(self, models: Subset = None, pooled: bool | None = None) -> pd.DataFrame:
        """A row per model and threshold, with its metrics over all folds together."""
        subset, pooled = self.subset(models), self._pooled(pooled)
        if count := self.conventions.thresholds:
            return spaced_candidates(self.scores, self.labels, subset, count, pooled)
        return exact_candidates(self.curves, subset, pooled)

    def front(
        self, models: Subset = None, pooled: bool | None = None, duplicates: bool = False
    ) -> pd.DataFrame:
        """The candidates that no other beats on both TPR and PPP, by falling TPR."""
        if self.conventions.thresholds or duplicates:
            return front_of(self.candidates(models, pooled), duplicates)
        return exact_front(self.curves, self.subset(models), self._pooled(pooled))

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
        subset = self.subset(models)
        return subset[[self.specs[model].method != ENSEMBLE for model in subset]]

    def unlearned(self) -> Ints:
        """The models that have not learned from checked rows."""
        return np.flatnonzero([spec.base is None for spec in self.specs])

    def pooled_weight(self, pooled: bool | None = None) -> float:
        """The positives' part in a pooled PPP; 0 if it is not pooled."""
        curves = self.curves
        return (
            curves.positives / (curves.positives + curves.unlabeled) if self._pooled(pooled) else 0
        )

    def _pooled(self, pooled: bool | None) -> bool:
        return self.conventions.pooled if pooled is None else pooled

    def subset(self, models: Subset) -> Ints:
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
