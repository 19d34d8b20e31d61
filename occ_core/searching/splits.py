"""The rows of a search as its tasks see them: split into folds, and prepared inside each."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from occ_core.arrays import Bools, Floats, Ints
from occ_core.data.dataset import Dataset
from occ_core.data.dependence.arrangement import numbered_apart
from occ_core.data.encoding import Encoder
from occ_core.data.names import natural_order
from occ_core.data.scaling import Scaler
from occ_core.errors import OccError
from occ_core.models.catalogue import method_named
from occ_core.models.catalogue.entry import Scale
from occ_core.models.spec import Spec
from occ_core.numerics.distances import typical_squared_distance
from occ_core.numerics.threads import one_blas_thread
from occ_core.searching import artificial
from occ_core.searching.sampling import Sample, balanced_sample, training_sample
from occ_core.selection.background import Background

ALL_ROWS = -1  # in place of a fold: nothing is held out
CACHE_BYTES = 600_000_000
ROWS_FOR_SCALE = 1_000


@dataclass(frozen=True)
class Split:
    """One fold, encoded by what its training rows taught."""

    encoder: Encoder
    X: Floats
    y: Ints
    priority: Floats
    held_out: Floats

    def prepare(self, spec: Spec) -> tuple[Scaler, Floats, Ints]:
        """The scaler of a model, and the scaled rows that it learns from."""
        method = method_named(spec.method)
        rows = training_sample(method, self.y, self.priority)
        X, y = self.X[rows], self.y[rows]
        scaler = Scaler.fit(spec.scaling, X, y, self.encoder.indicator)
        if method.kind == "one-class":
            X, y = X[y != 0], y[y != 0]
        return scaler, scaler.transform(X), y


@dataclass(eq=False)
class SearchData:
    """All that a worker needs besides its task. A cluster gets one copy per worker."""

    frame: pd.DataFrame
    y: Ints
    folds: Ints
    prototypes: Ints | None  # for dissimilarities: each column's row, -1 none, -2 not searched
    seed: int
    groups: Ints | None
    _splits: dict[int, Split] = field(default_factory=dict, repr=False)
    _distances: dict[tuple[str, str], float] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, dataset: Dataset, sample: Sample, seed: int) -> "SearchData":
        prototypes = dataset.prototype_rows
        if prototypes is not None:
            position = np.full(len(dataset.y), -2)
            position[sample.rows] = np.arange(len(sample.rows))
            prototypes = np.where(prototypes < 0, -1, position[prototypes])
        part = dataset.take(sample.rows)
        # By name, so that the order of a file's columns cannot change a seeded model.
        names = sorted(part.features, key=natural_order) if prototypes is None else part.features
        return cls(part.X[names], part.y, sample.folds, prototypes, seed, part.groups)

    @cached_property
    def background(self) -> Background:
        return Background.of(self.y)

    @cached_property
    def blank(self) -> Bools:
        """The rows that hold nothing but gaps."""
        return np.asarray(self.small_sample.encoder.gaps(self.frame).all(axis=1))

    @cached_property
    def labels(self) -> Ints:
        """One per column of the score matrix, with 0 for the rows that PPP counts."""
        if not self.background.is_real:
            return np.r_[self.y, np.zeros(artificial.COUNT, self.y.dtype)]
        return self.y if self.background.hides_positives else np.maximum(self.y, 0)

    @cached_property
    def column_folds(self) -> Ints:
        """The fold of each column of the score matrix."""
        extra = np.arange(len(self.labels) - len(self.y)) % self.fold_count
        return np.r_[self.folds, extra]

    @cached_property
    def column_groups(self) -> Ints | None:
        """The group of each column, if there are groups. An artificial outlier is on its own."""
        if self.groups is None:
            return None
        return numbered_apart(np.r_[self.groups, np.full(len(self.labels) - len(self.y), -1)])

    @property
    def fold_count(self) -> int:
        return int(self.folds.max()) + 1

    @cached_property
    def priority(self) -> Floats:
        return np.random.default_rng([self.seed, 1]).random(len(self.y))

    def split(self, fold: int) -> Split:
        if fold in self._splits:
            return self._splits[fold]
        split = self._encode(self.folds != fold, fold)
        size = split.X.nbytes + split.held_out.nbytes
        if size * (len(self._splits) + 1) <= CACHE_BYTES:
            self._splits[fold] = split
        return split

    def _encode(self, training: np.ndarray, fold: int) -> Split:
        frame = self.frame
        if self.prototypes is not None:
            allowed = np.r_[np.flatnonzero(training & (self.y > 0)), -1]
            frame = frame.loc[:, np.isin(self.prototypes, allowed)]
            if frame.columns.empty:
                raise OccError("No column of the dissimilarity table is a training positive.")
        learned = frame if training.all() else frame[training]
        encoder = Encoder.fit(learned, self.y[training])
        X, held_out = encoder.transform(learned), encoder.transform(frame[self.folds == fold])
        if not self.background.is_real and fold != ALL_ROWS:
            # The box spans all positives, so that every fold measures the same volume.
            count = int((self.column_folds[len(self.y) :] == fold).sum())
            outliers = artificial.artificial_outliers(
                held_out, np.r_[X, held_out], encoder, count, [self.seed, fold]
            )
            held_out = np.r_[held_out, outliers]
        return Split(encoder, X, self.y[training], self.priority[training], held_out)

    @cached_property
    def small_sample(self) -> Split:
        """A few rows of every class, enough to judge the data's scale by."""
        rows = np.zeros(len(self.y), dtype=bool)
        rows[balanced_sample(self.y, 2 * ROWS_FOR_SCALE, self.priority)] = True
        return self._encode(rows, ALL_ROWS)

    @property
    def width(self) -> int:
        return int(self.small_sample.X.shape[1])

    def scale(self, spec: Spec) -> Scale:
        """What a model's training rows look like in a typical fold."""
        method = method_named(spec.method)
        training = self.folds != 0
        y = self.y[training]
        y = y[training_sample(method, y, self.priority[training])]
        key = method.kind, spec.scaling
        if key not in self._distances:
            _, X, labels = self.small_sample.prepare(spec)
            with one_blas_thread():
                rows = X if method.kind == "pu" else X[labels > 0]
                self._distances[key] = typical_squared_distance(rows)
        positives, unlabeled, negatives = (int((y == label).sum()) for label in (1, 0, -1))
        return Scale(positives, unlabeled, negatives, self.width, self._distances[key])
