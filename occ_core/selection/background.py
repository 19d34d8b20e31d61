"""What the positives are set against."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from occ_core.arrays import Ints


class Wording(NamedTuple):
    rows: str
    title: str  # of the share of those rows that a model accepts
    axis: str
    term: str  # the glossary's entry for that share


class Background(StrEnum):
    """The rows that PPP is a share of."""

    UNLABELED = "unlabeled"
    NEGATIVES = "negatives"  # known ones, when no row is unlabeled
    ARTIFICIAL = "artificial"  # generated outliers, when there are only positives

    @classmethod
    def of(cls, y: Ints) -> "Background":
        if np.any(y == 0):
            return Background.UNLABELED
        return Background.NEGATIVES if np.any(y < 0) else Background.ARTIFICIAL

    @property
    def hides_positives(self) -> bool:
        """Whether some of the rows are positive, so that there is a share to estimate."""
        return self is Background.UNLABELED

    @property
    def is_real(self) -> bool:
        """Whether the rows are the user's own, so that flagging one is a real false alarm."""
        return self is not Background.ARTIFICIAL

    @property
    def wording(self) -> Wording:
        return _WORDING[self]


_WORDING = {
    Background.UNLABELED: Wording(
        "unlabeled rows", "Rows flagged", "Unlabeled rows flagged (PPP)", "ppp"
    ),
    Background.NEGATIVES: Wording(
        "known negatives",
        "Negatives accepted",
        "Known negatives accepted (false positive rate)",
        "ppp_negatives",
    ),
    Background.ARTIFICIAL: Wording(
        "artificial outliers",
        "Outliers accepted",
        "Artificial outliers accepted",
        "ppp_artificial",
    ),
}
