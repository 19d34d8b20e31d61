"""From the score matrix to one model, one threshold, and how sure they are."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite

import numpy as np
import pandas as pd

from occ_core.arrays import Bools, Floats, Ints
from occ_core.errors import OccError
from occ_core.selection.choice import Choice
from occ_core.selection.curves import Curves
from occ_core.selection.estimate import Estimate, proportion
from occ_core.selection.front import exact_candidates
from occ_core.selection.goals import GOALS, Goal
from occ_core.selection.matrix import ScoreMatrix, Subset
from occ_core.selection.metrics import counts_at, estimated_f1, estimated_precision
from occ_core.selection.rules import cut_for
from occ_core.selection.share import positive_share
from occ_core.selection.uncertainty import Resamples, Rule, tied_with

# Resampling looks at the best models only, on at most this many rows of each group.
CONTENDERS = 30
RESAMPLED_POSITIVES = 1_000
RESAMPLED_UNLABELED = 4_000


@dataclass(frozen=True, eq=False, repr=False)
class Advisor(ScoreMatrix):
    background: str  # a key of `BACKGROUNDS`
    background_rows: int  # how many there are in the data; the matrix may hold a sample
    consistent: Bools  # per model; only positives alone can make a model inconsistent

    @cached_property
    def best(self) -> int:
        """The model that ranks positives above the other rows best."""
        return int(self._ranked(None)[0])

    @cached_property
    def share(self) -> Estimate | None:
        """The estimated share of positives among the unlabeled rows, if there are any."""
        if self.background != "unlabeled":
            return None
        curves = self.curves
        return positive_share(*curves.rates(self.best), curves.positives, curves.unlabeled)

    @cached_property
    def conventional(self) -> Choice:
        """The best mean puF among the models cut at their own thresholds."""
        return self.recommend("own")

    def recommend(
        self,
        goal: str | Goal | None = None,
        value: float | None = None,
        *,
        models: Subset = None,
        positive_share: float | None = None,
    ) -> Choice:
        """The best model, cut for a goal of `GOALS`. Give `positive_share` if you know it."""
        wanted = goal if isinstance(goal, Goal) else Goal(goal or self.conventions.goal, value)
        share = self._share(positive_share)
        if GOALS[wanted.name].needs_share and self.background == "artificial":
            raise OccError(f"The goal {wanted.name!r} needs unlabeled rows, and there are none.")
        ranked = self._ranked(models)
        if wanted.name == "own":
            return self._at_own_threshold(wanted, ranked, share)
        applied = wanted
        if wanted.name == "balance" and self.background == "artificial":
            applied = Goal("percentile")  # with no real negatives there is nothing to balance
        prior = share.value if share else 0.0

        def rule(curves: Curves) -> tuple[int, float]:
            model = int(curves.auc.argmax())
            return model, self._cut(applied, curves, model, prior)[0]

        model = int(ranked[0])
        threshold, met = self._cut(applied, self.curves, model, prior)
        choice = self._choice(model, threshold, share, self._optimism(ranked, rule))
        return replace(choice, goal=wanted, goal_met=met)

    def choose(
        self, model: int, threshold: float | None = None, *, positive_share: float | None = None
    ) -> Choice:
        """A point picked by hand. Without a threshold, the model is cut for the best balance."""
        model = int(self._subset([model])[0])
        if threshold is None:
            return self.recommend("balance", models=[model], positive_share=positive_share)
        if not isfinite(threshold):
            raise OccError("The threshold must be a finite number.")
        hits, flagged = counts_at(self.matrix[model], self.labels, threshold)
        optimism = 0.0, 0.0
        if hits and flagged <= self.curves.flagged[:, hits - 1].min():
            # A point of the front is the luckiest of all models at its TPR.
            def rule(curves: Curves) -> tuple[int, float]:
                rank = int(np.ceil(hits * curves.positives / self.curves.positives)) - 1
                winner = int(curves.flagged[:, rank].argmin())
                return winner, curves.thresholds[winner, rank]

            optimism = self._resamples.optimism(rule)
        return self._choice(model, float(threshold), self._share(positive_share), optimism)

    def curve(self, model: int, *, positive_share: float | None = None) -> pd.DataFrame:
        """One model's cuts, strictest first; with unlabeled rows, estimated precision and F1."""
        cuts = exact_candidates(self.curves, self._subset([model]))
        if share := self._share(positive_share):
            cuts["precision"] = estimated_precision(cuts["tpr"], cuts["ppp"], share.value)
            cuts["f1"] = estimated_f1(cuts["tpr"], cuts["ppp"], share.value)
        return cuts

    def band(self, pooled: bool | None = None) -> pd.DataFrame:
        """The 90% range of PPP to expect on new rows at each TPR: `tpr`, `low`, `high`."""
        band = self._resamples.band()
        if self._pooled(pooled):
            weight = self.curves.positives / (self.curves.positives + self.curves.unlabeled)
            for side in ("low", "high"):
                band[side] = weight * band["tpr"] + (1 - weight) * band[side]
        return band

    @cached_property
    def tied(self) -> Ints:
        """The models whose puAuc is statistically tied with the best one's, best first."""
        ranked = self._ranked(None)
        return ranked[tied_with(*self._sample(ranked), best=0)]

    def _ranked(self, models: Subset) -> Ints:
        """Best first. A constant scorer comes last, whatever else it has going for it."""
        subset = self._subset(models)
        keys = -self.curves.auc[subset], ~self.consistent[subset], self._constant[subset]
        return subset[np.lexsort(keys)]

    @cached_property
    def _constant(self) -> Bools:
        """Models that tell nothing apart within any fold, though their level may differ by fold."""
        first = np.unique(self.folds, return_index=True, return_inverse=True)
        like = first[1][first[2]]
        return np.array([(row == row[like]).all() for row in self.matrix])

    def _cut(self, goal: Goal, curves: Curves, model: int, share: float) -> tuple[float, bool]:
        if self.background == "negatives":
            curves, share = _with_positives_mixed_in(curves, goal)
        return cut_for(goal, curves, model, share, self.background_rows)

    def _at_own_threshold(self, goal: Goal, ranked: Ints, share: Estimate | None) -> Choice:
        merit = np.where(self._constant[ranked], -1, self.models["puF"].to_numpy()[ranked])
        ranked = ranked[np.lexsort((ranked, -merit))]
        own = self.own_thresholds[ranked[:CONTENDERS]]

        def rule(curves: Curves) -> tuple[int, float]:
            rank = np.maximum((curves.thresholds >= own[:, None]).sum(axis=1) - 1, 0)
            at = np.arange(len(own)), rank
            winner = int(np.argmax(curves.hits[at] ** 2.0 / (curves.flagged[at] + 1)))
            return winner, own[winner]

        choice = self._choice(int(ranked[0]), float(own[0]), share, self._optimism(ranked, rule))
        return replace(choice, goal=goal)

    def _optimism(self, ranked: Ints, rule: Rule) -> tuple[float, float]:
        contenders = ranked[:CONTENDERS]
        if np.array_equal(contenders, self._contenders):
            return self._resamples.optimism(rule)
        return Resamples(*self._sample(contenders)).optimism(rule)

    @cached_property
    def _contenders(self) -> Ints:
        return self._ranked(None)[:CONTENDERS]

    @cached_property
    def _resamples(self) -> Resamples:
        return Resamples(*self._sample(self._contenders))

    def _sample(self, models: Ints) -> tuple[Floats, Ints]:
        rng = np.random.default_rng(0)
        positives = rng.permutation(np.flatnonzero(self.labels > 0))[:RESAMPLED_POSITIVES]
        unlabeled = rng.permutation(np.flatnonzero(self.labels == 0))[:RESAMPLED_UNLABELED]
        rows = np.sort(np.r_[positives, unlabeled])
        return self.matrix[np.ix_(models, rows)], self.labels[rows]

    def _share(self, known: float | None) -> Estimate | None:
        if known is None or self.share is None:
            return self.share
        if not 0 < known < 1:
            raise OccError("The share of positives must lie between 0 and 1, like 0.1 for 10%.")
        return Estimate(known, known, known)

    def _choice(
        self, model: int, threshold: float, share: Estimate | None, optimism: tuple[float, float]
    ) -> Choice:
        hits, flagged = counts_at(self.matrix[model], self.labels, threshold)
        tpr, ppp = float(hits / self.curves.positives), float(flagged / self.curves.unlabeled)
        expected_tpr = proportion(tpr - optimism[0], self.curves.positives)
        expected_ppp = proportion(ppp - optimism[1], self.curves.unlabeled)
        precision = f1 = unfound = None
        if share:
            precision, unfound = _outlook(expected_tpr, expected_ppp, share, self.background_rows)
            f1 = float(estimated_f1(expected_tpr.value, expected_ppp.value, share.value))
        return Choice(
            model=model,
            method=self.specs[model].method,
            params=self.params(model),
            label=self.label(model),
            threshold=threshold,
            tpr=tpr,
            ppp=ppp,
            expected_tpr=expected_tpr,
            expected_ppp=expected_ppp,
            share=share,
            precision=precision,
            f1=f1,
            unfound=unfound,
            background=self.background,
        )


def _with_positives_mixed_in(curves: Curves, goal: Goal) -> tuple[Curves, float]:
    """Positives and known negatives together are unlabeled rows whose share is known."""
    if goal.name != "balance" and not GOALS[goal.name].needs_share:
        return curves, 0.0
    total = curves.positives + curves.unlabeled
    mixed = replace(curves, flagged=curves.flagged + curves.hits, unlabeled=total)
    return mixed, curves.positives / total


def _outlook(tpr: Estimate, ppp: Estimate, share: Estimate, rows: int) -> tuple[Estimate, Estimate]:
    """The estimated precision, and the positives that stay among the rejected rows."""
    shares = share.value, share.low, share.high
    precision = (float(estimated_precision(tpr.value, ppp.value, s)) for s in shares)
    recalls = tpr.value, tpr.high, tpr.low
    unfound = (rows * s * (1 - r) for s, r in zip(shares, recalls, strict=True))
    return Estimate(*precision), Estimate(*unfound)
