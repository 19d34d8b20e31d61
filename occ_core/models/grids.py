"""Methods whose models share work when a search scores a whole grid of them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from typing import Any, ClassVar, Self, TypeVar

from occ_core.arrays import Floats, Ints
from occ_core.errors import OccError
from occ_core.models.base import Learner, Outcome, Scorer
from occ_core.models.catalogue.entry import Params
from occ_core.models.description import Description

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def params_except(model: Scorer, name: str) -> Hashable:
    """Equal for models that differ in this parameter alone."""
    return tuple((model.get_params(deep=False) | {name: None}).values())


class GridScorer(Scorer):
    """Subclasses fill `_score_models`."""

    @classmethod
    def score_grid(cls, grid: Sequence[Params], X: Floats, y: Ints, X_new: Floats) -> list[Outcome]:
        with suppress(OccError):
            models = [cls(**params)._begin(X) for params in grid]
            if models and all(model._shares_work() for model in models):
                return list(cls._score_models(models, X, y, X_new))
        # One at a time, so that only the models at fault fail.
        return super().score_grid(grid, X, y, X_new)

    def _shares_work(self) -> bool:
        return True

    @classmethod
    def _score_models(
        cls, models: Sequence[Self], X: Floats, y: Ints, X_new: Floats
    ) -> Iterable[Outcome]:
        """The scores of `X_new` under each of these unfitted models."""
        raise NotImplementedError


class GridDescription(GridScorer, Description):
    """Subclasses fill `_score_together`."""

    @classmethod
    def _score_models(cls, models: Sequence[Self], X: Floats, y: Ints, X_new: Floats) -> Floats:
        return cls._score_together(models, *cls.split(X, y), X_new)

    @classmethod
    def _score_together(
        cls, models: Sequence[Self], targets: Floats, outliers: Floats, X_new: Floats
    ) -> Floats:
        """One row of scores for each of these unfitted models."""
        raise NotImplementedError


class GridLearner(GridScorer, Learner):
    """Gets all values of the parameter named in `path` at once. Subclasses fill `_score_path`."""

    path: ClassVar[str]

    @classmethod
    def _score_models(
        cls, models: Sequence[Self], X: Floats, y: Ints, X_new: Floats
    ) -> list[Floats]:
        cls.require_both(y)
        shared = cls._prepare(X, y)
        scores: dict[Self, Floats] = {}
        for group in grouped(models, lambda model: params_except(model, cls.path)).values():
            scores.update(zip(group, cls._score_path(group, shared, X_new), strict=True))
        return [scores[model] for model in models]

    @classmethod
    def _prepare(cls, X: Floats, y: Ints) -> Any:
        """The training rows in the form that every model of a grid needs."""
        return X, y

    @classmethod
    def _score_path(cls, models: Sequence[Self], shared: Any, X_new: Floats) -> Floats:
        """One row of scores for each of these unfitted models, which differ in `path` alone."""
        raise NotImplementedError
