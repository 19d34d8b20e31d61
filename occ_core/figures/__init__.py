"""Records in, Plotly figures out: for the dashboard, the report and notebooks alike.

Each `..._of` function computes the numbers that a figure needs, and each `..._figure` draws them:

    figures.front_figure(figures.candidates_of(result), choice)
    figures.histogram_figure(figures.scores_of(result, choice.model), choice.threshold)
"""

from occ_core.figures.boundary import boundary_figure, groups_figure
from occ_core.figures.candidates import candidates_of
from occ_core.figures.evaluation import precision_recall_figure, roc_figure
from occ_core.figures.front import front_figure
from occ_core.figures.histogram import histogram_figure
from occ_core.figures.importance import importance_figure
from occ_core.figures.narrowing import narrowing_figure
from occ_core.figures.parameters import heat_map_figure, parameter_grid
from occ_core.figures.planes import plane_of, surface_of
from occ_core.figures.reasons import reasons_figure, response_figures
from occ_core.figures.scores import scores_of
from occ_core.figures.timeline import timeline_figure

__all__ = [
    "boundary_figure",
    "candidates_of",
    "front_figure",
    "groups_figure",
    "heat_map_figure",
    "histogram_figure",
    "importance_figure",
    "narrowing_figure",
    "parameter_grid",
    "plane_of",
    "precision_recall_figure",
    "reasons_figure",
    "response_figures",
    "roc_figure",
    "scores_of",
    "surface_of",
    "timeline_figure",
]
