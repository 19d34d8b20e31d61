"""PU methods that get all values of one parameter from one piece of work."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from occ_core.arrays import Floats, Ints
from occ_core.errors import OccError
from occ_core.models.base import Learner, Outcome
from occ_core.models.catalogue.entry import Params


class GridLearner(Learner):
    """Subclasses name that parameter in `path`, and fill `_score_path`."""

    path: ClassVar[str]

    @classmethod
    def score_grid(cls, grid: Sequence[Params], X: Floats, y: Ints, X_new: Floats) -> list[Outcome]:
        groups: dict[Any, dict[int, Self]] = {}
        scores: dict[int, Outcome] = {}
        try:
            cls.require_both(y)
            for place, params in enumerate(grid):
                model = cls(**params)._begin(X)
                others = tuple((model.get_params() | {cls.path: None}).values())
                groups.setdefault(others, {})[place] = model
            shared = cls._prepare(X, y)
            for group in groups.values():
                rows = cls._score_path(list(group.values()), shared, X_new)
                scores.update(zip(group, rows, strict=True))
        except OccError:
            # One at a time, so that only the models at fault fail.
            return super().score_grid(grid, X, y, X_new)
        return [scores[place] for place in range(len(grid))]

    @classmethod
    def _prepare(cls, X: Floats, y: Ints) -> Any:
        """The training rows in the form that every model of a grid needs."""
        return X, y

    @classmethod
    def _score_path(cls, models: Sequence[Self], shared: Any, X_new: Floats) -> Floats:
        """One row of scores for each of these unfitted models, which differ in `path` alone."""
        raise NotImplementedError
