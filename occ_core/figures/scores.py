"""The numbers behind a model's histogram, and what each threshold along it would give."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from occ_core.applying.model import Model
from occ_core.arrays import Floats, Ints
from occ_core.figures.thinning import sample
from occ_core.searching.result import SearchResult
from occ_core.selection.background import Background
from occ_core.selection.outlook import Outlook

BINS = 20, 80
STOPS = 500
TRAINING_ROWS = 2000
# However far other rows' scores trail off, the positives get this part of the axis.
POSITIVES_WIDTH = 1 / 12


@dataclass(frozen=True)
class Scores:
    """One model's held-out scores, sorted."""

    positives: Floats
    others: Floats  # of the rows that PPP counts
    background: Background  # which rows those are
    others_total: int  # in the data, of which `others` may be a sample
    training: Floats | None  # the positives, scored by a model that was trained on them

    @property
    def extent(self) -> tuple[float, float]:
        """The range worth drawing. Distances and densities can have very long tails."""
        first, last = np.quantile(self.positives, [0.02, 0.95])
        highest, nearly = max(self.positives[-1], self.others[-1]), np.quantile(self.others, 0.005)
        lowest = min(self.positives[0], max(self.others[0], nearly - (last - nearly) / 4))
        if self.training is not None:
            highest = max(highest, self.training.max())
        low, high = lowest, highest
        if width := last - first:
            high = min(highest, last + 2 * width)
            low = max(lowest, high - width / POSITIVES_WIDTH)
        margin = 0.03 * (high - low) or 0.01 * abs(high) or 1.0
        return float(low - margin), float(high + margin)

    def bins(self) -> tuple[Floats, Ints]:
        """Edges and counts. The outer bins also hold whatever lies beyond them."""
        count = int(np.clip(1.6 * len(self.others) ** 0.5, *BINS))
        edges = np.linspace(*self.extent, count + 1)
        return edges, np.diff(np.r_[0, self.others.searchsorted(edges[1:-1]), len(self.others)])

    def stops(self, threshold: float, outlook: Outlook) -> tuple[pd.DataFrame, int]:
        """Evenly spaced thresholds with their outcomes, and the place of `threshold` among them."""
        thresholds = np.linspace(*self.extent, STOPS)
        place = int(np.abs(thresholds - np.clip(threshold, *self.extent)).argmin())
        thresholds[place] = threshold
        cuts = outlook.cuts
        at = cuts.place(thresholds)
        ppp, flagged = cuts.ppp[at], np.round(cuts.ppp[at] * self.others_total).astype(int)
        table = {"threshold": thresholds, "recall": outlook.recall[at], "ppp": ppp}
        table |= {"hits": cuts.hits[at], "flagged": flagged}
        if self.background.hides_positives:
            precision = outlook.precision[at]
            table |= {"precision": np.where(ppp, precision, np.nan), "right": precision * flagged}
        return pd.DataFrame(table), place


def scores_of(result: SearchResult, model: int, training: Floats | None = None) -> Scores:
    """Give `training`, from `training_scores`, to see how far the model overfits."""
    positives, others = map(np.sort, result.matrix.held_out(model))
    return Scores(
        positives, others, result.matrix.background, result.matrix.background_rows, training
    )


def training_scores(result: SearchResult, model: Model) -> Floats:
    """A fitted model's scores of the searched positives, or of a sample of them."""
    rows = sample(result.rows[result.dataset.y[result.rows] > 0], TRAINING_ROWS)
    return model.score_samples(result.dataset.X.iloc[rows])
