"""Peers of the PU learners and the isolation forest: scikit-learn, pulearn and elapid.

Their trees have no hierarchical shrinkage, so a least leaf size stands in for it. Where they can,
they see as few rows and columns per tree as ours do.
"""

import warnings
from functools import partial

import numpy as np
from elapid import MaxentModel
from pulearn import BaggingPuClassifier
from sklearn import ensemble
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.semi_supervised import LabelSpreading
from sklearn.tree import DecisionTreeClassifier

from benchmarks.peers import Peer
from occ_core.arrays import Floats, Ints
from occ_core.models.catalogue import make
from occ_core.models.catalogue.entry import Params
from occ_core.models.learners.maxent_features import MOST_PAIRED
from occ_core.models.learners.shared_mixture import MOST_AXES
from occ_core.numerics.shared_gaussians import PRIOR_ROWS, RIDGE, STEPS

_FEATURES = {"l": "linear", "q": "quadratic", "h": "hinge", "p": "product"}
_ELAPID_ROWS = 5_000  # it holds every feature of every row that it scores


def logistic(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    model = LogisticRegression(**params, class_weight="balanced", max_iter=1000)
    return np.asarray(model.fit(X, y > 0).decision_function(X_new))


def maxent(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    ours = make("maxent", **params)
    # elapid would multiply all pairs of columns, so on wide tables it is spared the products.
    classes = ours.features if X.shape[1] <= MOST_PAIRED else ours.features.replace("p", "")
    model = MaxentModel(
        feature_types=[_FEATURES[initial] for initial in classes],
        beta_multiplier=ours.beta_multiplier,
        class_weights=ours.background * (y > 0).sum() / (y <= 0).sum(),
        transform="raw",
        convergence_tolerance=1e-3,
        random_state=0,
    )
    model.fit(X, (y > 0).astype(int))
    blocks = np.array_split(X_new, -(-len(X_new) // _ELAPID_ROWS))
    return np.concatenate([model.predict(block) for block in blocks])


def forest(name: str, kind: type, params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    ours = make(name, **params)
    model = kind(
        ours.n_estimators,
        max_features=ours._tries(X.shape[1]),
        min_samples_leaf=max(1, round(ours.shrinkage / 2)),
        class_weight="balanced",
        bootstrap=True,
        max_samples=sum(ours._sample_sizes(y > 0)),
        random_state=0,
    )
    return np.asarray(model.fit(X, y > 0).predict_proba(X_new)[:, 1])


def pu_bagging(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    ours = make("pu_bagging", **params)
    tree = DecisionTreeClassifier(
        max_features=ours._tries(X.shape[1]), min_samples_leaf=max(1, round(ours.shrinkage / 2))
    )
    model = BaggingPuClassifier(
        tree,
        ours.n_estimators,
        max_samples=ours._sample_sizes(y > 0)[1],
        oob_score=False,
        n_jobs=None,
        random_state=0,
    )
    return np.asarray(model.fit(X, (y > 0).astype(int)).predict_proba(X_new)[:, 1])


def boosted_trees(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    ours = make("boosted_trees", **params)
    model = ensemble.HistGradientBoostingClassifier(
        learning_rate=ours.learning_rate,
        max_iter=ours.n_estimators,
        max_depth=ours.max_depth,
        l2_regularization=ours.l2 * len(y) / sum(ours._sample_sizes(y > 0)),
        max_features=ours._tries(X.shape[1]) / X.shape[1],
        early_stopping=False,
        random_state=0,  # with class weights, its binning would be many times slower
    )
    return np.asarray(model.fit(X, y > 0).decision_function(X_new))


def label_spreading(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    ours = make("label_spreading", **params)
    model = LabelSpreading("knn", n_neighbors=ours.k, alpha=ours.alpha, max_iter=1000)
    return np.asarray(model.fit(X, y > 0).predict_proba(X_new)[:, 1])


def shared_mixture(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    """Its groups are fitted without the labels, which then weigh them."""
    ours, chance = make("shared_mixture", **params), np.zeros(len(X_new))
    if X.shape[1] > MOST_AXES:
        axes = PCA(MOST_AXES, random_state=0).fit(X)
        X, X_new = axes.transform(X), axes.transform(X_new)
    for seed in range(ours.restarts):
        model = GaussianMixture(
            ours.n_components,
            reg_covar=RIDGE * X.var(axis=0).mean(),
            max_iter=STEPS,
            init_params="k-means++",
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore"):
            shares = model.fit(X).predict_proba(X)
        counts = [(shares[side].sum(axis=0) + PRIOR_ROWS) / side.sum() for side in (y > 0, y <= 0)]
        positives, others = np.array(counts) / model.weights_ @ model.predict_proba(X_new).T
        chance += positives / (positives + others)
    return chance


def isolation_forest(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    ours, targets = make("iforest", **params), X[y > 0]
    model = ensemble.IsolationForest(
        n_estimators=ours.n_estimators,
        max_samples=min(ours.max_samples, len(targets)),
        random_state=0,
    )
    return np.asarray(model.fit(targets).score_samples(X_new))


PEERS = {
    "logistic": Peer("scikit-learn LogisticRegression", logistic, 0.99),
    "maxent": Peer("elapid MaxentModel", maxent, 0.7),
    "random_forest": Peer(
        "scikit-learn RandomForestClassifier",
        partial(forest, "random_forest", ensemble.RandomForestClassifier),
        0.7,
    ),
    "extra_trees": Peer(
        "scikit-learn ExtraTreesClassifier",
        partial(forest, "extra_trees", ensemble.ExtraTreesClassifier),
        0.7,
    ),
    "pu_bagging": Peer("pulearn BaggingPuClassifier", pu_bagging, 0.7),
    "boosted_trees": Peer("scikit-learn HistGradientBoostingClassifier", boosted_trees, 0.7),
    "label_spreading": Peer("scikit-learn LabelSpreading", label_spreading, 0.7),
    "shared_mixture": Peer("scikit-learn GaussianMixture", shared_mixture, 0.7),
    "iforest": Peer("scikit-learn IsolationForest", isolation_forest, 0.7),
}
