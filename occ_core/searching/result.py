"""What a search returns: the score matrix, and the data to fit a choice on."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from occ_core import __version__
from occ_core.applying.model import Model, fit_members
from occ_core.arrays import Bools, Floats, Ints
from occ_core.data.dataset import Dataset
from occ_core.data.profile import profile_of
from occ_core.models.catalogue.entry import Grid
from occ_core.models.spec import ENSEMBLE, Spec
from occ_core.searching.edges import Edge, edges_of, refined_grid
from occ_core.searching.importance import permutation_importance
from occ_core.searching.sampling import Sample
from occ_core.searching.settings import Settings
from occ_core.searching.splits import ALL_ROWS, SearchData
from occ_core.selection.advisor import Advisor
from occ_core.selection.choice import Choice
from occ_core.selection.findings import Finding, giveaway_findings, score_findings
from occ_core.selection.guarantee import Guarantee, guarantee
from occ_core.selection.matrix import Conventions

ONECLASS = Conventions(pooled=True, thresholds=50, goal="own")
ROWS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Failure:
    spec: Spec
    reason: str


@dataclass(frozen=True, eq=False, repr=False)
class SearchResult(Advisor):
    dataset: Dataset
    settings: Settings
    sample: Sample
    failed: Sequence[Failure]
    notes: list[str]  # what was left out, sampled or changed, in plain text

    @classmethod
    def of(
        cls, dataset: Dataset, settings: Settings, sample: Sample, data: SearchData, **found: Any
    ) -> Self:
        counts = {"unlabeled": dataset.unlabeled, "negatives": dataset.negatives}
        return cls(
            labels=data.labels,
            folds=data.column_folds,
            conventions=ONECLASS if settings.preset == "oneclass" else Conventions(),
            background=data.background,
            background_rows=counts.get(data.background, len(data.labels) - len(data.y)),
            dataset=dataset,
            settings=settings,
            sample=sample,
            blends={},
            **found,
        )

    @property
    def rows(self) -> Ints:
        """The rows of X that were searched: all, unless some were sampled or reserved."""
        return self.sample.rows

    @property
    def scores(self) -> Floats:
        """Held-out scores: `models` × `rows`."""
        return self.matrix[:, : len(self.rows)]

    @property
    def y(self) -> Ints:
        return self.dataset.y[self.rows]

    @property
    def failures(self) -> pd.DataFrame:
        """The models that are not in `models`, and why."""
        rows = [(f.spec.method, f.spec.params, f.reason) for f in self.failed]
        return pd.DataFrame(rows, columns=["method", "params", "reason"])

    @cached_property
    def findings(self) -> list[Finding]:
        """Reasons to doubt any choice from this data."""
        giveaways = []
        if self.background == "unlabeled" and self.dataset.prototype_rows is None:
            small_sample = self._data().small_sample
            giveaways = giveaway_findings(
                small_sample.X, list(small_sample.encoder.sources), small_sample.y
            )
        curves, auc = self.curves, np.delete(self.curves.auc, list(self.blends))
        share = None if giveaways else self.share  # a giveaway makes the share meaningless
        return giveaways + score_findings(auc, curves.positives, curves.unlabeled, share)

    def fit(self, choice: Choice | None = None) -> Model:
        """Refit a choice (by default the recommended one) on all the searched rows."""
        choice = choice or self.recommend()
        data = self._data()
        split = data.split(ALL_ROWS)
        members = fit_members(split, self._member_specs(choice.model), self.settings.seed)
        provenance = {
            "version": __version__,
            "settings": self.settings.state(),
            "positives": self.dataset.positives,
            "unlabeled": self.dataset.unlabeled,
            "negatives": self.dataset.negatives,
            **asdict(choice),
        }
        profile = profile_of(data.frame[split.encoder.columns], self.dataset.options)
        blend = self.blends.get(choice.model)
        return Model(
            self.dataset.features,
            split.encoder,
            members,
            blend,
            choice.threshold,
            provenance,
            profile,
        )

    def scored(self, choice: Choice, model: Model | None = None) -> pd.DataFrame:
        """`score` and `accepted` for every row of X. Pass the fitted `model` if you have it.

        Searched rows get their held-out score: a model that trained on an unlabeled row was told
        that it is negative, and would miss the very positives that are sought.
        """
        score = np.empty(len(self.dataset.y))
        score[self.rows] = self.scores[choice.model]
        unseen = np.delete(np.arange(len(score)), self.rows)
        for start in range(0, len(unseen), ROWS_AT_ONCE):
            model = model or self.fit(choice)
            rows = unseen[start : start + ROWS_AT_ONCE]
            score[rows] = model.score_samples(self.dataset.X.iloc[rows])
        return pd.DataFrame({"score": score, "accepted": self.accepted(score, choice.threshold)})

    def accepted(self, score: Floats, threshold: float) -> Ints:
        """1 or 0 for every row of X. A row of nothing but gaps is never accepted."""
        return ((score >= threshold) & ~self._blank).astype(int)

    def guarantee(self, choice: Choice, recall: float = 0.9, confidence: float = 0.95) -> Guarantee:
        """The threshold at which the chosen model keeps `recall` of new positives."""
        reserved = self.dataset.X.iloc[self.sample.reserved]
        scores = self.fit(choice).score_samples(reserved) if len(reserved) else np.empty(0)
        return guarantee(scores, recall, confidence)

    def importance(self, choice: Choice) -> pd.DataFrame:
        """How far puAuc falls when a column is shuffled. This refits the model on each fold."""
        specs = self._member_specs(choice.model)
        return permutation_importance(self._data(), specs, self.blends.get(choice.model))

    def edges(self, method: str | None = None) -> list[Edge]:
        """Where the best single model (of `method`) lies on its grid's edge."""
        return edges_of(self.specs, self._best_single(method))

    def refined_grid(self, method: str | None = None) -> Mapping[str, Grid]:
        """For `extend`: a finer grid around the best single model (of `method`)."""
        return refined_grid(self.specs, self._best_single(method))

    def extend(self, grid: Mapping[str, Grid], n_jobs: int | None = None) -> "SearchResult":
        """A result with these models too. Only the new ones are fitted, and numbers stay."""
        from occ_core.searching.plan import extension_plan  # these build on this module
        from occ_core.searching.run import run_search

        return run_search(extension_plan(self, grid), n_jobs)

    def joined(self, more: "SearchResult") -> Self:
        """This result's models, followed by those of another on the same folds."""
        return replace(
            self._with_models(more.specs, more.matrix, more.own_thresholds),
            consistent=np.r_[self.consistent, more.consistent],
            failed=[*self.failed, *more.failed],
            notes=more.notes,
        )

    def with_ensemble(self) -> Self:
        """With a blend of the best models added, if that is a new one."""
        # Artificial outliers are too easy to say which models complement each other.
        blend = None if self.background == "artificial" else self.best_blend()
        if blend is None or any(
            np.array_equal(blend.members, b.members) for b in self.blends.values()
        ):
            return self
        spec = Spec(ENSEMBLE, {"members": len(blend.members)})
        scores = blend.combine(self.matrix[blend.members])
        return replace(
            self._with_models([spec], scores[None], np.zeros(1)),  # its own cut: even odds
            consistent=np.r_[self.consistent, True],
            blends={**self.blends, len(self.specs): blend},
        )

    def __repr__(self) -> str:
        return f"<SearchResult of {len(self.specs)} models on {len(self.rows):,} rows>"

    def _data(self) -> SearchData:
        # Not kept: its encoded folds can be far larger than the score matrix.
        return SearchData.of(self.dataset, self.sample, self.settings.seed)

    @cached_property
    def _blank(self) -> Bools:
        return self._data().small_sample.encoder.blank(self.dataset.X)

    def _member_specs(self, model: int) -> list[Spec]:
        return [self.specs[member] for member in self.members(model)]

    def _best_single(self, method: str | None) -> int:
        wanted = [s.method != ENSEMBLE and method in (None, s.method) for s in self.specs]
        return int(self.ranked(wanted)[0])

    def _with_models(self, specs: Sequence[Spec], scores: Floats, thresholds: Floats) -> Self:
        return replace(
            self,
            specs=[*self.specs, *specs],
            matrix=np.r_[self.matrix, scores],
            own_thresholds=np.r_[self.own_thresholds, thresholds],
        )
