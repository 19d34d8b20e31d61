"""A fitted choice: preparation, estimator and threshold. All scoring goes through `Model.apply`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self

import numpy as np
import pandas as pd

from occ_core.applying.correction import Correction, score_corrected
from occ_core.applying.members import Member
from occ_core.applying.patterns import PatternScores
from occ_core.applying.reasons import Reference, contributions
from occ_core.applying.scope import Scope, outside_of
from occ_core.applying.verdicts import RANK_NOTE, TOO_MANY_GAPS, verdicts
from occ_core.archive import write_archive
from occ_core.arrays import Floats, Ints, State
from occ_core.atomic import user_output
from occ_core.data.encoding import Encoder
from occ_core.data.frames import has_names, select
from occ_core.selection.background import Background
from occ_core.selection.calibration import Calibration
from occ_core.selection.ensembles import Blend

FILE_KIND = "model"
# Categories widen the rows, so a large table is encoded in parts of about this size.
ENCODED_CELLS = 5_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    inputs: list[str]  # the searched columns; of dissimilarities, the model uses only some
    encoder: Encoder
    members: Sequence[Member]  # one, or those of an ensemble
    blend: Blend | None
    patterns: PatternScores
    scope: Scope
    reference: Reference
    threshold: float
    calibration: Calibration | None  # files of format version 1 have none
    provenance: dict[str, Any]  # how the model was chosen, and what was expected of it
    profile: State  # the training columns in brief, to notice rows unlike them
    correction: Correction | None = None  # what it learned from checked rows

    @property
    def features(self) -> list[str]:
        """The columns that new rows must have."""
        used = set(self.encoder.columns)
        return [name for name in self.inputs if name in used]

    @property
    def probability_note(self) -> str | None:
        """What to tell the user if `probability` is not a row's chance of being positive."""
        if self.calibration is None:
            return "This model file holds no probabilities. Save the model again to get them."
        return RANK_NOTE if self.provenance.get("background") == Background.ARTIFICIAL else None

    def apply(self, X: pd.DataFrame | np.ndarray) -> pd.DataFrame:
        """`score`, `probability`, `accepted` (1 or 0) and `status` for each row, with X's index.

        A higher score is more like the positives. The status is "fine", "too many gaps" (such a
        row is never accepted) or "outside training data" (its score is an extrapolation).
        A model of positives alone gives as `probability` the share of them that score lower.
        """
        lowest, index = self.scope.lowest, _index_of(X)
        return verdicts(*self.judge(X), self.threshold, lowest, self.calibration, index)

    def score_samples(self, X: pd.DataFrame | np.ndarray) -> Floats:
        """One score per row; higher is more like the positives."""
        return self.apply(X)["score"].to_numpy(copy=True)

    def decision_function(self, X: pd.DataFrame | np.ndarray) -> Floats:
        """The score minus the threshold: zero or more is accepted."""
        return self.score_samples(X) - self.threshold

    def predict(self, X: pd.DataFrame | np.ndarray) -> Ints:
        """+1 for accepted rows and -1 for rejected ones."""
        return 2 * self.apply(X)["accepted"].to_numpy() - 1

    def explain(self, X: pd.DataFrame | np.ndarray) -> pd.DataFrame:
        """Rows × `features`: what each column adds to each row's score, with X's index.

        These are Shapley values, exact up to six columns and estimated beyond. Closely
        correlated columns share theirs. A row's values add up to its score minus the mean score of
        some typical training rows. They describe the model and are not causes. A row with too many
        gaps to judge has none.
        """
        table = self.table(X)
        added = np.full(table.shape, np.nan)
        judged = np.flatnonzero(self.judge(table)[1] != TOO_MANY_GAPS)
        for part in self._parts(len(judged)):
            encoded = self.encoder.transform(table.iloc[judged[part]])
            added[judged[part]] = contributions(
                self.encoder, self.reference, self.score_encoded, encoded
            )
        return pd.DataFrame(added, _index_of(X), self.encoder.columns)[self.features]

    def judge(self, X: pd.DataFrame | np.ndarray) -> tuple[Floats, Ints]:
        """The part of `apply` that no threshold changes: each row's raw score and status code."""
        table = self.table(X)
        scores, status = np.empty(len(table)), np.empty(len(table), np.int8)
        for rows in self._parts(len(table)):
            part = table.iloc[rows]
            encoded = self.encoder.transform(part)
            scores[rows] = self.score_encoded(encoded)
            outside = outside_of(self.encoder, self.profile, part, encoded)
            status[rows] = self.scope.status(self.encoder.gaps(part), outside)
        return scores, status

    def table(self, X: pd.DataFrame | np.ndarray) -> pd.DataFrame:
        """X's columns in the encoder's order and kinds, with the training file's no-data codes
        turned into gaps."""
        if not has_names(X):
            X = select(X, self.inputs if np.shape(X)[1:] == (len(self.inputs),) else self.features)
        return self.encoder.typed(X, self.profile["options"]["missing"] or ())

    def score_encoded(self, encoded: Floats) -> Floats:
        scores = score_corrected(self.members, self.blend, self.correction, encoded)
        return self.patterns.applied(encoded, scores)

    def save(self, path: str | Path | IO[bytes]) -> None:
        """Write a `.occ` file, which `occ.load` reads. A path is written whole or not at all."""
        state = self.state()
        with user_output(path) as file:
            write_archive(file, FILE_KIND, state)

    def state(self) -> State:
        parts = ("blend", "patterns", "scope", "reference", "calibration")
        return {
            **vars(self),
            **{name: (part := getattr(self, name)) and dict(vars(part)) for name in parts},
            "encoder": self.encoder.state(),
            "members": [member.state() for member in self.members],
            "correction": self.correction and self.correction.state(),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        encoder, learned = Encoder.from_state(state["encoder"]), state["correction"]
        return cls(
            inputs=state["inputs"],
            encoder=encoder,
            members=[Member.from_state(member) for member in state["members"]],
            blend=state["blend"] and Blend(**state["blend"]),
            patterns=PatternScores(**state["patterns"]),
            scope=Scope(**state["scope"]),
            reference=Reference(**state["reference"]),
            threshold=float(state["threshold"]),
            calibration=state["calibration"] and Calibration(**state["calibration"]),
            provenance=dict(state["provenance"]),
            profile=state["profile"],
            correction=learned and Correction.from_state(learned, len(encoder.indicator)),
        )

    def _parts(self, rows: int) -> list[slice]:
        step = 1 + ENCODED_CELLS // len(self.encoder.indicator)
        return [slice(start, start + step) for start in range(0, rows, step)]

    def __repr__(self) -> str:
        return f"<Model {self.provenance.get('label')} at threshold {self.threshold:.4g}>"


def _index_of(X: pd.DataFrame | np.ndarray) -> pd.Index | None:
    return X.index if isinstance(X, pd.DataFrame) else None
