"""`occ.search`."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from occ_core.data.dataset import Dataset
from occ_core.errors import OccError
from occ_core.models.catalogue.entry import Grid
from occ_core.searching.plan import make_plan
from occ_core.searching.result import SearchResult
from occ_core.searching.run import Progress, run_search
from occ_core.searching.settings import Settings


def search(
    X: Any,
    y: ArrayLike | None = None,
    *,
    preset: str = "standard",
    methods: Sequence[str] | None = None,
    grid: Mapping[str, Grid] | None = None,
    folds: int | ArrayLike | None = None,
    groups: ArrayLike | None = None,
    coordinates: tuple[str, str] | None = None,
    time: str | None = None,
    random_folds: bool = False,
    keep: Sequence[str] = (),
    categorical: Sequence[str] = (),
    dissimilarities: bool = False,
    ensembles: bool | None = None,
    reserve: int = 0,
    n_jobs: int | None = None,
    scheduler: str | None = None,
    random_state: int = 0,
    progress: Progress | None = None,
) -> SearchResult:
    """Cross-validate many models once, and keep every held-out score.

    Parameters
    ----------
    X : DataFrame, array or Dataset
        One row per case. Text, dates and gaps are prepared inside each fold.
    y : array, optional
        1 positive, 0 unlabeled, -1 known negative. Without it, every row is a positive.
    preset : "quick", "standard", "thorough" or "oneclass"
    methods, grid : optional
        Catalogue names, or `{name: {parameter: values}}`, to try instead of the preset's methods.
    folds : int or array, optional
        The number of folds, or each row's fold.
    groups : array or column name, optional
        Rows of one group (a site, a patient) stay in one fold.
    coordinates, time : column names, optional
        Folds are blocks of the map (east, then north) or of time.
    random_folds : bool
        Deal the rows to folds at random. By default that is done only if the rows seem to be
        independent: groups, coordinates and time order are looked for, and `notes` says what
        was found.
    keep, categorical : column names
        Columns to use although they look like identifiers or coordinates,
        and numbers that are really codes.
    dissimilarities : bool
        X holds each row's dissimilarity to other rows, not features.
    ensembles : bool, optional
        Add blends of the best models. By default, only when the preset chooses the methods.
    reserve : int
        Positives to keep out of the search, for `SearchResult.guarantee`.
    n_jobs, scheduler : optional
        Threads to use (default: all cores), or the address of a Dask scheduler.
    progress : callable, optional
        Called with the share of the work that is done.
    """
    count = int(folds) if isinstance(folds, Integral) else None
    names = [methods] if isinstance(methods, str) else methods
    settings = Settings(preset, names, grid, count, int(random_state), reserve, ensembles)
    if random_folds and (groups is not None or (folds is not None and count is None)):
        raise OccError("Folds cannot be both random and given by `groups` or `folds`.")
    if isinstance(X, Dataset):
        dataset = X.with_random_folds() if random_folds else X
    else:
        dataset = Dataset.from_arrays(
            X,
            y,
            groups=None if isinstance(groups, str) else groups,
            group=groups if isinstance(groups, str) else None,
            coordinates=coordinates,
            time=time,
            folds_by="random" if random_folds else None,
            folds=folds if count is None else None,
            keep=keep,
            categorical=categorical,
            dissimilarities=dissimilarities,
        )
    record = run_search(make_plan(dataset, settings), n_jobs, scheduler, progress)
    return SearchResult(record, X.index if isinstance(X, pd.DataFrame) else None)
