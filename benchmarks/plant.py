"""Monitoring with good rows only: the Tennessee Eastman plant, keeping 99% of normal rows."""

from pathlib import Path

import pandas as pd

import occ_core as occ
from benchmarks.timing import print_table

FIRST_FAULTY_ROW = 160


def run(data: Path, quick: bool) -> None:
    folder = data / "plant"
    normal, *faults = (pd.read_csv(path) for path in sorted(folder.glob("d*_te.csv.gz")))
    faulty = pd.concat([fault[FIRST_FAULTY_ROW:] for fault in faults])
    rows = []
    for random_folds in [False] if quick else [False, True]:
        result = occ.search(pd.read_csv(folder / "d00.csv"), random_folds=random_folds)
        for keep in (0.9, 0.99):
            choice = result.recommend("recall", keep)
            model, kept = result.fit(choice), choice.expected_tpr
            alarms = [f"{(model.predict(part) < 0).mean():.1%}" for part in (normal, faulty)]
            said = f"{1 - kept.value:.1%} ({1 - kept.high:.1%} to {1 - kept.low:.1%})"
            folds = "random" if random_folds else "default"
            rows.append([folds, f"{keep:.0%}", choice.label, len(result.tied), said, *alarms])
    header = ["folds", "keep", "model", "tied", "false alarms: said", "real", "faulty rows caught"]
    print_table(header, rows)
