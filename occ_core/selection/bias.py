"""Hedging the default cut against labeled positives that are not a fair sample.

People label the obvious cases, or those of one region. The share of positives then looks too
small, and the cut with the best estimated F1 is far too strict. No statistic can prove such a bias,
but it leaves a trace. Fair positives are spread among the top rows just as the hidden ones are, so
the rows that look positive at all number about twice those above the median labeled one. Biased
positives crowd at the very top, and that ratio is far larger.

The constants trade F1 on biased tasks against F1 on fair ones. They are among the best such trades
on 295 tasks from KEEL's tables and generated ones, whose labels were simulated: fair (of common
classes and of rare ones), obvious, or mostly of one kind. See also docs/benchmarks.md.
"""

import numpy as np

from occ_core.selection.estimate import Estimate

RATIO = 2.25, 3.0  # at which doubt begins, and at which it is complete
# Added to the rows above the median. With few rows a large ratio says little: a rare class that is
# fairly labeled gives one too, and a hedge would cost it dearly.
CAUTION_ROWS = 30
# Where the share of positives is sharply estimated, the scores level off as a fair sample's do, and
# the ratio must be up to this much larger. The range is of the share's upper over its lower bound.
SHARP_SHARE, SHARP_ALLOWANCE = (1.6, 2.2), 1.5
# An estimated F1 this high means that the scores show a clean break, which ends the doubt.
CLEAN_BREAK = 0.8, 0.9
OVERSHOOT = 1.16  # with complete doubt, the cut flags this many times the rows that look positive
NOTABLE = 0.5  # the doubt from which the user is told


def doubt_of_fairness(
    look_positive: int, above_median: int, best_f1: float, share: Estimate
) -> float:
    """From 0 to 1. The counts are of unlabeled rows."""
    ratio = max(look_positive, 1) / (above_median + CAUTION_ROWS)
    allowance = np.interp(share.high / max(share.low, 1e-12), SHARP_SHARE, [SHARP_ALLOWANCE, 1])
    crowded = np.interp(np.log(ratio / allowance), np.log(RATIO), [0, 1])
    return float(crowded * np.interp(best_f1, CLEAN_BREAK, [1, 0]))


def hedged_count(if_fair: int, look_positive: int, doubt: float) -> int:
    """How many rows to flag: the more doubt, the further from the best count for a fair sample."""
    if_biased = max(OVERSHOOT * look_positive, if_fair)
    return round(max(if_fair, 1) ** (1 - doubt) * if_biased**doubt) if doubt else if_fair
