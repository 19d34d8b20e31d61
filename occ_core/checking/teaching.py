"""Fitting a `Correction` to the answers.

The constants were tried on the tasks that set the prior (see prior.py); others did no better.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.linalg import solve
from scipy.optimize import isotonic_regression
from scipy.special import expit, logit

from occ_core.applying.correction import Correction
from occ_core.arrays import Bools, Floats, Ints
from occ_core.checking.posterior import Posterior
from occ_core.data.scaling import Scaler
from occ_core.numerics.distances import squared_distances
from occ_core.numerics.kernels import Radial
from occ_core.numerics.trees.grow import Growth
from occ_core.numerics.trees.weighted import grow_weighted
from occ_core.selection.calibration import Calibration

# Against 1 for an answer. The old score already knows the labels, and they may be biased, so
# however many there are of one class, they weigh no more than `ALL_LABELS` answers.
LABEL_WEIGHT, ALL_LABELS = 0.3, 30.0
MOST_LABELS, MOST_UNCHECKED, MOST_CENTERS = 300, 3_000, 1_200  # these bound the time
TREES, MAX_DEPTH, ROOTS_OF_COLUMNS = 100, 64, 2
GUESSES_PER_TREE = 40  # unchecked rows, so that there are negatives even if every answer is yes
TREES_PART = 0.35
OLD_SCORE_TRUST = 0.8  # its log-odds are scaled by this,
SUREST = 0.99  # and are never surer than this, so that answers can overrule them
SHIFT_VARIANCE, FADING = 16.0, 1.5  # a shift fades by exp(-FADING) over a typical distance
LEVEL_VARIANCE = 1.0  # of a shift that all rows share
RELEVANCE = 0.7  # in distances, a column counts by this power of how much the trees use it
NEWTON_STEPS = 8
SCALING = "rank"


@dataclass(frozen=True, eq=False)
class Examples:
    """Encoded rows to learn from."""

    X: Floats
    scores: Floats  # by the old model, which did not train on them
    verdicts: Ints  # 1 positive, -1 negative, 0 not known
    is_answer: Bools  # as opposed to a label

    def where(self, kept: np.ndarray) -> Self:
        return type(self)(*(values[kept] for values in vars(self).values()))

    def joined(self, more: "Examples") -> Self:
        pairs = zip(vars(self).values(), vars(more).values(), strict=True)
        return type(self)(*map(np.concatenate, pairs))


def teach(examples: Examples, posterior: Posterior, indicator: Bools, seed: int) -> Correction:
    """`posterior` is along the old score, and must know no answer that `examples` lack."""
    rng = np.random.default_rng(seed)
    examples, weights = _weighted_sample(examples, rng)
    X, known = examples.X, examples.verdicts != 0
    strata = posterior.strata
    rising = isotonic_regression(posterior.curve, weights=strata.sizes).x
    guessed = Calibration(strata.centers, rising)(examples.scores)
    chances = np.where(known, examples.verdicts > 0, guessed)

    tries = min(round(ROOTS_OF_COLUMNS * X.shape[1] ** 0.5), X.shape[1])
    growth = Growth(tries, random_cuts=True, max_depth=MAX_DEPTH, leaf_rows=1, l2=0.0)
    trees, sums = grow_weighted(X, chances, weights, known, GUESSES_PER_TREE, growth, TREES, rng)
    use = np.bincount(trees.feature, sums[:, 1] * np.isfinite(trees.threshold), X.shape[1])

    scaler = Scaler.fit(SCALING, X, examples.verdicts, indicator)
    scaler = replace(
        scaler, spread=scaler.spread / ((use + 1e-6) / (use.max() + 1e-6)) ** RELEVANCE
    )
    rows = rng.permutation(np.flatnonzero(known))[:MOST_CENTERS]
    centers = scaler.transform(X[rows])
    start = OLD_SCORE_TRUST * logit(1 - SUREST + (2 * SUREST - 1) * rising)
    offsets = Calibration(strata.centers, start)(examples.scores[rows])
    rate, shifts, level = fit_shifts(centers, chances[rows], weights[rows], offsets)
    return Correction(
        log_odds=Calibration(strata.centers, start + level),
        scaler=scaler,
        centers=centers,
        shifts=shifts,
        rate=rate,
        shifted_part=1 - TREES_PART,
        trees=trees,
        leaves=TREES_PART / TREES * sums[:, 0] / sums[:, 1],
    )


def _weighted_sample(examples: Examples, rng: np.random.Generator) -> tuple[Examples, Floats]:
    """All the answers, and some of the positives, of the known negatives and of the rest."""
    rows, weights = [np.flatnonzero(examples.is_answer)], [1.0]
    for verdict, limit in (1, MOST_LABELS), (-1, MOST_LABELS), (0, MOST_UNCHECKED):
        group = np.flatnonzero((examples.verdicts == verdict) & ~examples.is_answer)
        rows.append(rng.permutation(group)[:limit])
        most = ALL_LABELS / max(len(rows[-1]), 1) if verdict else np.inf
        weights.append(min(LABEL_WEIGHT, most))
    return examples.where(np.concatenate(rows)), np.repeat(weights, list(map(len, rows)))


def fit_shifts(
    centers: Floats, positive: Floats, weights: Floats, offsets: Floats
) -> tuple[float, Floats, float]:
    """A Gaussian process classifier around the log-odds `offsets`, by Newton's method.

    Returns its kernel's rate, the shift at each center, and the shift that all rows share.
    """
    distances = squared_distances(centers, centers)
    apart = distances[distances > 1e-9]
    rate = FADING / float(np.sqrt(np.median(apart))) if len(apart) else 1.0
    kernel = SHIFT_VARIANCE * Radial(rate, squared=False).of_distances(distances) + LEVEL_VARIANCE
    shift = np.zeros(len(centers))
    for _ in range(NEWTON_STEPS):
        chance = expit(offsets + shift)
        curvature = weights * chance * (1 - chance) + 1e-6
        wanted = shift + weights * (positive - chance) / curvature
        pulls = solve(kernel + np.diag(1 / curvature), wanted, assume_a="pos")
        shift += np.clip(kernel @ pulls - shift, -3, 3)  # a longer step can overshoot
    return rate, SHIFT_VARIANCE * pulls, LEVEL_VARIANCE * float(pulls.sum())
