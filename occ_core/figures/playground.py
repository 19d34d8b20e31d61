"""One method's boundary on a generated example."""

from dataclasses import dataclass, replace

import plotly.graph_objects as go

from occ_core.arrays import Bools
from occ_core.figures.boundary import boundary_figure
from occ_core.figures.planes import Plane, Surface, plane_of, surface_of
from occ_core.numerics.cuts import reaches
from occ_core.searching.trial import Trial


@dataclass(frozen=True)
class TrialPicture:
    trial: Trial
    plane: Plane
    surface: Surface

    @property
    def accepted(self) -> Bools:
        """For each point of the surface."""
        return reaches(self.surface.scores, self.trial.model.offset_)

    @property
    def area_accepted(self) -> float:
        return float(self.accepted.mean())


def picture_of(trial: Trial) -> TrialPicture:
    whole, model = plane_of(trial.X, trial.y), trial.model
    surface = surface_of(whole, lambda points: model.score_samples(points.to_numpy()))
    # Rows that the method ignores would only suggest that it had learned from them.
    drawn = trial.used[whole.rows]
    plane = replace(
        whole, rows=whole.rows[drawn], points=whole.points[drawn], labels=whole.labels[drawn]
    )
    return TrialPicture(trial, plane, surface)


def trial_figure(picture: TrialPicture, height: int = 520) -> go.Figure:
    """The boundary, with whichever centres, edges or support vectors the model has."""
    model, surface = picture.trial.model, picture.surface
    figure = boundary_figure(
        picture.plane,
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
