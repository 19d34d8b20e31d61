"""What restricting the search to some of its models would lose."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from occ_core.arrays import Floats, Ints


@dataclass(frozen=True)
class SubFront:
    """The front of the models that share one method or one value of a parameter."""

    value: Any
    models: Ints
    front: pd.DataFrame
    mean_loss: float  # extra PPP over the whole front, averaged over TPR from 50% to 100%
    worst_loss: float
    fits_saved: int


def front_loss(part: pd.DataFrame, whole: pd.DataFrame) -> tuple[float, float]:
    """The mean and the largest extra PPP that `part` pays for the same TPR."""
    levels = np.linspace(0.5, 1, 51)
    extra = ppp_needed(part, levels) - ppp_needed(whole, levels)
    return float(extra.mean()), float(extra.max())


def ppp_needed(front: pd.DataFrame, tpr: Floats) -> Floats:
    """The lowest PPP at which a front reaches each TPR; 1 where it never does."""
    rising = front.iloc[::-1]
    return np.asarray(np.r_[rising["ppp"], 1.0][np.searchsorted(rising["tpr"], tpr - 1e-12)])
