"""Scores that a model keeps for patterns of values that many rows share.

Such rows are accepted or rejected all together. If the refit on all rows moved their score across
the threshold, the model would no longer do what was measured, so they keep their held-out score.
"""

from dataclasses import dataclass

import numpy as np

from occ_core.arrays import Floats
from occ_core.numerics.jit import compiled


@dataclass(frozen=True, eq=False)
class PatternScores:
    rows: Floats  # encoded
    scores: Floats

    def applied(self, encoded: Floats, scores: Floats) -> Floats:
        """`scores`, except for the rows of `encoded` that are one of the patterns."""
        if not len(self.scores):
            return scores
        if self.rows.shape != (len(self.scores), encoded.shape[1]):
            raise ValueError("The patterns do not fit the columns.")
        return _with_patterns(encoded, scores, np.asarray(self.rows, float), self.scores)


@compiled
def _with_patterns(rows: Floats, scores: Floats, patterns: Floats, theirs: Floats) -> Floats:
    scores = scores.copy()
    for row in range(len(rows)):
        for pattern in range(len(patterns)):
            column = 0
            while column < rows.shape[1] and rows[row, column] == patterns[pattern, column]:
                column += 1
            if column == rows.shape[1]:
                scores[row] = theirs[pattern]
                break
    return scores
