"""Quality on the examples that come with the project, so that any clone can reproduce it."""

from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

import occ_core as occ
from benchmarks.timing import print_table

ROUNDS, ROUND = 4, 25


def run(data: Path | None, quick: bool) -> None:
    header = ["example", "F1", f"F1 after {ROUNDS * ROUND} checks and learning"]
    print_table(header, map(_figures, ["ponds"] if quick else occ.EXAMPLES))


def _figures(name: str) -> list[object]:
    """F1 of the scored list over the unlabeled rows. Answers are simulated from the truth."""
    example = occ.EXAMPLES[name]
    source = example.source()
    truth = (source.rows()[example.truth] == example.positive).to_numpy(bool)
    result = occ.search(source.dataset())
    review, unlabeled = result.review(random_state=0), result.dataset.y == 0
    for _ in range(ROUNDS):
        rows = review.draw(ROUND)
        review.answer(rows, np.where(truth[rows], 1, -1))
    lists = (each.scored(each.recommend())["accepted"] for each in (result, review.learn()))
    return [example.title, *(f1_score(truth[unlabeled], flagged[unlabeled]) for flagged in lists)]
