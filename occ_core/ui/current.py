"""The result that this tab shows, and everything the pages derive from it, computed once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from occ_core import figures
from occ_core.applying.model import Model
from occ_core.applying.responses import Response, responses_of
from occ_core.figures.candidates import Candidates
from occ_core.figures.parameters import method_title
from occ_core.figures.planes import Plane, Surface
from occ_core.figures.scores import Scores, training_scores
from occ_core.reporting.tables import front_table
from occ_core.searching.result import SearchResult
from occ_core.selection.choice import Choice
from occ_core.selection.criteria import Criteria
from occ_core.selection.outlook import Outlook
from occ_core.selection.parameters import splitting_columns
from occ_core.selection.subfronts import SubFront
from occ_core.store.analyses import Store
from occ_core.store.answers import AnswerLog
from occ_core.store.records import Search, View
from occ_core.ui import session
from occ_core.ui.progress import require_result

Value = TypeVar("Value")


# A key names its content for good. Values are shared between sessions: never change one.
@st.cache_resource(max_entries=300, ttl="1h", show_spinner=False)
def _small(key: str, _compute: Callable[[], Any]) -> Any:
    return _compute()


@st.cache_resource(max_entries=12, ttl="1h", show_spinner=False)
def _large(key: str, _compute: Callable[[], Any]) -> Any:
    return _compute()


@st.cache_resource(max_entries=2, ttl="10m", show_spinner=False)
def _rows(analysis: str, _store: Store) -> pd.DataFrame:
    return _store.source(analysis).rows()


@dataclass(frozen=True)
class CurrentResult:
    """Needs no session once made, so a download can use it too."""

    store: Store
    search: Search
    result: SearchResult
    criteria: Criteria

    @property
    def name(self) -> str:
        return self.store.get(self.search.analysis).name

    @property
    def answer_log(self) -> AnswerLog:
        return self.store.answer_log(self.search.analysis)

    @cached_property
    def answers_key(self) -> int:
        """Changes with any answer, since that changes figures, cuts and probabilities."""
        return hash(tuple(each for each in self.result.answers if each.verdict is not None))

    @cached_property
    def choice(self) -> Choice:
        return self.kept(
            ("choice", self.criteria), lambda: self.criteria.choice(self.result.advisor)
        )

    @cached_property
    def candidates(self) -> Candidates:
        criteria, result = self.criteria, self.result
        return self.kept(
            ("candidates", criteria.filters, criteria.pooled),
            lambda: figures.candidates_of(result, criteria.models(result.matrix), criteria.pooled),
            fixed=True,
        )

    def at(self, model: int, threshold: float) -> "CurrentResult":
        """The same with another pick."""
        return replace(self, criteria=self.criteria.picking(model, threshold))

    def comparisons(self, models: Sequence[int]) -> list[tuple[str, "CurrentResult"]]:
        """This, and the same with each of `models` chosen. Each has its role."""
        compared = self.criteria.comparisons(self.result.advisor, models)
        return [(role, replace(self, criteria=criteria)) for role, criteria in compared]

    def front_table(self) -> pd.DataFrame:
        criteria = self.criteria
        return self.kept(
            ("front table", criteria.filters, criteria.pooled, criteria.share),
            lambda: front_table(self.result, self.candidates, criteria.share),
        )

    def splits(self) -> list[str]:
        matrix = self.result.matrix
        return self.kept(
            ("splits", self.criteria.filters),
            lambda: splitting_columns(matrix, self.criteria.models(matrix)),
        )

    def sub_fronts(self, by: str) -> list[SubFront]:
        criteria = self.criteria
        parts = self.kept(
            ("sub-fronts", by, criteria.filters, criteria.pooled),
            lambda: self.result.sub_fronts(
                by, criteria.models(self.result.matrix), criteria.pooled
            ),
        )
        return [replace(p, value=method_title(p.value)) for p in parts] if by == "method" else parts

    def scores(self, training: bool = False) -> Scores:
        """With `training`, this waits for the refit."""
        scores = figures.scores_of(self.result, self.choice.model)
        if not training:
            return scores
        found = self._of_model("training", lambda: training_scores(self.result, self.model()))
        return replace(scores, training=found)

    def curve(self) -> pd.DataFrame:
        model = self.choice.model
        return self.kept((model, "curve"), lambda: self.result.curve(model))

    def outlook(self) -> Outlook:
        return self.result.advisor.outlook(self.choice.model, self.criteria.share)

    def model(self) -> Model:
        """The choice, refitted. Moving the threshold does not fit it again."""
        return self.result.fit(self.choice)

    def plane(self, columns: tuple[str, ...]) -> Plane:
        dataset = self.result.dataset
        return self.kept(
            ("plane", columns),
            lambda: figures.plane_of(dataset.X, dataset.y, columns),
            large=True,
            fixed=True,
        )

    def surface(self, columns: tuple[str, ...]) -> Surface:
        return self._of_model(
            ("surface", columns),
            lambda: figures.surface_of(self.plane(columns), self.model().score_samples),
        )

    def responses(self) -> list[Response]:
        dataset = self.result.dataset
        return self._of_model("responses", lambda: responses_of(self.model(), dataset.X, dataset.y))

    def importance(self) -> pd.DataFrame:
        return self._of_model("importance", lambda: self.result.importance(self.choice))

    @cached_property
    def scored(self) -> pd.DataFrame:
        """What `Model.apply` gives, for every row of the analysis."""
        return self.result.scored(self.choice)

    def rows(self) -> pd.DataFrame:
        """The rows of the analysis, with their values as they were in the file."""
        return _rows(self.search.analysis, self.store)

    def kept(
        self, key: object, compute: Callable[[], Value], large: bool = False, fixed: bool = False
    ) -> Value:
        """`compute()`, cached. `key` must tell it from all else that this search could give.

        A new answer has it computed again, unless it is `fixed`: the same whatever the answers.
        """
        whole_key = repr((self.search.key, None if fixed else self.answers_key, key))
        value: Value = (_large if large else _small)(whole_key, compute)
        return value

    def _of_model(self, key: object, compute: Callable[[], Value]) -> Value:
        """For what follows from the chosen model's scores alone."""
        return self.kept((self.choice.model, key), compute, fixed=True)


def require_current() -> CurrentResult:
    """Stops the page, saying what to do next, if there is no result yet."""
    search, result = require_result()
    return viewed(session.store(), search, result, session.view())


def viewed(store: Store, search: Search, result: SearchResult, view: View) -> CurrentResult:
    """What a view stands for, on a page and in its downloads alike."""
    return CurrentResult(store, search, result, Criteria.from_view(view, result.advisor))
