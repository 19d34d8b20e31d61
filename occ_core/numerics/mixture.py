"""Gaussian mixtures and their fitting by expectation-maximisation, all in logs."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg.lapack import dtrtri

from occ_core.arrays import Floats
from occ_core.numerics import clustering
from occ_core.numerics.threads import map_blocks, rows_per_block

# The first two equal the defaults of scikit-learn's GaussianMixture.
MAX_STEPS = 100
TOLERANCE = 1e-3  # on the mean log-likelihood
CANDIDATES = 50  # random rows around which `extend_mixture` tries a new component


@dataclass(frozen=True)
class GaussianMixture:
    weights: Floats
    means: Floats
    # Per component, the lower-triangular W with WᵀW the inverse covariance; or, if that is
    # diagonal, its diagonal alone.
    whiteners: Floats

    @classmethod
    def from_shares(cls, Z: Floats, shares: Floats, covariance: str, ridge: float) -> Self:
        """The M-step. `shares` has one row per component: how much of each row of Z it owns."""
        totals = shares.sum(axis=1) + 1e-10
        shares = shares / totals[:, None]
        means = shares @ Z
        if covariance == "full":
            whiteners = np.empty((len(means), Z.shape[1], Z.shape[1]))
            for k, roots in enumerate(np.sqrt(shares)):
                weighted = (Z.T - means[k, :, None]) * roots
                whiteners[k] = whitener(weighted @ weighted.T, ridge)
        else:
            variances = np.maximum(shares @ np.square(Z) - np.square(means), 0.0)
            if covariance == "sphr":
                variances[:] = variances.mean(axis=1, keepdims=True)
            whiteners = (variances + ridge) ** -0.5
        return cls(totals / totals.sum(), means, whiteners)

    def joined(self, other: Self, share: float) -> Self:
        """Both mixtures' components, with `share` of the weight on those of `other`."""
        return type(self)(
            np.append((1 - share) * self.weights, share * other.weights),
            np.concatenate([self.means, other.means]),
            np.concatenate([self.whiteners, other.whiteners]),
        )

    @property
    def log_peaks(self) -> Floats:
        """Each component's log density at its own mean, times its weight."""
        diagonals = self.whiteners if self.whiteners.ndim == 2 else self.whiteners.diagonal(0, 1, 2)
        return np.log(self.weights) + np.log(diagonals / np.sqrt(2 * np.pi)).sum(axis=1)

    def log_parts(self, Z: Floats) -> Floats:
        """One row per component: its weighted log density at each row of Z."""
        if self.whiteners.ndim == 2:
            precisions = np.square(self.whiteners)
            squares = precisions @ np.square(Z).T - 2 * (precisions * self.means) @ Z.T
            squares += (precisions * np.square(self.means)).sum(axis=1, keepdims=True)
        else:
            white = self.whiteners @ Z.T
            white -= self.whiteners @ self.means[:, :, None]
            squares = np.einsum("kdn,kdn->kn", white, white)
        return self.log_peaks[:, None] - squares / 2

    def log_density(self, Z: Floats) -> Floats:
        size = rows_per_block(self.means.size)
        return map_blocks(lambda block: normalise(self.log_parts(block))[0], Z, size)


def whitener(covariance: Floats, ridge: float) -> Floats:
    """The inverse Cholesky factor of the covariance plus a ridge."""
    return dtrtri(np.linalg.cholesky(covariance + ridge * np.eye(len(covariance))), lower=True)[0]


def normalise(log_parts: Floats) -> tuple[Floats, Floats]:
    """The log of each column's sum, and each entry's share of that sum."""
    top = log_parts.max(axis=0)
    # Clipping spares the processor from denormal numbers, which are slow.
    shares = np.exp(np.maximum(log_parts - top, -60.0))
    sums = shares.sum(axis=0)
    shares /= sums
    return top + np.log(sums), shares


def fit_mixture(
    Z: Floats, count: int, covariance: str, ridge: float, restarts: int, rng: np.random.Generator
) -> GaussianMixture:
    """Run EM roughly from several k-means starts, and the likeliest third of them to the end."""
    columns = np.asfortranarray(Z)  # EM works on whole columns

    def run(mixture: GaussianMixture, tolerance: float) -> tuple[float, GaussianMixture]:
        best = (-np.inf, mixture)
        for _ in range(MAX_STEPS):
            log_density, shares = normalise(mixture.log_parts(columns))
            gain = log_density.mean() - best[0]
            if gain > 0:  # with a ridge, a step can lower the likelihood
                best = (float(log_density.mean()), mixture)
            if gain < tolerance:
                break
            mixture = GaussianMixture.from_shares(columns, shares, covariance, ridge)
        return best

    def start(draws: Floats) -> GaussianMixture:
        centres = clustering.kmeans(Z, Z[clustering.spread_seeds(Z, draws, False)])[1]
        shares = clustering.assign(Z, centres) == np.arange(len(centres))[:, None]
        return GaussianMixture.from_shares(columns, shares.astype(float), covariance, ridge)

    if count == 1:
        return GaussianMixture.from_shares(columns, np.ones((1, len(Z))), covariance, ridge)
    starts = [start(draws) for draws in rng.random((restarts, min(count, len(Z))))]
    rough = sorted((run(each, 10 * TOLERANCE) for each in starts), key=lambda found: -found[0])
    finished = [run(mixture, TOLERANCE) for _, mixture in rough[: max(restarts // 3, 1)]]
    return max(finished, key=lambda found: found[0])[1]


def extend_mixture(
    mixture: GaussianMixture, Z: Floats, covariance: str, ridge: float, rng: np.random.Generator
) -> GaussianMixture:
    """Add the component that most raises the likelihood of Z, leaving the others' shapes alone."""
    old, most = mixture.log_density(Z), 1 / (len(mixture.weights) + 1)

    def improve(shares: Floats, steps: int) -> tuple[float, Floats, GaussianMixture]:
        for _ in range(steps):
            new = GaussianMixture.from_shares(Z, shares[None], covariance, ridge)
            weight = float(np.clip(shares.mean(), 1e-10, most))
            part = np.log(weight) + new.log_parts(Z)[0]
            both = np.logaddexp(np.log1p(-weight) + old, part)
            shares = np.exp(part - both)
        return float(both.mean()), shares, mixture.joined(new, weight)

    # A candidate starts on the rows around one row: a random one, or one that fits worst.
    seeds = np.union1d(rng.permutation(len(Z))[:CANDIDATES], np.argsort(old)[: CANDIDATES // 5])
    gaps = clustering.squared_distance_to_nearest(list(Z[seeds, None]), Z)
    starts = gaps <= np.quantile(gaps, most / 2, axis=1, keepdims=True)
    best = max((improve(start.astype(float), 3) for start in starts), key=lambda run: run[0])
    return improve(best[1], 25)[2]
