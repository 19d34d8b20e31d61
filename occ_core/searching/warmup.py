"""Compiling the numerical kernels ahead of the first search."""

import numpy as np

from occ_core.data.table import read_table
from occ_core.models.catalogue import METHODS
from occ_core.searching.api import search


def warm_up() -> None:
    """Use every kernel once. The first time this compiles; later it loads what was compiled."""
    read_table(b"x\n1.5\n2.5\n")
    X = np.random.default_rng(0).normal(size=(90, 3))
    y = np.repeat([1, 0], [30, 60])
    X[y > 0] += 1.5
    result = search(X, y, methods=list(METHODS), folds=2, ensembles=True)
    for method in result.models["method"].unique():
        choice = result.recommend(models=result.models["method"] == method)
        result.fit(choice).score_samples(X)


if __name__ == "__main__":
    warm_up()
