"""For each method, the fastest other tool that does the same job."""

from collections.abc import Callable
from dataclasses import dataclass

from occ_core.arrays import Floats, Ints
from occ_core.models.catalogue.entry import Params


@dataclass(frozen=True)
class Peer:
    name: str
    # Fits one model with our parameters to (X, y) and scores X_new; higher is more typical.
    score: Callable[[Params, Floats, Ints, Floats], Floats]
    # The rank correlation our scores must reach with the peer's; lower for randomised methods.
    agreement: float = 0.999
