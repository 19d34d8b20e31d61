"""How much the checked rows say about each stratum as a whole."""

import numpy as np

from occ_core.arrays import Floats
from occ_core.checking.answers import Checks
from occ_core.checking.strata import Strata
from occ_core.selection.metrics import ratio


def evidence(strata: Strata, checks: Checks) -> tuple[Floats, Floats]:
    """Per stratum: the answers of yes, and all answers, in a plain random sample worth as much."""
    drawn, picked = checks.where(checks.drawn), checks.where(~checks.drawn)
    said, weights = drawn.positive.astype(np.float64), _weights(strata, drawn)
    # Rows drawn after the user picked some stand only for the rows that were left.
    for number in np.unique(drawn.rounds[drawn.rounds > picked.rounds.min(initial=2**62)]):
        earlier, now = picked.where(picked.rounds < number), drawn.rounds == number
        stratum = strata.of_row[drawn.places[now]]
        gone, gone_positive = (part[stratum] for part in picked_shares(strata, earlier))
        said[now] = gone_positive + (1 - gone) * said[now]
        weights[now] /= 1 - gone
    # Rows picked in the most misleading way are worth picked / unpicked random ones (Meng, 2018).
    # That is next to nothing, unless they are nearly the whole stratum.
    gone, gone_positive = picked_shares(strata, picked)
    worth = gone / np.maximum(1 - gone, 1 / strata.sizes)
    return (
        strata.count(drawn.places, weights * said) + worth * ratio(gone_positive, gone),
        strata.count(drawn.places, weights) + worth,
    )


def picked_shares(strata: Strata, picked: Checks) -> tuple[Floats, Floats]:
    """The share of each stratum's rows that was picked, and that was picked and is positive."""
    rows, positives = strata.count(picked.places), strata.count(picked.places, picked.positive)
    return rows / strata.sizes, positives / strata.sizes


def _weights(strata: Strata, drawn: Checks) -> Floats:
    """A row that was less likely to be drawn than others of its stratum stands for more of it.

    That happens when another model's scores led the draw. Uneven weights carry less information,
    so a stratum's weights add up to its effective sample size (Kish, 1965).
    """
    weights = 1 / drawn.chances
    scale = ratio(strata.count(drawn.places, weights), strata.count(drawn.places, weights**2))
    return np.asarray(weights * scale[strata.of_row[drawn.places]])
