"""Tables with two kinds of positive, and reviews of them that are answered from the truth."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

import occ_core as occ

GRID = {"extra_trees": {"n_estimators": [50]}, "knndd": {"k": [5]}, "gauss_dd": {"fracrej": [0.1]}}


class Case(NamedTuple):
    result: occ.SearchResult
    X: pd.DataFrame
    y: np.ndarray
    truth: np.ndarray


def table(second_kind=0.03, rows=1500, share=0.2, seed=0):
    """Labeling favours the second kind by `second_kind`. It lies deeper, and in the south."""
    rng = np.random.default_rng(100 + seed)  # not the seed by which a search draws its sample
    kind = rng.choice(3, rows, p=[1 - share, share / 2, share / 2])
    centers = np.array([[0, 0, 0, 0], [3, 0, 1.5, 0], [0, 3, 1.5, 0]])
    X = pd.DataFrame(rng.normal(size=(rows, 4)) + centers[kind])
    X.columns, X.index = ["size", "depth", "heat", "noise"], 10 + 2 * np.arange(rows)
    X["side"] = np.where(rng.random(rows) < np.array([0.5, 0.1, 0.9])[kind], "south", "north")
    y, favour = np.zeros(rows, int), np.array([0, 1, second_kind])[kind]
    y[rng.choice(rows, 60, replace=False, p=favour / favour.sum())] = 1
    return X, y, kind > 0


@cache
def case(second_kind=0.03, rows=1500, share=0.2, seed=0):
    X, y, truth = table(second_kind, rows, share, seed)
    return Case(occ.search(X, y, grid=GRID, folds=4, ensembles=True), X, y, truth)


def answer(review, rows, truth, **how):
    review.answer(rows, np.where(truth[rows], 1, -1), **how)


def checked(result, truth, rounds=4, seed=0):
    review = result.review(seed)
    for _ in range(rounds):
        answer(review, review.draw(25), truth)
    return review


def true_figures(result, choice, truth):
    unlabeled = result.dataset.y == 0
    flagged = result.scored(choice)["score"].to_numpy()[unlabeled] >= choice.threshold
    truth = truth[unlabeled]
    return {
        "precision": truth[flagged].mean(),
        "recall": flagged[truth].mean(),
        "share": truth.mean(),
    }


def holds(measured, true):
    return [
        getattr(measured, name).low - 1e-9 <= value <= getattr(measured, name).high + 1e-9
        for name, value in true.items()
    ]


def list_f1(result, truth):
    unlabeled = result.dataset.y == 0
    accepted = result.scored(result.recommend())["accepted"].to_numpy()[unlabeled]
    return 2 * accepted[truth[unlabeled]].sum() / (accepted.sum() + truth[unlabeled].sum())
