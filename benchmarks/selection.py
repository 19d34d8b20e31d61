"""How good the automatic choice is, on rows whose truth the search never saw."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

import occ_core as occ
from benchmarks.tasks import Task, draw_task, fixed_tasks
from benchmarks.timing import print_table, timed
from occ_core.selection.metrics import f1_of

PEERS = [
    "isolation_forest",
    "pu_toolbox_auto",
    "elapid_maxent",
    "biased_svm_puF_at_0",
    "pulearn_bagging",
    "pulearn_elkanoto",
]
# Positives, unlabeled rows, their share of positives, and the share of wrong positives.
CONDITIONS = {
    "30 positives": (30, 1000, 0.1, 0.0),
    "500 positives": (500, 1000, 0.1, 0.0),
    "share 1%": (100, 2000, 0.01, 0.0),
    "share 50%": (100, 1000, 0.5, 0.0),
    "5% wrong positives": (100, 1000, 0.1, 0.05),
}
# A file of the data folder, its class column, and the positive class.
TABLES = [
    ("landsat.csv.gz", "cover", "very damp grey soil"),
    ("shuttle.csv.gz", "Class", "High"),
    ("telco_churn.csv.gz", "churn", "Yes"),
    ("bananas.csv.gz", "truth", 1),
    ("selection/magic_gamma/test.csv.gz", "truth", 1),
    ("selection/spam/test.csv.gz", "truth", 1),
]


def run(data: Path, quick: bool) -> None:
    occ.search(*occ.load_example("bananas"))  # loads the compiled kernels
    baselines = pd.read_csv(data / "selection" / "baselines.csv", index_col="task")
    fixed = _measure(list(fixed_tasks(data))[:: 4 if quick else 1])
    fixed.insert(1, "best outside tool", baselines[PEERS].max(axis=1))
    _print(pd.concat([fixed, fixed.mean().to_frame("mean").T]))
    print_table(["tool", "mean F1"], baselines.loc[fixed.index, [*PEERS, "oracle"]].mean().items())
    print(f"Largest shortfall: {(fixed['best outside tool'] - fixed['F1']).max():.3f}\n")
    if not quick:
        drawn = _measure(_drawn_tasks(data))
        for part in (0, 1):
            _print(drawn.groupby(lambda name, part=part: name.split(": ")[part], sort=False).mean())
        _print(drawn.mean().to_frame("mean").T)


def _drawn_tasks(data: Path) -> Iterator[Task]:
    for seed, (file, column, positive) in enumerate(TABLES):
        X = pd.read_csv(data / file)
        truth = (X.pop(column) == positive).to_numpy()
        table = file.removeprefix("selection/").split("/")[0].split(".")[0]
        for condition, sizes in CONDITIONS.items():
            positives, unlabeled, share, wrong = sizes
            unlabeled = min(unlabeled, len(X) // 3)
            name = f"{condition}: {table}"
            yield draw_task(name, X, truth, positives, unlabeled, share, wrong, seed)


def _measure(tasks: Iterable[Task]) -> pd.DataFrame:
    return pd.DataFrame.from_dict({task.name: _figures(task) for task in tasks}, orient="index")


def _figures(task: Task) -> dict[str, float]:
    seconds, result = timed(lambda: occ.search(task.X, task.y))
    choice = result.recommend()
    real = occ.evaluate(result.fit(choice).score_samples(task.X_test), task.truth, choice.threshold)
    precision, recall = real.precision_recall["precision"], real.precision_recall["recall"]
    return {
        "F1": real.f1,
        "F1 at the best cut": f1_of(precision, recall).max(),
        "share: absolute error": abs(choice.share.value - task.share),
        "share: covered": float(choice.share.low <= task.share <= choice.share.high),
        "expected TPR − recall": choice.expected_tpr.value - real.recall,
        "held-out TPR − recall": choice.tpr - real.recall,
        "seconds": seconds,
    }


def _print(table: pd.DataFrame) -> None:
    rows = ([name, *(f"{value:.3f}" for value in row)] for name, row in table.iterrows())
    print_table(["task", *table.columns], rows)
