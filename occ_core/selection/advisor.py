"""From ranked models to one model, one threshold, and how sure they are."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache
from math import isfinite

import numpy as np
import pandas as pd

from occ_core.arrays import Floats
from occ_core.errors import OccError
from occ_core.selection.choice import Choice
from occ_core.selection.estimate import Estimate
from occ_core.selection.estimated import EstimatedOutlook
from occ_core.selection.front import exact_candidates
from occ_core.selection.goals import GOALS, Goal
from occ_core.selection.guarantee import USUAL_CONFIDENCE, Guarantee, guarantee
from occ_core.selection.matrix import Subset
from occ_core.selection.metrics import f1_of
from occ_core.selection.mixture import ScoreMixture
from occ_core.selection.outlook import Cut, Outlook
from occ_core.selection.ranking import Ranking

OUTLOOKS_KEPT = 8


class Advisor:
    """`listed_scores` gives a model's scores of all the other rows, if only some were searched.

    `reserved_scores` gives its scores of the positives that were kept out of the search.
    """

    def __init__(
        self,
        ranking: Ranking,
        listed_scores: Callable[[int], Floats] | None = None,
        reserved_scores: Callable[[int], Floats] = lambda model: np.empty(0),
    ) -> None:
        self.ranking, self.matrix = ranking, ranking.matrix
        self._listed_scores, self._reserved_scores = listed_scores, reserved_scores
        self._outlook = lru_cache(OUTLOOKS_KEPT)(self._new_outlook)

    @cached_property
    def share(self) -> Estimate | None:
        """The estimated share of positives among the unlabeled rows, if there are any."""
        return self._best_mixture.share if self.matrix.background.hides_positives else None

    @property
    def goals(self) -> list[str]:
        """The keys of `GOALS` that these rows can serve."""
        is_real = self.matrix.background.is_real
        return [name for name, kind in GOALS.items() if is_real or not kind.needs_real_rows]

    def recommend(
        self,
        goal: str | Goal | None = None,
        value: float | None = None,
        *,
        models: Subset = None,
        positive_share: float | None = None,
        guarantee: float | None = None,
        confidence: float = USUAL_CONFIDENCE,
    ) -> Choice:
        if not isinstance(goal, Goal):
            goal = Goal(goal or self.matrix.conventions.goal, value)
        if goal.name not in self.goals:
            raise OccError(
                f"The goal {goal.name!r} needs unlabeled rows, and there are none.", "goal"
            )
        order = self.ranking.by_own_puf if goal.kind.by_own_puf else self.ranking.ranked
        outlook = self.outlook(int(order(models)[0]), positive_share)
        if guarantee is None:
            return self._choice(outlook, goal.kind.cut(outlook, goal.target), goal, positive_share)
        promise = self.guarantee(outlook.model, guarantee, confidence)
        if promise.threshold is None:
            raise OccError(promise.sentence)
        choice = self._choice(outlook, Cut(promise.threshold), None, positive_share)
        return replace(choice, guarantee=promise)

    def guarantee(self, model: int, recall: float, confidence: float) -> Guarantee:
        return guarantee(self._reserved_scores(model), recall, confidence)

    def choose(
        self, model: int, threshold: float | None = None, *, positive_share: float | None = None
    ) -> Choice:
        if threshold is None:
            return self.recommend("balance", models=[model], positive_share=positive_share)
        if not isfinite(threshold):
            raise OccError("The threshold must be a finite number.")
        outlook = self.outlook(model, positive_share)
        return self._choice(outlook, Cut(float(threshold)), None, positive_share)

    def outlook(self, model: int, positive_share: float | None = None) -> Outlook:
        """One model's figures at every threshold."""
        if positive_share is not None:
            if self.share is None:
                raise OccError("A share of positives needs unlabeled rows, and there are none.")
            if not 0 < positive_share < 1:
                raise OccError("The share of positives must lie between 0 and 1, like 0.1 for 10%.")
        return self._outlook(int(self.matrix.subset([model])[0]), positive_share)

    def curve(self, model: int, *, positive_share: float | None = None) -> pd.DataFrame:
        cuts = exact_candidates(self.matrix.curves, self.matrix.subset([model]))
        return self.with_figures(cuts, positive_share)

    def with_figures(self, points: pd.DataFrame, positive_share: float | None) -> pd.DataFrame:
        """`points`, which have `model` and `threshold`, with the `recall` of each as a choice.

        With unlabeled rows, they get `precision` and `f1` too.
        """
        precision, recall = np.empty((2, len(points)))
        for model, rows in points.groupby("model").indices.items():
            outlook = self.outlook(model, positive_share)
            places = outlook.cuts.place(points["threshold"].to_numpy()[rows])
            precision[rows], recall[rows] = outlook.precision[places], outlook.recall[places]
        if self.share is None:
            return points.assign(recall=recall)
        return points.assign(recall=recall, precision=precision, f1=f1_of(precision, recall))

    @cached_property
    def _best_mixture(self) -> ScoreMixture:
        return self.ranking.mixture(self.ranking.best)

    def _new_outlook(self, model: int, entered: float | None) -> Outlook:
        parts = self.matrix, model, self.ranking.luck(model), self._listed_scores
        if (share := self.share) is None:
            return Outlook(*parts)
        # Only the best model says what the share is. Any other is made to agree with it.
        is_best = model == self.ranking.best
        mixture = self._best_mixture if is_best else self.ranking.mixture(model)
        if entered:
            # Positives beyond what the scores can account for are not like the labeled ones.
            typical = min(entered, share.high)
            mixture = mixture.given(Estimate(typical, typical, typical))
        elif not is_best:
            mixture = mixture.given(share)
        return EstimatedOutlook(*parts, mixture, entered)

    def _choice(
        self, outlook: Outlook, cut: Cut, goal: Goal | None, entered: float | None
    ) -> Choice:
        spec, figures = self.matrix.specs[outlook.model], outlook.figures(cut.threshold)
        place, precision = outlook.cuts.place(cut.threshold), figures.precision
        return Choice(
            model=outlook.model,
            method=spec.method,
            params=dict(spec.params),
            label=spec.label,
            threshold=cut.threshold,
            tpr=float(outlook.cuts.tpr[place]),
            ppp=float(outlook.cuts.ppp[place]),
            expected_tpr=figures.recall,
            expected_ppp=figures.flagged,
            share=figures.share,
            precision=precision,
            f1=float(f1_of(precision.value, figures.recall.value)) if precision else None,
            unfound=figures.missed,
            background=self.matrix.background,
            goal=goal,
            goal_met=cut.goal_met,
            entered_share=entered,
            measured=outlook.measured,
            beats_chance=self.ranking.beats_chance,
        )
