"""Data to try the workbench on. Each example keeps its true classes, but never as a feature."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from occ_core.arrays import Ints
from occ_core.data.roles import Roles
from occ_core.data.shapes import banana
from occ_core.data.source import File, Source
from occ_core.data.wording import listed, quoted
from occ_core.errors import OccError

LABELED = 100


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    credit: str
    table: Callable[[], pd.DataFrame]  # features and the true class of every row
    truth: str
    positive: str

    def source(self) -> Source:
        """The table with a `label` column that marks a random few of the positives."""
        frame = self.table()
        members = np.flatnonzero(frame[self.truth] == self.positive)
        labeled = np.random.default_rng(0).choice(members, LABELED, replace=False)
        frame.insert(0, "label", frame[self.truth].where(frame.index.isin(labeled)))
        data = frame.to_csv(index=False, lineterminator="\n").encode()
        roles = Roles(label="label", positive=(self.positive,), truth=self.truth)
        return Source(File(f"{self.title.lower()}.csv", data), roles=roles)


def _bananas() -> pd.DataFrame:
    rng = np.random.default_rng(0)
    members, others = LABELED + 120, 480
    points = np.vstack([banana(members, rng), -1.1 * banana(others, rng) + (-0.5, 1.0)])
    frame = pd.DataFrame(points.round(3), columns=["x1", "x2"])
    frame["truth"] = np.repeat(["upper banana", "lower banana"], [members, others])
    return frame.iloc[rng.permutation(len(frame))].reset_index(drop=True)


def _landsat() -> pd.DataFrame:
    return pd.read_csv(Path(__file__).parent / "samples" / "landsat.csv.gz")


EXAMPLES = {
    "bananas": Example(
        "Bananas",
        "Two interlocking arcs in the plane. 100 points of the upper one are labeled; "
        "find the rest of it among 600 others.",
        "Generated data.",
        _bananas,
        truth="truth",
        positive="upper banana",
    ),
    "landsat": Example(
        "Landsat",
        "Satellite pixels with 36 measurements each. 100 pixels of cotton crop are labeled; "
        "find the rest of the cotton among 6,335 others.",
        "Statlog (Landsat Satellite) by Ashwin Srinivasan, UCI Machine Learning Repository, "
        "by way of the R package mlbench.",
        _landsat,
        truth="cover",
        positive="cotton crop",
    ),
}


def load_example(name: str) -> tuple[pd.DataFrame, Ints]:
    """The features and labels (1 positive, 0 unlabeled) of one of `EXAMPLES`."""
    if name not in EXAMPLES:
        raise OccError(f"There is no example {quoted(name)}. Choose from {listed(EXAMPLES)}.")
    dataset = EXAMPLES[name].source().dataset()
    return dataset.X, dataset.y
