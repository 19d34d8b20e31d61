"""A threshold whose recall holds with a stated confidence."""

from dataclasses import dataclass
from math import ceil, log

import numpy as np
from scipy.special import bdtr

from occ_core.arrays import Floats
from occ_core.errors import OccError
from occ_core.numerics.cuts import just_below

USUAL_CONFIDENCE = 0.95


@dataclass(frozen=True)
class Guarantee:
    recall: float
    confidence: float
    reserved: int
    needed: int
    threshold: float | None  # None when too few positives were reserved

    @property
    def promise(self) -> str:
        return f"With {self._sure}, the model accepts {self._share}."

    @property
    def sentence(self) -> str:
        """The promise with its threshold, or else why it cannot be made."""
        if self.threshold is None:
            return (
                f"To promise {self._share} with {self._sure}, the search must reserve "
                f"{self.needed} positives; it reserved {self.reserved}."
            )
        return f"{self.promise.removesuffix('.')} at threshold {self.threshold:.4g}."

    @property
    def _share(self) -> str:
        return f"at least {self.recall * 100:g}% of new positives like the labeled ones"

    @property
    def _sure(self) -> str:
        return f"{self.confidence * 100:g}% confidence"


def positives_needed(recall: float, confidence: float = USUAL_CONFIDENCE) -> int:
    """The fewest reserved positives that can back the promise."""
    if not (0 < recall < 1 and 0 < confidence < 1):
        raise OccError("Recall and confidence must lie between 0 and 1, like 0.9 and 0.95.")
    return ceil(log(1 - confidence) / log(recall))


def guarantee(scores: Floats, recall: float, confidence: float = USUAL_CONFIDENCE) -> Guarantee:
    """`scores` are the final model's, for positives that neither training nor selection saw.

    A row that no threshold accepts scores -inf.
    """
    needed, n = positives_needed(recall, confidence), len(scores)
    # A cut at the k-th lowest score is too high only if fewer than k scores lie below the true cut.
    k = int((bdtr(np.arange(n), n, 1 - recall) <= 1 - confidence).sum())
    cut = float(np.sort(scores)[k - 1]) if k else -np.inf
    if k and cut == -np.inf:
        raise OccError(
            "No threshold can promise this recall: too many of the reserved positives have too "
            "many gaps to be judged."
        )
    threshold = just_below(cut, -np.inf) if k else None
    return Guarantee(recall, confidence, n, needed, threshold)
