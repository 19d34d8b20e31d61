"""The single-class minimax probability machine (Lanckriet, El Ghaoui and Jordan, 2003)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_solve
from scipy.sparse.linalg import LinearOperator, cg

from occ_core.arrays import Floats, Ints
from occ_core.errors import OccError
from occ_core.models.catalogue.entry import Params
from occ_core.models.description import Description
from occ_core.models.far_rows import threshold_above
from occ_core.models.kernel_machine import KernelMachine
from occ_core.models.thresholds import training_threshold
from occ_core.numerics.gram import Gram, StoredGram
from occ_core.numerics.jit import vectorised
from occ_core.numerics.kernels import Kernel, Radial

MOST_CENTRES = 2000  # time grows with their cube and memory with their square
ITERATIVE_FROM = 400  # rows; with fewer, factorising is quicker


class Moments(NamedTuple):
    """The mean and covariance of the targets' kernel values against the centres."""

    centres: Ints
    mean: Floats
    covariance: Floats


class MpmDD(KernelMachine, Description):
    """The sum of RBF kernels whose mean over the targets is highest for its spread."""

    _tolerance = 1e-9  # of conjugate gradients

    def __init__(
        self,
        fracrej: float = 0.1,
        sigma: float | None = None,
        ridge: float = 0.01,
        nu: float = 0.0,
        rho: float = 0.0,
        threshold_rule: str = "held_out",
    ) -> None:
        self.fracrej = fracrej
        self.sigma = sigma
        self.ridge = ridge
        self.nu = nu
        self.rho = rho
        self.threshold_rule = threshold_rule

    def _fit(self, targets: Floats, outliers: Floats) -> None:
        self._fit_rows(targets, np.ones(len(targets)))

    @classmethod
    def _training_rows(cls, X: Floats, y: Ints) -> tuple[Floats, Floats]:
        targets, _ = cls.split(X, y)
        return targets, np.ones(len(targets))

    def _choose_kernel(self, rows: Floats, spread: Callable[[], float]) -> None:
        self.sigma_ = float(self.sigma or spread() ** 0.5)

    def _kernel(self) -> Kernel:
        return Radial(1 / self.sigma_ / self.sigma_)

    def _solve(self, gram: Gram, signs: Floats, earlier: list[Moments]) -> Floats:
        iterated = self._iterate(gram, len(signs))
        centres, mean, direction = iterated or self._factorise(gram, len(signs), earlier)
        margin = np.sqrt(mean @ direction)
        # The divisor is only a scale. Were it to reach 0 or less, far rows would score highest.
        slack = margin - np.sqrt(self.fracrej / (1 - self.fracrej)) - self.nu
        weights = np.zeros(len(signs))
        weights[centres] = direction / (margin * max(slack, margin / 2))
        self.intercept_ = 0.0
        return weights

    def _iterate(self, gram: Gram, n: int) -> tuple[Ints, Floats, Floats] | None:
        """`_factorise` by conjugate gradients, if they get there in about the same time or less."""
        if n < ITERATIVE_FROM or not isinstance(gram, StoredGram) or n > MOST_CENTRES:
            return None
        mean = gram.values.mean(axis=0)

        def times(direction: Floats) -> Floats:
            sums, covariances = _sums_and_covariances(gram.values, direction, mean @ direction)
            return covariances + self.rho * sums + self.ridge * direction

        system = LinearOperator((n, n), times, dtype=float)
        inverse = _rough_inverse(gram.values, mean, self.ridge)
        direction, unfinished = cg(
            system, mean, rtol=self._tolerance, maxiter=50 + n // 20, M=inverse
        )
        return None if unfinished else (np.arange(n), mean, direction)

    def _factorise(self, gram: Gram, n: int, earlier: list[Moments]) -> tuple[Ints, Floats, Floats]:
        """The centres, their mean kernel values, and the weights up to a factor."""
        if not earlier:
            earlier.append(_moments(gram, n))
        centres, mean, covariance = earlier[0]
        system = covariance.copy()
        system.flat[:: len(centres) + 1] += self.ridge
        if self.rho:
            system += self.rho * gram.block(centres, centres)
        try:
            factor = np.linalg.cholesky(system)
        except np.linalg.LinAlgError:
            raise OccError("The kernel matrix is too near singular. Use a larger ridge.") from None
        return centres, mean, cho_solve((factor.T, False), mean, check_finite=False)

    def _offset(self, X: Floats, y: Ints) -> float:
        targets, outliers = self.split(X, y)
        training = self._training_offset(targets)
        if self.threshold_rule == "training":
            return training
        # Without a much repeated row, a refit's scores are on another scale than this model's.
        # So the cut is never stricter than the one from the training scores.
        return min(threshold_above(0.0, self, self._held_out_scores(targets, outliers)), training)

    def _training_offset(self, targets: Floats) -> float:
        cut = training_threshold(self._score(targets), self.fracrej, density=True)
        return max(cut, 1e-9)  # far rows score 0

    def _refit_params(self) -> Params:
        return {"sigma": self.sigma_, "_tolerance": 1e-4}


def _rough_inverse(K: Floats, mean: Floats, ridge: float) -> LinearOperator:
    """A preconditioner: the system of every eighth target, inverted by Woodbury's formula."""
    sample = K[::8] - mean
    inner = np.linalg.inv(sample @ sample.T + max(ridge, 1e-9) * len(sample) * np.eye(len(sample)))
    return LinearOperator(K.shape, lambda v: v - inner @ (sample @ v) @ sample, dtype=float)


@vectorised
def _sums_and_covariances(K: Floats, weights: Floats, mean_sum: float) -> tuple[Floats, Floats]:
    """Kw, and its covariance with each column of K. Reading K is the cost, so it is read once."""
    n = len(K)
    sums, covariances = np.empty(n), np.zeros(n)
    for i in range(n):
        total = 0.0
        for j in range(n):
            total += K[i, j] * weights[j]
        sums[i], deviation = total, (total - mean_sum) / n
        for j in range(n):
            covariances[j] += deviation * K[i, j]
    return sums, covariances


def _moments(gram: Gram, n: int) -> Moments:
    centres = np.linspace(0, n - 1, min(n, MOST_CENTRES)).round().astype(np.int64)
    mean = gram.times(np.full(n, 1 / n))[centres]
    covariance = np.zeros((len(centres), len(centres)))
    for rows in np.array_split(np.arange(n), -(-n // MOST_CENTRES)):
        centred = gram.block(rows, centres) - mean
        covariance += centred.T @ centred
    return Moments(centres, mean, covariance / n)
