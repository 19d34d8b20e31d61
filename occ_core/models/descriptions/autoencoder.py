"""Description by how well a bottleneck network rebuilds a row."""

import numpy as np
from scipy.optimize import minimize

from occ_core.arrays import Floats
from occ_core.errors import OccError
from occ_core.models.catalogue.entry import Params
from occ_core.models.description import Description
from occ_core.numerics.spectrum import (
    MIN_ROWS_FOR_SCALES,
    column_scales,
    principal_axes,
    varying_columns,
)
from occ_core.numerics.threads import map_blocks, rows_per_block


class AutoencoderDD(Description):
    """One hidden layer of tanh units and a linear output, on standardised columns.

    Scores by minus the squared error. The decay keeps the units from staying linear, so that
    they saturate and far rows are rebuilt badly in every direction.
    """

    min_targets = MIN_ROWS_FOR_SCALES

    def __init__(
        self,
        fracrej: float = 0.1,
        n_hidden: int | None = None,
        decay: float = 1e-3,
        max_iter: int = 100,
        random_state: int | None = 0,
        threshold_rule: str = "held_out",
    ) -> None:
        self.fracrej = fracrej
        self.n_hidden = n_hidden
        self.decay = decay
        self.max_iter = max_iter
        self.random_state = random_state
        self.threshold_rule = threshold_rule

    def _fit(self, targets: Floats, outliers: Floats) -> None:
        hidden = self.n_hidden or min(5, int(varying_columns(targets).sum()) - 1)
        if hidden < 1:
            raise OccError(
                "An autoencoder needs at least two columns that vary among the positives to form "
                f"a bottleneck (n_features={targets.shape[1]})."
            )
        self.center_, self.scale_ = targets.mean(axis=0), column_scales(targets)
        Z = (targets - self.center_) / self.scale_
        start = _start(Z, hidden, np.random.default_rng(self.random_state))
        network = _Network(Z, self.decay)
        options = {"maxiter": self.max_iter, "ftol": 1e-4}
        found = minimize(network.loss, start.ravel(), jac=True, method="L-BFGS-B", options=options)
        layer, self.n_iter_ = found.x.reshape(start.shape), int(found.nit)
        self.encoder_, self.hidden_bias_ = layer[:, :-1].T.copy(), layer[:, -1].copy()
        units = np.tanh(layer @ network.inputs)
        self.decoder_ = network.decoder(units - units.mean(axis=1, keepdims=True))[0]
        self.output_bias_ = -units.mean(axis=1) @ self.decoder_

    def _score(self, X: Floats) -> Floats:
        def measure(block: Floats) -> Floats:
            Z = block - self.center_
            Z /= self.scale_
            Z -= np.tanh(Z @ self.encoder_ + self.hidden_bias_) @ self.decoder_
            Z -= self.output_bias_
            return -np.einsum("ij,ij->i", Z, Z)

        return map_blocks(measure, X, rows_per_block(X.shape[1]))

    def _refit_params(self) -> Params:
        return {"n_hidden": len(self.hidden_bias_)}


class _Network:
    """The loss as a function of the hidden layer alone: the best output layer is a ridge fit."""

    def __init__(self, Z: Floats, decay: float) -> None:
        self.inputs = np.vstack([Z.T, np.ones(len(Z))])
        self.Z, self.decay, self.total = Z, decay, float(np.vdot(Z, Z)) / len(Z)

    def decoder(self, centred_units: Floats) -> tuple[Floats, float]:
        """The output weights, and by how much they lower the loss."""
        hidden, n = centred_units.shape
        cross = centred_units @ self.Z / n
        gram = centred_units @ centred_units.T / n + self.decay * np.eye(hidden)
        weights = np.linalg.inv(gram) @ cross
        return weights, float(np.vdot(weights, cross))

    def loss(self, flat: Floats) -> tuple[float, Floats]:
        """Mean squared error plus decay, and its gradient. One row of `flat` per hidden unit."""
        layer = flat.reshape(-1, len(self.inputs))
        units = np.tanh(layer @ self.inputs)
        centred = units - units.mean(axis=1, keepdims=True)
        weights, explained = self.decoder(centred)
        back = (weights @ weights.T @ centred - weights @ self.inputs[:-1]) * (1 - units**2)
        gradient = 2 * (back @ self.inputs.T / len(self.Z) + self.decay * layer)
        return self.total - explained + self.decay * float(flat @ flat), gradient.ravel()


def _start(Z: Floats, hidden: int, rng: np.random.Generator) -> Floats:
    """Units along roughly the leading principal axes, each in the near-linear range of tanh."""
    d = Z.shape[1]
    basis = rng.normal(size=(d, min(hidden + 5, d)))
    for _ in range(3):
        basis = np.linalg.qr(Z.T @ (Z @ basis))[0]
    axes = (basis @ principal_axes(Z @ basis)[1])[:, :hidden]
    layer = rng.normal(scale=0.01 / np.sqrt(d), size=(hidden, d + 1))
    layer[: axes.shape[1], :-1] += (0.25 * axes / np.maximum((Z @ axes).std(axis=0), 0.1)).T
    return layer
