"""The numbers behind the figure of the front."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from occ_core.arrays import Floats, Ints
from occ_core.figures.parameters import model_title
from occ_core.figures.thinning import one_per_cell
from occ_core.searching.result import SearchResult
from occ_core.selection.front import non_dominated
from occ_core.selection.matrix import Subset
from occ_core.selection.metrics import counts_at, cut_metrics
from occ_core.selection.subfronts import ppp_needed

CLOUD_CELLS = 56
POOLED_AXIS = "All rows accepted (pooled PPP)"


@dataclass(frozen=True)
class Candidates:
    """Each table has `model`, `threshold`, `tpr` and `ppp`."""

    count: int
    cloud: pd.DataFrame  # a thinned picture of them all
    front: pd.DataFrame
    own: pd.DataFrame  # each model at its own threshold
    front_models: Ints  # every model with a candidate on the front
    band: pd.DataFrame  # of all models, whichever were asked for
    labels: list[str]  # by model number
    axis: str
    extent: float  # the PPP up to which the front is worth a close look
    weight: float  # of the positives in a pooled PPP; 0 if it is not pooled

    @property
    def filtered(self) -> bool:
        return len(self.own) < len(self.labels)

    @property
    def ppp_name(self) -> str:
        return "pooled PPP" if self.weight else "PPP"

    def position(self, tpr: float | Floats, ppp: float | Floats) -> Floats:
        """Where a share of the unlabeled rows lies on the PPP axis."""
        return self.weight * np.asarray(tpr) + (1 - self.weight) * np.asarray(ppp)


def candidates_of(
    result: SearchResult, models: Subset = None, pooled: bool | None = None
) -> Candidates:
    """The candidates of `models` (by default all), ready to draw."""
    pooled = result.matrix.conventions.pooled if pooled is None else pooled
    every, front = result.candidates(models, pooled), result.front(models, pooled)
    tpr, ppp = every["tpr"].to_numpy(), every["ppp"].to_numpy()
    most, nearly_all = ppp_needed(front, np.minimum([0.8, 0.95], front["tpr"].max()))
    extent = float(np.clip(max(3 * most, 1.5 * nearly_all), 0.02, 1))
    # Most cells go to the part that shows before any zooming.
    stretched = np.interp(ppp, [0, extent, 1], [0, 0.8 + 0.2 * extent, 1])
    return Candidates(
        count=len(every),
        cloud=every.iloc[one_per_cell(stretched, tpr, CLOUD_CELLS)],
        front=front,
        own=_at_own_thresholds(result, every["model"].unique(), pooled),
        front_models=np.unique(every["model"].to_numpy()[non_dominated(tpr, ppp)]),
        band=result.band(pooled),
        labels=[model_title(spec) for spec in result.matrix.specs],
        axis=POOLED_AXIS if pooled else result.matrix.background.wording.axis,
        extent=extent,
        weight=result.matrix.pooled_weight(pooled),
    )


def _at_own_thresholds(result: SearchResult, models: Ints, pooled: bool) -> pd.DataFrame:
    """Over all folds together, like the other candidates; `result.models` averages the folds."""
    thresholds, curves = result.matrix.own_thresholds, result.matrix.curves
    counts = [
        counts_at(result.matrix.scores[model], result.matrix.labels, thresholds[model])
        for model in models
    ]
    hits, flagged = np.transpose(counts)
    metrics = cut_metrics(hits, flagged, curves.positives, curves.unlabeled, pooled)
    return pd.DataFrame({"model": models, "threshold": thresholds[models], **metrics})
