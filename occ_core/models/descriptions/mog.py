"""Description by a mixture of Gaussians, set against one for the outlier examples if any."""

from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from occ_core.arrays import Floats
from occ_core.errors import OccError
from occ_core.models.catalogue.entry import Params
from occ_core.models.description import Description
from occ_core.models.thresholds import log_density_threshold
from occ_core.numerics.mixture import GaussianMixture, extend_mixture, fit_mixture, whitener
from occ_core.numerics.spectrum import MIN_ROWS_FOR_SCALES, column_scales
from occ_core.numerics.threads import map_blocks, rows_per_block

MAX_FULL_COLUMNS = 1000  # a full covariance then takes 8 MB per component


class MogDD(Description):
    """Scores by the targets' log density, less the outliers' if they have a mixture.

    `target_` and `outlier_` each hold weights, means and whiteners for `(x - center_) / scale_`.
    The first outlier component is the fixed background; `outlier_` is empty without a mixture.
    """

    min_targets = MIN_ROWS_FOR_SCALES

    def __init__(
        self,
        fracrej: float = 0.1,
        n_target: int | None = None,
        n_outlier: int | str | None = "auto",
        covariance: str = "full",
        reg: float | None = None,
        restarts: int = 3,
        random_state: int | None = 0,
        threshold_rule: str = "held_out",
    ) -> None:
        self.fracrej = fracrej
        self.n_target = n_target
        self.n_outlier = n_outlier
        self.covariance = covariance
        self.reg = reg
        self.restarts = restarts
        self.random_state = random_state
        self.threshold_rule = threshold_rule

    def extend(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        which: Literal["target", "outlier"] = "target",
    ) -> Self:
        """Add one component and set the threshold anew, given the rows that `fit` was given."""
        check_is_fitted(self)
        if which not in ("target", "outlier"):
            raise OccError(f"which must be 'target' or 'outlier', not {which!r}.")
        rows, labels = self._labelled_rows(X, y, reset=False)
        self._extend(which, *self.split(rows, labels))
        self.offset_ = self._offset(rows, labels)
        return self

    @property
    def centers_(self) -> Floats:
        """The means of the target components."""
        return self.target_[1] * self.scale_ + self.center_

    @property
    def _ridge(self) -> float:
        return 0.01 if self.reg is None else max(self.reg, 1e-9)

    def _standardise(self, X: Floats) -> Floats:
        return (X - self.center_) / self.scale_

    def _fit(self, targets: Floats, outliers: Floats) -> None:
        n, d = targets.shape
        if self.covariance == "full" and d > MAX_FULL_COLUMNS:
            raise OccError(
                f"Full covariances are limited to {MAX_FULL_COLUMNS:,} columns, and there are "
                f"{d:,}. Use covariance='diag' or 'sphr'."
            )
        self.center_ = targets.mean(axis=0)
        self.scale_ = column_scales(targets)
        if self.reg is not None:
            self.scale_[:] = np.sqrt(targets.var(axis=0, ddof=1).mean())
        self.extensions_: list[str] = []
        rows_each = 10 * d if self.covariance == "full" else 20
        count = self.n_target or int(np.clip(n // rows_each, 1, 5))
        self.target_ = _arrays(self._mixture(self._standardise(targets), count))

        self.outlier_: list[Floats] = []
        if self.n_outlier is not None and (self.n_outlier != "auto" or len(outliers)):
            count = 1 + (len(outliers) >= 2 * rows_each)
            count = count if isinstance(self.n_outlier, str) else self.n_outlier
            self.outlier_ = _arrays(self._outlier_mixture(targets, outliers, count))

    def _mixture(self, Z: Floats, count: int) -> GaussianMixture:
        rng = np.random.default_rng(self.random_state)
        return fit_mixture(Z, count, self.covariance, self._ridge, self.restarts, rng)

    def _outlier_mixture(self, targets: Floats, outliers: Floats, count: int) -> GaussianMixture:
        Z = self._standardise(np.vstack([targets, outliers]))
        # The background needs the ridge only where the rows alone leave a direction flat.
        if self.covariance == "full":
            spread = 10 * np.atleast_2d(np.cov(Z.T))
            shape = whitener(spread, 10 * self._ridge * (np.linalg.eigvalsh(spread)[0] < 1e-6))
        else:
            shape = (10 * np.maximum(Z.var(axis=0, ddof=1), self._ridge)) ** -0.5
        examples = Z[len(targets) :]
        mean = (examples if len(examples) else Z).mean(axis=0)
        background = GaussianMixture(np.ones(1), mean[None], shape[None])
        if not (count and len(examples)):
            return background
        fitted = self._mixture(examples, count)
        return background.joined(fitted, len(fitted.weights) / (len(fitted.weights) + 1))

    def _extend(self, which: str, targets: Floats, outliers: Floats) -> None:
        if which == "outlier" and not len(outliers):
            raise OccError("An outlier component needs known negative rows (y = -1).")

        def grown(mixture: GaussianMixture, rows: Floats) -> GaussianMixture:
            rng = np.random.default_rng(self.random_state)
            Z = self._standardise(rows)
            return extend_mixture(mixture, Z, self.covariance, self._ridge, rng)

        if which == "target":
            self.target_ = _arrays(grown(GaussianMixture(*self.target_), targets))
        else:
            before = self.outlier_ or _arrays(self._outlier_mixture(targets, outliers, 0))
            self.outlier_ = _arrays(grown(GaussianMixture(*before), outliers))
        self.extensions_ = [*self.extensions_, which]

    def _score(self, X: Floats) -> Floats:
        def measure(block: Floats) -> Floats:
            Z = self._standardise(block)
            log_density = GaussianMixture(*self.target_).log_density(Z)
            if not self.outlier_:
                return log_density - np.log(self.scale_).sum()
            # Far from all rows both densities tend to 0. A floor under the outliers' density
            # makes sure that such rows score low.
            against = GaussianMixture(*self.outlier_)
            floor = against.log_peaks[0] - Z.shape[1] / 2 - 50
            return log_density - np.logaddexp(against.log_density(Z), floor)

        return map_blocks(measure, X, rows_per_block(self.target_[1].size))

    def _training_offset(self, targets: Floats) -> float:
        return log_density_threshold(self._score(targets), self.fracrej)

    def _refit_params(self) -> Params:
        count = len(self.target_[0]) - self.extensions_.count("target")
        return {"n_target": count, "restarts": 1}

    def _refit(self, targets: Floats, outliers: Floats) -> Self:
        model = super()._refit(targets, outliers)
        for which in self.extensions_:
            model._extend(which, targets, outliers)
        return model


def _arrays(mixture: GaussianMixture) -> list[Floats]:
    return [mixture.weights, mixture.means, mixture.whiteners]
