"""Records in, Plotly figures out: for the dashboard, the report and notebooks alike."""

from occ_core.figures.boundary import boundary_figure, groups_figure
from occ_core.figures.planes import plane_of, surface_of

__all__ = ["boundary_figure", "groups_figure", "plane_of", "surface_of"]
