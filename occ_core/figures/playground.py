"""One method's boundary on a generated example, where the truth is known."""

from dataclasses import dataclass, replace

import numpy as np
import plotly.graph_objects as go

from occ_core.arrays import Floats, Ints
from occ_core.data.shapes import SHAPES, toy_set
from occ_core.figures.boundary import boundary_figure
from occ_core.figures.planes import Plane, Surface, plane_of, surface_of
from occ_core.models.base import Scorer
from occ_core.models.catalogue import make, method_named
from occ_core.models.catalogue.entry import Params

FRESH_ROWS = 2_000
NEGATIVES = 30


@dataclass(frozen=True)
class Example:
    shape: str  # a key of `SHAPES`
    positives: int = 100
    negatives: bool = False
    seed: int = 0

    def rows(self) -> tuple[Floats, Ints]:
        X, y = toy_set(self.shape, self.positives, seed=self.seed)
        if self.negatives:
            # Known negatives come from just outside the shape, where they tell the most.
            gaps = np.linalg.norm(X[:, None] - self.fresh()[::4], axis=2).min(axis=1)
            outside = np.flatnonzero((y == 0) & (gaps > 0.5))
            y[outside[np.argsort(gaps[outside])[:NEGATIVES]]] = -1
        return X, y

    def fresh(self) -> Floats:
        """More positives, which no model has seen."""
        return SHAPES[self.shape](FRESH_ROWS, np.random.default_rng([self.seed, 1]))


@dataclass(frozen=True)
class Trial:
    """A fitted model, and how it does."""

    model: Scorer
    plane: Plane
    surface: Surface
    fresh_accepted: float
    area_accepted: float  # share of the drawn plane


def trial_of(name: str, params: Params, example: Example) -> Trial:
    X, y = example.rows()
    model = make(name, **params).fit(X, y)
    # Rows that the method ignores would only suggest that it had learned from them.
    method = method_named(name)
    used = (y > 0) | (method.kind == "pu") | ((y < 0) & method.uses_negatives)
    whole = plane_of(X, y)
    surface = surface_of(whole, lambda points: model.score_samples(points.to_numpy()))
    drawn = used[whole.rows]
    plane = replace(
        whole, rows=whole.rows[drawn], points=whole.points[drawn], labels=whole.labels[drawn]
    )
    fresh_accepted = float(np.mean(model.predict(example.fresh()) == 1))
    area_accepted = float(np.mean(surface.scores >= model.offset_))
    return Trial(model, plane, surface, fresh_accepted, area_accepted)


def trial_figure(trial: Trial, height: int = 520) -> go.Figure:
    """The boundary, with whichever centres, edges or support vectors the model has."""
    model, surface = trial.model, trial.surface
    figure = boundary_figure(
        trial.plane,
        surface,
        model.offset_,
        centers=getattr(model, "centers_", None),
        edges=getattr(model, "edges_", None),
        support_vectors=getattr(model, "support_vectors_", None),
        height=height,
    )
    # Equal units on both axes, so that a ball looks like one.
    axis = {"title": None, "constrain": "domain"}
    return figure.update_layout(
        xaxis=axis | {"range": surface.x[[0, -1]]},
        yaxis=axis | {"range": surface.y[[0, -1]], "scaleanchor": "x"},
    )
