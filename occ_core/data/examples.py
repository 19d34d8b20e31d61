"""Data to try the workbench on. Each example keeps its true classes, but never as a feature."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from occ_core.arrays import Floats, Ints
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
    # How likely each row is to be labeled, up to a factor. Without it, all are equally likely.
    bias: Callable[[pd.DataFrame], pd.Series] | None = None

    def source(self) -> Source:
        """The table with a `label` column that marks a few of the positives."""
        frame = self.table()
        members = np.flatnonzero(frame[self.truth] == self.positive)
        chances = None
        if self.bias:
            weights = self.bias(frame).to_numpy()[members]
            chances = weights / weights.sum()
        labeled = np.random.default_rng(0).choice(members, LABELED, replace=False, p=chances)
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


def _ponds() -> pd.DataFrame:
    """Newts like deep ponds with many plants, on farmland and in woodland alike."""
    rng, count = np.random.default_rng(0), 3000
    has_newts, in_woodland = rng.random(count) < 0.2, rng.random(count) < 0.5

    def measured(usual: float, with_newts: float, woodland: float, spread: float) -> Floats:
        return (
            usual + with_newts * has_newts + woodland * in_woodland + rng.normal(0, spread, count)
        )

    return pd.DataFrame(
        {
            "pond_id": [f"P{number:04}" for number in range(1, count + 1)],
            "depth_m": np.exp(measured(-0.4, 0.75, -0.15, 0.35)).round(2),
            "plant_cover_pct": (100 * expit(measured(-0.8, 1.5, -0.5, 0.65))).round().astype(int),
            "shade_pct": (100 * expit(measured(-1.5, 0, 2.4, 0.6))).round().astype(int),
            "ph": measured(7.2, 0.25, -0.9, 0.3).round(1),
            "area_m2": np.exp(measured(5.5, 0, 0, 0.7)).round().astype(int),
            "road_m": np.exp(measured(4.6, 0, 1.8, 0.6)).round().astype(int),
            "survey": np.where(has_newts, "newts", "no newts"),
        }
    )


def _near_roads(ponds: pd.DataFrame) -> pd.Series:
    return np.exp(-ponds["road_m"] / 120)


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
    "ponds": Example(
        "Ponds",
        "Biased labels: newts were reported from 100 of 3,000 ponds, mostly beside roads. "
        "Check a few rows to see how many the model misses, and teach it the rest.",
        "Generated data.",
        _ponds,
        truth="survey",
        positive="newts",
        bias=_near_roads,
    ),
}


def load_example(name: str) -> tuple[pd.DataFrame, Ints]:
    """The features and labels (1 positive, 0 unlabeled) of one of `EXAMPLES`."""
    if name not in EXAMPLES:
        raise OccError(f"There is no example {quoted(name)}. Choose from {listed(EXAMPLES)}.")
    dataset = EXAMPLES[name].source().dataset()
    return dataset.X, dataset.y
