"""Which columns matter, measured on held-out rows.

Against real rows, that is how far puAuc falls when a column is shuffled. With positives alone
there is no such AUC to lose, so it is how surely the model notices when a column is disturbed.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from occ_core.applying.correction import Correction, score_corrected
from occ_core.arrays import Bools, Floats
from occ_core.models.spec import Spec
from occ_core.numerics.threads import map_threads
from occ_core.searching.refit import fit_members
from occ_core.searching.sampling import balanced_sample
from occ_core.searching.splits import SearchData, Split
from occ_core.selection.curves import Curves
from occ_core.selection.ensembles import Blend

MAX_FOLDS = 5
ROWS_PER_FOLD = 400
MAX_COLUMNS = 100
DISTURBANCE = 2.0  # standard deviations, where a control chart puts its warning limits


def permutation_importance(
    data: SearchData,
    specs: Sequence[Spec],
    blend: Blend | None,
    correct: Callable[[Split, int], Correction] | None = None,
) -> pd.DataFrame:
    """`column`, `importance` and its `sd` over the folds, most important first.

    Of a wide table, only the columns that differ most between the groups are tried.
    For a model that learned from checked rows, `correct` learns the same from one fold.
    """
    tried = _promising_columns(data)

    def one_fold(fold: int) -> pd.Series:
        split, rng = data.split(fold), np.random.default_rng([data.seed, fold])
        labels = data.labels[data.column_folds == fold]
        if not ((labels > 0).any() and (labels == 0).any()):
            return pd.Series(dtype=float)
        if not data.background.is_real:
            labels = labels[labels > 0]  # the artificial outliers come last
        rows = balanced_sample(labels, ROWS_PER_FOLD, rng.random(len(labels)))
        X, members = split.held_out[rows], fit_members(split, specs, data.seed)
        source = np.asarray(split.encoder.sources)
        names = [name for name in tried if name in source]

        correction = correct(split, fold) if correct else None

        def score(rows: Floats) -> Floats:
            return score_corrected(members, blend, correction, rows)

        if not data.background.is_real:
            changed = (_disturbed(X, split, source == name, rng) for name in names)
            before, sides = score(X), np.repeat([1, 0], len(X))
            auc = Curves.of(np.array([np.r_[before, score(each)] for each in changed]), sides).auc
            return pd.Series(2 * auc - 1, index=names)
        changed = (np.where(source == name, X[rng.permutation(len(X))], X) for name in names)
        auc = Curves.of(np.array([score(X), *map(score, changed)]), labels[rows]).auc
        return pd.Series(auc[0] - auc[1:], index=names)

    falls = pd.DataFrame(map_threads(one_fold, range(min(data.fold_count, MAX_FOLDS))))
    table = pd.DataFrame({"importance": falls.mean(), "sd": falls.std()}).rename_axis("column")
    return table.sort_values("importance", ascending=False).reset_index()


def _disturbed(X: Floats, split: Split, outputs: Bools, rng: np.random.Generator) -> Floats:
    """X with one column's numbers moved up or down, or with its levels drawn evenly at random."""
    disturbed, numbers = X.copy(), outputs & ~split.encoder.indicator
    if numbers.any():
        step = DISTURBANCE * split.X[:, numbers].std(axis=0)
        disturbed[:, numbers] += rng.choice([-1, 1], (len(X), 1)) * step
    else:
        disturbed[:, outputs] = np.eye(outputs.sum())[rng.integers(outputs.sum(), size=len(X))]
    return disturbed


def _promising_columns(data: SearchData) -> list[str]:
    small_sample = data.small_sample
    sources = np.asarray(small_sample.encoder.sources)
    if (small_sample.y <= 0).any():
        auc = Curves.of(np.ascontiguousarray(small_sample.X.T), np.maximum(small_sample.y, 0)).auc
        sources = sources[np.argsort(-np.abs(auc - 0.5), kind="stable")]
    return list(dict.fromkeys(sources.tolist()))[:MAX_COLUMNS]
