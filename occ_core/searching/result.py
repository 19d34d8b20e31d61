"""What a search returns: the documented names, each handed on to the part that does the work."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import pandas as pd

from occ_core.applying.model import Model
from occ_core.applying.verdicts import verdicts
from occ_core.arrays import Floats, Ints
from occ_core.checking.answers import Answer, keep_answers, require_unlabeled
from occ_core.checking.population import MeasuredAdvisor, Population
from occ_core.checking.review import Review
from occ_core.errors import OccError
from occ_core.models.catalogue.entry import Grid
from occ_core.searching.edges import Edge, edges_of, refined_grid
from occ_core.searching.importance import permutation_importance
from occ_core.searching.learning import with_learned
from occ_core.searching.own_rows import OwnRows
from occ_core.searching.plan import extension_plan
from occ_core.searching.record import SearchRecord
from occ_core.searching.refit import cut_for
from occ_core.searching.run import run_search
from occ_core.selection.advisor import Advisor
from occ_core.selection.choice import Choice
from occ_core.selection.estimate import Estimate
from occ_core.selection.findings import Finding, giveaway_findings, group_findings, score_findings
from occ_core.selection.goals import Goal
from occ_core.selection.guarantee import USUAL_CONFIDENCE, Guarantee
from occ_core.selection.matrix import Subset
from occ_core.selection.outlook import PrecisionCurve
from occ_core.selection.ranking import Ranking
from occ_core.selection.subfronts import SubFront


class SearchResult:
    """Every model's held-out scores, and what follows from them.

    Its parts are the `record` of the search with its score `matrix`, the `ranking` of the models,
    and the `advisor` that turns a goal into a choice. `index` is that of the searched DataFrame.
    """

    def __init__(self, record: SearchRecord, index: pd.Index | None = None) -> None:
        self.record, self._index = record, index
        self.dataset, self.matrix, self.notes = record.dataset, record.matrix, record.notes
        self.ranking = Ranking(self.matrix)
        self._own_rows = OwnRows(record)
        is_sampled = (self.matrix.labels == 0).sum() < self.matrix.background_rows
        listed_scores = self._own_rows.background_scores if is_sampled else None
        self._estimated = Advisor(self.ranking, listed_scores, self._own_rows.reserved_scores)

    @cached_property
    def advisor(self) -> Advisor:
        """Its figures are measured once there are answers, and estimated until then."""
        if any(answer.is_decided for answer in self.answers):
            return MeasuredAdvisor(self._estimated, self.population, self.answers)
        return self._estimated

    @property
    def rows(self) -> Ints:
        """The rows of X that were searched: all, unless some were sampled or reserved."""
        return self.record.sample.rows

    @property
    def scores(self) -> Floats:
        """Held-out scores: `models` × `rows`."""
        return self.matrix.scores[:, : len(self.rows)]

    @property
    def models(self) -> pd.DataFrame:
        """A row per model: method, parameters, own threshold, and the metrics at it."""
        return self.matrix.models

    @property
    def failures(self) -> pd.DataFrame:
        """The models that are not in `models`, and why."""
        rows = [(f.spec.method, f.spec.params, f.reason) for f in self.record.failed]
        return pd.DataFrame(rows, columns=["method", "params", "reason"])

    def candidates(self, models: Subset = None, pooled: bool | None = None) -> pd.DataFrame:
        """A row per model and threshold, with its metrics over all folds together."""
        return self.matrix.candidates(models, pooled)

    def front(
        self, models: Subset = None, pooled: bool | None = None, duplicates: bool = False
    ) -> pd.DataFrame:
        """The candidates that no other beats on both TPR and PPP, by falling TPR."""
        return self.matrix.front(models, pooled, duplicates)

    def sub_fronts(
        self, by: str = "method", models: Subset = None, pooled: bool | None = None
    ) -> list[SubFront]:
        """A front for each method, or each value of a parameter, with what it loses and saves."""
        return self.matrix.sub_fronts(by, models, pooled)

    def members(self, model: int) -> list[int]:
        """The models in an ensemble, or else the model itself."""
        return self.matrix.members(model)

    def ranked(self, models: Subset = None) -> Ints:
        """Model numbers, best first."""
        return self.ranking.ranked(models)

    @property
    def best(self) -> int:
        return self.ranking.best

    @property
    def tied(self) -> Ints:
        """The models that are statistically tied with the best, best first."""
        return self.ranking.tied

    def band(self, pooled: bool | None = None) -> pd.DataFrame:
        """The 90% range of PPP to expect on new rows at each TPR: `tpr`, `low`, `high`."""
        return self.ranking.band(pooled)

    @property
    def share(self) -> Estimate | None:
        """The share of positives among the unlabeled rows, if there are any."""
        return self.advisor.share

    @cached_property
    def findings(self) -> list[Finding]:
        """Reasons to doubt any choice from this data."""
        giveaways = []
        if self.matrix.background.hides_positives and self.dataset.prototype_rows is None:
            some = self.record.data().small_sample
            giveaways = giveaway_findings(some.X, list(some.encoder.sources), some.y)
        share = None if giveaways else self.share  # a giveaway makes the share meaningless
        positives = self.matrix.curves.positives
        by_groups = group_findings(self.matrix.groups_of(self.matrix.labels > 0))
        doubt = self.advisor.outlook(self.best).doubt
        by_scores = score_findings(self.ranking.beats_chance, positives, share, doubt)
        return giveaways + by_scores + by_groups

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
        """The best model, cut for a goal. Give `positive_share` if you know it.

        `guarantee` cuts it to promise that recall instead, which needs reserved positives.
        """
        return self.advisor.recommend(
            goal,
            value,
            models=models,
            positive_share=positive_share,
            guarantee=guarantee,
            confidence=confidence,
        )

    def choose(
        self, model: int, threshold: float | None = None, *, positive_share: float | None = None
    ) -> Choice:
        """A point picked by hand. Without a threshold, the model is cut for the best balance."""
        return self.advisor.choose(model, threshold, positive_share=positive_share)

    @cached_property
    def conventional(self) -> Choice:
        """The best mean puF among the models cut at their own thresholds."""
        return self.recommend("own")

    def curve(self, model: int, *, positive_share: float | None = None) -> pd.DataFrame:
        """One model's cuts, strictest first; with unlabeled rows, also precision and F1."""
        return self.advisor.curve(model, positive_share=positive_share)

    def precision(
        self, model: int, *, positive_share: float | None = None
    ) -> PrecisionCurve | None:
        """One model's precision at any PPP, if there are unlabeled rows."""
        outlook = self.advisor.outlook(model, positive_share)
        return PrecisionCurve(outlook) if self.share else None

    def fit(self, choice: Choice | None = None) -> Model:
        """Refit a choice (by default the recommended one) on all the searched rows."""
        choice = choice or self.recommend()
        calibration = self.advisor.outlook(choice.model, choice.entered_share).calibration
        return cut_for(self._own_rows.refitted(choice.model), choice, calibration)

    def scored(self, choice: Choice, model: Model | None = None) -> pd.DataFrame:
        """`score`, `probability`, `accepted` and `status` for every row of X, with its index.

        Searched rows get their held-out score. The fitted `model` scores any others.
        A checked row is accepted or not as it was answered, with a probability of 1 or 0.
        """
        number, own = choice.model, self._own_rows
        scores, status = own.judge(number, model) if model else own.judged(number)
        calibration = self.advisor.outlook(number, choice.entered_share).calibration
        lowest = float(self.matrix.scores[number].min())
        table = verdicts(scores, status, choice.threshold, lowest, calibration, self._index)
        return keep_answers(table, self.answers)

    def review(self, random_state: int = 0) -> "Review[SearchResult]":
        """Check some unlabeled rows, to measure the figures and to learn from the answers."""
        return Review(self, random_state)

    @property
    def answers(self) -> Sequence[Answer]:
        """The records of the rows that were dealt or checked."""
        return self.record.answers

    def with_answers(self, answers: Iterable[Answer]) -> "SearchResult":
        """The same models with these answers, which may come from any search of the same X."""
        answers = tuple(answers)
        require_unlabeled((answer.row for answer in answers), self.dataset.y)
        result = SearchResult(replace(self.record, answers=answers), self._index)
        # What is slow to work out does not depend on the answers, so both results share it.
        result.ranking, result._estimated = self.ranking, self._estimated
        result._own_rows = self._own_rows
        if answers:
            result.population = self.population
        return result

    def learned(self) -> "SearchResult":
        """With one more model, the best, which has learned from the answers."""
        base = int(self.ranked(self.matrix.unlearned())[0])
        lesson = self._own_rows.new_lesson(base, self.answers)
        return SearchResult(with_learned(self.record, lesson), self._index)

    @cached_property
    def population(self) -> Population:
        """The rows that can be checked."""
        if not self.matrix.background.hides_positives:
            raise OccError("Only unlabeled rows can be checked, and this table has none.")
        return Population(self.matrix, self.rows, self.best)

    def guarantee(
        self, choice: Choice, recall: float = 0.9, confidence: float = USUAL_CONFIDENCE
    ) -> Guarantee:
        """The threshold at which the chosen model keeps `recall` of new positives."""
        return self.advisor.guarantee(choice.model, recall, confidence)

    def importance(self, choice: Choice) -> pd.DataFrame:
        """How far puAuc falls when a column is shuffled. This refits the model on each fold."""
        base, lesson = self.record.base_of(choice.model), self._own_rows.lesson(choice.model)
        specs, blend = self.record.member_specs(base), self.matrix.blends.get(base)
        correct = lesson.correction if lesson else None
        return permutation_importance(self.record.data(), specs, blend, correct)

    def edges(self, method: str | None = None) -> list[Edge]:
        """Where the best single model (of `method`) lies on its grid's edge."""
        return edges_of(self.matrix.specs, self.ranking.best_single(method))

    def refined_grid(self, method: str | None = None) -> Mapping[str, Grid]:
        """For `extend`: a finer grid around the best single model (of `method`)."""
        return refined_grid(self.matrix.specs, self.ranking.best_single(method))

    def extend(self, grid: Mapping[str, Grid], n_jobs: int | None = None) -> "SearchResult":
        """A result with these models too. Only the new ones are fitted, and numbers stay."""
        return SearchResult(run_search(extension_plan(self.record, grid), n_jobs), self._index)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.record, self._index)  # what is cached cannot be pickled

    def __repr__(self) -> str:
        return f"<SearchResult of {len(self.matrix.specs)} models on {len(self.rows):,} rows>"
