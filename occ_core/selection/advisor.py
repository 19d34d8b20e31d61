"""From ranked models to one model, one threshold, and how sure they are."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite

import numpy as np
import pandas as pd

from occ_core.arrays import Floats, Ints
from occ_core.errors import OccError
from occ_core.selection.choice import Choice, unfound_positives
from occ_core.selection.curves import Curves
from occ_core.selection.ensembles import weights_for
from occ_core.selection.estimate import Estimate, proportion
from occ_core.selection.front import exact_candidates
from occ_core.selection.goals import GOALS, Goal
from occ_core.selection.matrix import Subset
from occ_core.selection.merit import cost_of
from occ_core.selection.metrics import counts_at, f1_of
from occ_core.selection.mixture import ScoreMixture
from occ_core.selection.precision import PrecisionCurve
from occ_core.selection.ranking import Ranking
from occ_core.selection.rules import NO_OPTIMISM, Cutter, cut_within, loosest_with
from occ_core.selection.uncertainty import Resamples, refit_errors

# Resampling repeats the choice among this many of the best models.
CONTENDERS = 30

# The threshold of one model on a resample's curves.
Cut = Callable[[Curves, int], float]


@dataclass(frozen=True, eq=False, repr=False)
class Advisor(Ranking):
    background_rows: int  # how many rows PPP is a share of; the matrix may hold a sample

    @cached_property
    def share(self) -> Estimate | None:
        """The estimated share of positives among the unlabeled rows, if there are any."""
        return self._best_mixture.share if self.background == "unlabeled" else None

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
        share, ranked = self._share(positive_share), self.ranked(models)
        if GOALS[wanted.name].needs_share and self.background == "artificial":
            raise OccError(f"The goal {wanted.name!r} needs unlabeled rows, and there are none.")
        model, met, optimism = int(ranked[0]), True, NO_OPTIMISM
        if wanted.name == "own":
            model, optimism = self._best_at_own_threshold(ranked)
        mixture = self._mixture_for(model, share)
        if wanted.name == "own":
            threshold = float(self.own_thresholds[model])
        elif wanted.name in ("rows", "flagged"):
            limit = wanted.target / (self.background_rows if wanted.name == "rows" else 1)
            threshold, met = cut_within(*self.held_out(model), limit)
            # The limit sets the PPP, so only the TPR can be lucky.
            optimism = self._optimism_at(ranked, threshold) * [1, 0]
        elif mixture and wanted.name == "precision":
            precision = mixture.precision.values(self.curves.rates(model)[1])
            rank, met = loosest_with(precision, self.curves.flagged[model], wanted.target)
            threshold = float(self.curves.thresholds[model, rank])
            optimism = self._optimism_at(ranked, threshold)
        elif mixture and wanted.name in ("balance", "cost"):
            threshold = self._smooth_cut(model, wanted, mixture)
            optimism = self._optimism_at(ranked, threshold)
        else:
            # Artificial outliers are no real negatives, so there is nothing to balance against.
            no_balance = wanted.name == "balance" and self.background == "artificial"
            applied = Goal("percentile") if no_balance else wanted
            cutter = Cutter(applied)
            optimism = self._optimism(ranked, lambda curves, row: cutter.cut(curves, row)[0])
            threshold, met = cutter.cut(self.curves, model, optimism)
        return replace(self._choice(model, threshold, mixture, optimism), goal=wanted, goal_met=met)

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
        optimism = NO_OPTIMISM
        if hits and flagged <= self.curves.flagged[:, hits - 1].min():
            # A point of the front is the luckiest of all models at its TPR.
            def rule(_: Ints, curves: Curves) -> tuple[Floats, float]:
                rank = int(np.ceil(hits * curves.positives / self.curves.positives)) - 1
                winner = int(curves.flagged[:, rank].argmin())
                return self._resamples.scores[winner], curves.thresholds[winner, rank]

            optimism = self._resamples.optimism(rule)
        mixture = self._mixture_for(model, self._share(positive_share))
        return self._choice(model, float(threshold), mixture, optimism)

    def curve(self, model: int, *, positive_share: float | None = None) -> pd.DataFrame:
        """One model's cuts, strictest first; with unlabeled rows, estimated precision and F1."""
        cuts = exact_candidates(self.curves, self._subset([model]))
        if precision := self.precision(model, positive_share=positive_share):
            cuts["precision"] = precision.values(cuts["ppp"])
            cuts["f1"] = f1_of(cuts["precision"], cuts["tpr"])
        return cuts

    def precision(
        self, model: int, *, positive_share: float | None = None
    ) -> PrecisionCurve | None:
        """One model's estimated precision at any PPP, if there are unlabeled rows."""
        mixture = self._mixture_for(model, self._share(positive_share))
        return mixture.precision if mixture else None

    def band(self, pooled: bool | None = None) -> pd.DataFrame:
        """The 90% range of PPP to expect on new rows at each TPR: `tpr`, `low`, `high`."""
        band = self._resamples.band()
        if self._pooled(pooled):
            weight = self.curves.positives / (self.curves.positives + self.curves.unlabeled)
            for side in ("low", "high"):
                band[side] = weight * band["tpr"] + (1 - weight) * band[side]
        return band

    def _mixture_for(self, model: int, share: Estimate | None) -> ScoreMixture | None:
        """Only the best model says what the share is. Any other is made to agree with it."""
        if share is None:
            return None
        is_source = model == self.best and share is self.share
        return self._best_mixture if is_source else self.mixture(model).given(share)

    @cached_property
    def _best_mixture(self) -> ScoreMixture:
        return self.mixture(self.best)

    def _smooth_cut(self, model: int, goal: Goal, mixture: ScoreMixture) -> float:
        cut = (
            mixture.cut_at(1 / (1 + goal.target)) if goal.name == "cost" else mixture.balanced_cut()
        )
        # It may fall on a score that many rows share; rounding must not decide those.
        cut -= 1e-9 * (1 + abs(cut))
        # Positives just below it that can be had for no further unlabeled row are taken too.
        hits, flagged = counts_at(self.matrix[model], self.labels, cut)
        free = (self.curves.flagged[model] <= flagged) & (self.curves.hits[model] > hits)
        return float(self.curves.thresholds[model, free].min(initial=cut))

    def _best_at_own_threshold(self, ranked: Ints) -> tuple[int, Floats]:
        puf = np.where(self._constant[ranked], -1, self.models["puF"].to_numpy()[ranked])
        contenders = ranked[np.lexsort((ranked, -puf))][:CONTENDERS]
        resamples, own = Resamples(*self._sample(contenders)), self.own_thresholds[contenders]

        def rule(rows: Ints, _: Curves) -> tuple[Floats, float]:
            hits, flagged = counts_at(resamples.scores[:, rows], resamples.y[rows], own)
            winner = np.argmax(hits**2 / np.maximum(flagged, 1))
            return resamples.scores[winner], own[winner]

        return int(contenders[0]), resamples.optimism(rule)

    def _optimism_at(self, ranked: Ints, threshold: float) -> Floats:
        """For a cut with next to no luck in it, which on a resample only keeps its PPP."""
        ppp = self._rates(int(ranked[0]), threshold)[1]

        def cut(curves: Curves, model: int) -> float:
            return float(np.interp(ppp, curves.rates(model)[1], curves.thresholds[model]))

        return self._optimism(ranked, cut)

    def _optimism(self, ranked: Ints, cut: Cut) -> Floats:
        """Repeat on each resample both the choice of the model, or of its blend, and `cut`."""
        if blend := self.blends.get(int(ranked[0])):
            scores, y = self._sample(blend.members)
            resamples, costs = Resamples(blend.log_odds(scores), y), self._costs(blend.members)

            def rule(rows: Ints, curves: Curves) -> tuple[Floats, float]:
                blended = weights_for(costs[:, rows[y[rows] > 0]]) @ resamples.scores
                return blended, cut(Curves.of(blended[None, rows], y[rows]), 0)

        else:
            resamples = Resamples(*self._sample(ranked[:CONTENDERS]))

            def rule(rows: Ints, curves: Curves) -> tuple[Floats, float]:
                costs = cost_of(curves.flagged / curves.unlabeled, self._floor)
                winner = int(costs.mean(axis=1).argmin())
                return resamples.scores[winner], cut(curves, winner)

        return resamples.optimism(rule)

    @cached_property
    def _resamples(self) -> Resamples:
        return Resamples(*self._sample(self.ranked()[:CONTENDERS]))

    def _share(self, known: float | None) -> Estimate | None:
        if known is None:
            return self.share
        if self.share is None:
            raise OccError("A share of positives needs unlabeled rows, and there are none.")
        if not 0 < known < 1:
            raise OccError("The share of positives must lie between 0 and 1, like 0.1 for 10%.")
        return Estimate(known, known, known)

    def _rates(self, model: int, threshold: float) -> tuple[float, float]:
        hits, flagged = counts_at(self.matrix[model], self.labels, threshold)
        return float(hits / self.curves.positives), float(flagged / self.curves.unlabeled)

    def _choice(
        self, model: int, threshold: float, mixture: ScoreMixture | None, optimism: Floats
    ) -> Choice:
        tpr, ppp = self._rates(model, threshold)
        errors = refit_errors(*self.held_out(model), threshold)
        expected_tpr = proportion(tpr - float(optimism[0]), self.curves.positives, errors[0])
        expected_ppp = proportion(ppp - float(optimism[1]), self.curves.unlabeled, errors[1])
        share, precision = (mixture.share, mixture.precision.at(ppp)) if mixture else (None, None)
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
            f1=float(f1_of(precision.value, expected_tpr.value)) if precision else None,
            unfound=share and unfound_positives(expected_tpr, share, self.background_rows),
            background=self.background,
        )
