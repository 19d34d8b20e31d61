"""Write maxent.csv. It needs elapid, which the tests do not."""

from pathlib import Path

import numpy as np
import pandas as pd
from elapid import MaxentFeatureTransformer, MaxentModel
from elapid.features import compute_regularization
from scipy.optimize import minimize
from scipy.special import expit

NAMES = {"l": "linear", "q": "quadratic", "h": "hinge", "p": "product"}
CASES = [("l", 1.0), ("lq", 1.0), ("h", 1.0), ("lqp", 2.0), ("lqhp", 1.0), ("lqhp", 3.0)]

rng = np.random.default_rng(0)
sites = rng.normal(size=(20_000, 3))
x1, x2, x3 = sites.T
suitability = np.exp(1.2 * x1 - 0.7 * (x2 - 0.5) ** 2 + 0.4 * x1 * x3 - 1.5 * np.maximum(x1 - 1, 0))
presences = rng.choice(sites, 80, p=suitability / suitability.sum())
X = np.r_[presences, sites[:320]].round(3)
y = np.repeat([1, 0], [80, 320])
table = pd.DataFrame(X, columns=["x1", "x2", "x3"]).assign(y=y)


def penalised_fit(classes, beta):
    """elapid's features and penalties, with the problem that it hands to glmnet solved by SciPy."""
    transformer = MaxentFeatureTransformer([NAMES[initial] for initial in classes])
    Z = transformer.fit_transform(X)
    penalty = compute_regularization(y, Z, transformer.feature_names_, beta_multiplier=beta)
    Z, penalty = np.c_[Z, np.ones(len(Z))], np.r_[penalty, 0]
    Z, penalty = np.c_[Z, -Z], np.r_[penalty, penalty]
    weight = np.where(y, 1, 100) / y.sum()

    def loss(parts):
        margin = Z @ parts
        value = weight @ (np.logaddexp(0, margin) - y * margin) + penalty @ parts
        return value, Z.T @ (weight * (expit(margin) - y)) + penalty

    options = {"ftol": 0, "gtol": 1e-10, "maxiter": 10**5, "maxfun": 10**5, "maxcor": 50}
    bounds = [(0, None)] * len(penalty)
    return Z @ minimize(loss, 0 * penalty, jac=True, bounds=bounds, options=options).x


for classes, beta in CASES:
    table[f"{classes} {beta}"] = penalised_fit(classes, beta)
table["default"] = MaxentModel(transform="raw", random_state=0).fit(X, y).predict(X)
table.to_csv(Path(__file__).with_name("maxent.csv"), index=False, float_format="%.6g")
