"""A fitted choice: preparation, estimator and threshold."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Self

import numpy as np
import pandas as pd

from occ_core.arrays import Floats, Ints, State
from occ_core.data.encoding import Encoder
from occ_core.data.scaling import Scaler
from occ_core.errors import OccError
from occ_core.models.base import Scorer
from occ_core.models.catalogue import make, method_named, method_of
from occ_core.models.grids import grouped
from occ_core.models.spec import Spec
from occ_core.numerics.threads import map_blocks, map_threads, single_core
from occ_core.searching.splits import Split
from occ_core.selection.ensembles import Blend

BLOCK_CELLS = 500_000


@dataclass(frozen=True)
class Member:
    scaler: Scaler
    estimator: Scorer

    @cached_property
    def family(self) -> tuple[Any, ...]:
        """The same for members of one method that see the same scaled rows."""
        arrays = self.scaler.state().values()
        return type(self.estimator), *(None if a is None else a.tobytes() for a in arrays)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    inputs: list[str]  # the searched columns; of dissimilarities, the model uses only some
    encoder: Encoder
    members: Sequence[Member]  # one, or those of an ensemble
    blend: Blend | None
    threshold: float
    provenance: dict[str, Any]  # how the model was chosen, and what was expected of it
    profile: State  # the training columns in brief, to notice rows unlike them

    @property
    def features(self) -> list[str]:
        """The columns that new rows must have."""
        return list(self.encoder.columns)

    def score_samples(self, X: pd.DataFrame | np.ndarray) -> Floats:
        """One score per row; higher is more like the positives."""
        return score_encoded(self.members, self.blend, self.encoder.transform(self._named(X)))

    def decision_function(self, X: pd.DataFrame | np.ndarray) -> Floats:
        return self.score_samples(X) - self.threshold

    def predict(self, X: pd.DataFrame | np.ndarray) -> Ints:
        """+1 for accepted rows and -1 for rejected ones. A row of nothing but gaps is rejected."""
        blank = self.encoder.blank(self._named(X))
        return np.where((self.score_samples(X) >= self.threshold) & ~blank, 1, -1)

    def _named(self, X: pd.DataFrame | np.ndarray) -> pd.DataFrame | np.ndarray:
        if isinstance(X, np.ndarray) and X.shape[1:] == (len(self.inputs),):
            return pd.DataFrame(X, columns=self.inputs, copy=False)
        return X

    def save(self, path: str | Path | IO[bytes]) -> None:
        """Write a `.occ` file, which `occ.load` reads."""
        from occ_core.applying.model_file import save  # the store builds on this module

        save(self, path)

    def state(self) -> State:
        return {
            "inputs": self.inputs,
            "encoder": self.encoder.state(),
            "members": [_member_state(member) for member in self.members],
            "blend": self.blend and dict(vars(self.blend)),
            "threshold": self.threshold,
            "provenance": self.provenance,
            "profile": self.profile,
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        members = [
            Member(Scaler(**m["scaler"]), make(m["method"], **m["params"]).restore(m["fitted"]))
            for m in state["members"]
        ]
        blend = Blend(**state["blend"]) if state["blend"] else None
        encoder, threshold = Encoder.from_state(state["encoder"]), float(state["threshold"])
        return cls(
            state["inputs"],
            encoder,
            members,
            blend,
            threshold,
            state["provenance"],
            state["profile"],
        )

    def __repr__(self) -> str:
        return f"<Model {self.provenance.get('label')} at threshold {self.threshold:.4g}>"


def fit_members(split: Split, specs: Sequence[Spec], seed: int) -> list[Member]:
    prepared = {
        family: split.prepare(s[0]) for family, s in grouped(specs, lambda s: s.family).items()
    }

    def fit(spec: Spec) -> Member:
        with single_core():  # as in the search, so that the result is the same on any machine size
            scaler, X, y = prepared[spec.family]
            estimator = method_named(spec.method).estimator(**spec.arguments(seed))
            return Member(scaler, estimator.learn(X, y))

    return map_threads(fit, specs)


def score_encoded(members: Sequence[Member], blend: Blend | None, encoded: Floats) -> Floats:
    families = grouped(range(len(members)), lambda place: members[place].family).values()

    def score(block: Floats) -> Floats:
        scores = np.empty((len(members), len(block)))
        for places in families:
            first, estimators = members[places[0]], [members[p].estimator for p in places]
            scores[places] = first.estimator.score_fitted(estimators, first.scaler.transform(block))
        return blend.combine(scores) if blend else scores[0]

    if not len(encoded):
        return np.empty(0)
    return map_blocks(score, encoded, max(500, min(20_000, BLOCK_CELLS // encoded.shape[1])))


def _member_state(member: Member) -> State:
    params = member.estimator.get_params(deep=False)
    if any(callable(value) for value in params.values()):
        raise OccError(
            "A model that calls a function of yours cannot be saved: files hold no code."
        )
    return {
        "method": method_of(type(member.estimator)).name,
        "params": params,
        "scaler": member.scaler.state(),
        "fitted": member.estimator.state(),
    }
