"""Which of several equally good descriptions is the simplest."""

from occ_core.models.spec import Spec

# Any method that is not listed keeps or splits its training rows, and counts as least simple.
SIMPLEST_FIRST = (
    {"gauss_dd", "rob_gauss_dd", "mcd_gauss_dd", "pca_dd"},  # one centre and its spread
    {"mog_dd", "kmeans_dd", "kcenter_dd", "som_dd"},  # a few centres
    {"svdd", "incsvdd", "ksvdd", "ocsvm", "lpdd", "mpm_dd"},  # a smooth boundary
)


def complexity(spec: Spec) -> int:
    """0 for the simplest kind of model."""
    kinds = (place for place, methods in enumerate(SIMPLEST_FIRST) if spec.method in methods)
    return next(kinds, len(SIMPLEST_FIRST))
