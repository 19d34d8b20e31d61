"""For each method, the fastest other tool that does the same job.

A library is called as it ships, with every core on offer. A peer written here in NumPy scores in
blocks that fit the cache, on all cores, as our own methods do.
"""

from collections.abc import Callable
from dataclasses import dataclass

from occ_core.arrays import Floats, Ints
from occ_core.models.catalogue.entry import Params
from occ_core.numerics.threads import map_blocks, rows_per_block


@dataclass(frozen=True)
class Peer:
    name: str
    # Fits one model with our parameters to (X, y) and scores X_new; higher is more typical.
    score: Callable[[Params, Floats, Ints, Floats], Floats]
    # The rank correlation our scores must reach with the peer's; lower for randomised methods.
    agreement: float = 0.999
    # A peer that would take minutes on the widest input races on this many of its columns.
    most_columns: int | None = None


def in_blocks(score: Callable[[Floats], Floats], X: Floats, width: int) -> Floats:
    """Apply `score`, which makes `width` numbers per row on its way, to blocks of `X`."""
    return map_blocks(score, X, rows_per_block(max(width, X.shape[1])))
