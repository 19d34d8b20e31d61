"""What 100 checked rows buy, with answers simulated from each table's known truth."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import occ_core as occ
from benchmarks.timing import print_table, timed
from occ_core.arrays import Bools, Floats, Ints
from occ_core.checking.review import Review

KINDS = "fair", "obvious", "one_kind"
FIGURES = "precision", "recall", "share"
ROUNDS, ROUND, TOP_ROUNDS = 4, 25, 10
REPEATS = 3  # of the checks, on each search
PEERS = {
    "release_0_1_f1": "release 0.1, no checks",
    "forest_random_f1": "a forest, 100 random checks",
    "forest_uncertainty_f1": "a forest, 100 checks by uncertainty sampling",
    "supervised_f1": "boosted trees given every true label",
}

Row = dict[str, float | str]


def run(data: Path, quick: bool) -> None:
    tasks = list(_tasks(data))[:: 5 if quick else 1]
    usual, wrong, top, rare = ([] for _ in range(4))
    for number, (kind, X, y, truth) in enumerate(tasks):
        result, seed = occ.search(X, y), REPEATS * number
        repeats = range(1 if quick else REPEATS)
        usual += [{"kind": kind} | _checked(result, truth, seed + more) for more in repeats]
        wrong.append({"kind": kind} | _checked(result, truth, seed, wrong=0.05))
        if number % 2 == 0:
            top.append({"kind": kind} | _top_of_the_list(result, truth))
            rows = _thinned(y, truth, 0.01, seed)
            result = occ.search(X.iloc[rows], y[rows], preset="quick")
            rare.append({"kind": kind} | _checked(result, truth[rows], seed))
    _print("100 checks", usual)
    peers = pd.read_csv(data / "checking" / "baselines.csv")
    print_table(["all 30 tasks", "F1"], peers[list(PEERS)].mean().rename(PEERS).items())
    _print("5% wrong answers", wrong)
    _print("Ten rounds of the top of the list, learning after each", top)
    _print("A share of 1%", rare)
    _print("A million unlabeled rows", list(_million(200_000 if quick else 1_000_000)))


def _tasks(data: Path) -> Iterator[tuple[str, pd.DataFrame, Ints, Bools]]:
    for path in sorted((data / "checking").glob("*.csv.gz")):
        table = pd.read_csv(path)
        X, truth = table.drop(columns=["truth", *KINDS]), table["truth"].to_numpy(bool)
        for kind in KINDS:
            yield kind, X, table[kind].to_numpy(int), truth


def _thinned(y: Ints, truth: Bools, share: float, seed: int) -> Ints:
    """The rows that are left when hidden positives are dropped until they make up `share`."""
    hidden = np.random.default_rng(seed).permutation(np.flatnonzero(truth & (y == 0)))
    return np.delete(np.arange(len(y)), hidden[round((~truth).sum() * share / (1 - share)) :])


def _million(rows: int) -> Iterator[Row]:
    """Two kinds of positive, 3% of the rows each. The search holds only a sample."""
    rng = np.random.default_rng(1)  # not the seed by which the search draws its sample
    kind = rng.choice(3, rows, p=[0.94, 0.03, 0.03])
    X = (
        rng.normal(size=(rows, 6))
        + np.array([[0] * 6, [3, 2, 0, 0, 0, 0], [0, 2, 3, 0, 0, 0]])[kind]
    )
    for labeling, favour in ("fair", [0, 1, 1]), ("one_kind", [0, 1, 0.05]):
        y, weights = np.zeros(rows, int), np.array(favour)[kind]
        y[rng.choice(rows, 100, replace=False, p=weights / weights.sum())] = 1
        result = occ.search(X, y, preset="quick")
        for seed in range(2):
            yield {"kind": labeling} | _checked(result, kind > 0, seed)


def _checked(result: occ.SearchResult, truth: Bools, seed: int, wrong: float = 0.0) -> Row:
    said = np.where(truth ^ (np.random.default_rng(seed).random(len(truth)) < wrong), 1, -1)
    review, first, drawing, measuring = result.review(seed), result.recommend(), [], []
    for _ in range(ROUNDS):
        seconds, rows = timed(lambda: review.draw(ROUND))
        review.answer(rows, said[rows])
        drawing.append(seconds)
        measuring.append(timed(lambda: review.measure(first))[0])
    learning, better = timed(review.learn)
    choice, unlabeled = better.recommend(), result.dataset.y == 0
    before, after = review.result.scored(first)[unlabeled], better.scored(choice)[unlabeled]
    truth = truth[unlabeled]
    return {
        "F1, no checks": _f1(result.scored(first)["accepted"].to_numpy()[unlabeled], truth),
        "F1 after learning": _f1(after["accepted"].to_numpy(), truth),
        **_judged(review, first, before, truth, ""),
        **_judged(better.review(), choice, after, truth, "learned: "),
        "contradiction shown": float(review.contradiction(first) is not None),
        "seconds to draw": max(drawing),
        "seconds to measure": max(measuring),
        "seconds to learn": learning,
    }


def _top_of_the_list(result: occ.SearchResult, truth: Bools) -> Row:
    unlabeled = result.dataset.y == 0
    first = result.scored(result.recommend())["accepted"].to_numpy()
    for _ in range(TOP_ROUNDS):
        review, free = result.review(), unlabeled.copy()
        free[[answer.row for answer in review.answers]] = False
        rows = np.argsort(np.where(free, -result.scores[result.best], np.inf))[:ROUND]
        review.answer(rows, np.where(truth[rows], 1, -1))
        result = review.learn()
    choice = result.recommend()
    scored = result.scored(choice)[unlabeled]
    return {
        "F1, no checks": _f1(first[unlabeled], truth[unlabeled]),
        "F1 after learning": _f1(scored["accepted"].to_numpy(), truth[unlabeled]),
        **_judged(result.review(), choice, scored, truth[unlabeled], "learned: "),
        "called measured": float(choice.measured),
    }


def _judged(
    review: Review[occ.SearchResult],
    choice: occ.Choice,
    scored: pd.DataFrame,
    truth: Bools,
    prefix: str,
) -> Row:
    """The measured figures against the true ones. `scored` and `truth` are of unlabeled rows."""
    measured, flagged = review.measure(choice), scored["score"].to_numpy() >= choice.threshold
    found = (flagged & truth).sum()
    true = found / max(flagged.sum(), 1), found / truth.sum(), truth.mean()
    row: Row = {}
    for name, value in zip(FIGURES, true, strict=True):
        figure = getattr(measured, name)
        row[f"{prefix}{name}, error"] = abs(figure.value - value)
        row[f"{prefix}{name}, interval holds"] = float(figure.low <= value <= figure.high)
        row[f"{prefix}{name}, interval's width"] = figure.high - figure.low
    error = _calibration_error(scored["probability"].fillna(0).to_numpy(), truth)
    return row | {f"{prefix}calibration error": error}


def _f1(accepted: Ints, truth: Bools) -> float:
    return float(2 * accepted[truth].sum() / (accepted.sum() + truth.sum()))


def _calibration_error(probability: Floats, truth: Bools) -> float:
    """The mean gap between probability and truth, over rows in ten bins of equal width."""
    bins = np.minimum(10 * probability, 9).astype(int)
    return float(np.abs(np.bincount(bins, probability - truth)).sum() / len(truth))


def _print(title: str, rows: list[Row]) -> None:
    table = pd.DataFrame(rows)
    means = table.groupby("kind").mean().T.assign(all=table.drop(columns="kind").mean())
    lines = ([name, *(f"{value:.3f}" for value in row)] for name, row in means.iterrows())
    print_table([f"{title} ({len(rows)} runs)", *means.columns], lines)
