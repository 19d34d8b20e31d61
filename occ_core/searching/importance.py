"""Which columns matter: how far puAuc falls when one is shuffled among held-out rows."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from occ_core.applying.correction import Correction, score_corrected
from occ_core.arrays import Floats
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
        rows = balanced_sample(labels, ROWS_PER_FOLD, rng.random(len(labels)))
        X, members = split.held_out[rows], fit_members(split, specs, data.seed)
        source = np.asarray(split.encoder.sources)
        names = [name for name in tried if name in source]

        def shuffled(name: str) -> Floats:
            return np.where(source == name, X[rng.permutation(len(X))], X)

        correction = correct(split, fold) if correct else None
        scores = [score_corrected(members, blend, correction, X)]
        scores += [score_corrected(members, blend, correction, shuffled(name)) for name in names]
        auc = Curves.of(np.array(scores), labels[rows]).auc
        return pd.Series(auc[0] - auc[1:], index=names)

    falls = pd.DataFrame(map_threads(one_fold, range(min(data.fold_count, MAX_FOLDS))))
    table = pd.DataFrame({"importance": falls.mean(), "sd": falls.std()}).rename_axis("column")
    return table.sort_values("importance", ascending=False).reset_index()


def _promising_columns(data: SearchData) -> list[str]:
    small_sample = data.small_sample
    sources = np.asarray(small_sample.encoder.sources)
    if (small_sample.y <= 0).any():
        auc = Curves.of(np.ascontiguousarray(small_sample.X.T), np.maximum(small_sample.y, 0)).auc
        sources = sources[np.argsort(-np.abs(auc - 0.5), kind="stable")]
    return list(dict.fromkeys(sources.tolist()))[:MAX_COLUMNS]
