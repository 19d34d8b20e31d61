"""The NCEAS species: presence-only records in, AUC against independent surveys out."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import occ_core as occ
from benchmarks.timing import print_table
from occ_core.data.building import build_dataset
from occ_core.data.dataset import Dataset
from occ_core.data.table import Table

REGIONS = ("AWT", "CAN", "NSW", "NZ", "SA", "SWI")
CATEGORIES = ("ontveg", "vegsys", "age", "toxicats")
ABOUT_THE_RECORD = ["spid", "siteid", "occ", "group"]


def run(data: Path, quick: bool) -> None:
    rows: list[list[Any]] = []
    for region in REGIONS:
        aucs = [
            roc_auc_score(present, occ.search(dataset).fit().score_samples(survey))
            for dataset, survey, present in tasks(data / "species", region, 10 if quick else 1)
        ]
        rows.append([region, len(aucs), float(np.mean(aucs))])
    mean = ["mean of the regions", sum(row[1] for row in rows), np.mean([row[2] for row in rows])]
    print("The default search, with map blocks and the sites of all records as the background.\n")
    print_table(["region", "species", "AUC"], [*rows, mean])


def tasks(
    folder: Path, region: str, every: int
) -> Iterator[tuple[Dataset, pd.DataFrame, pd.Series]]:
    """For every so many species: its pixel table as a scene would give it, and its survey."""
    records = pd.read_csv(folder / f"{region}_records.csv.gz")
    surveys = [pd.read_csv(path) for path in sorted(folder.glob(f"{region}_survey*.csv.gz"))]
    surveyed = [(name, s) for s in surveys for name in records["spid"].unique() if name in s]
    categorical = tuple(name for name in CATEGORIES if name in records)
    roles = occ.Roles("label", ("1",), coordinates=("x", "y"), categorical=categorical)
    for species, survey in surveyed[::every]:
        own = records[records["spid"] == species]
        group = records[records["group"] == own["group"].iloc[0]]
        parts = [
            part.drop_duplicates(["x", "y"]).assign(label=label)
            for part, label in [(own, 1), (group, 0)]
        ]
        frame = pd.concat(parts, ignore_index=True).drop(columns=ABOUT_THE_RECORD, errors="ignore")
        yield build_dataset(Table(frame), roles), survey, survey[species]
