"""Blends of the best models, whose held-out scores follow from their members'."""

from dataclasses import dataclass

import numpy as np

from occ_core.arrays import Floats, Ints


@dataclass(frozen=True)
class Blend:
    """A weighted sum of models' scores, each first mapped through a rising broken line."""

    members: Ints
    knots: Floats  # members × points
    values: Floats

    def combine(self, member_scores: Floats) -> Floats:
        parts = zip(member_scores, self.knots, self.values, strict=True)
        return np.asarray(sum(np.interp(*part) for part in parts))


def blends(scores: Floats, y: Ints, auc: Floats, methods: list[str]) -> list[Blend]:
    members = np.argsort(-auc, kind="stable")[:5]
    members = members[auc[members] > 0.5]
    if len(members) < 2:
        return []
    chosen = scores[members]
    knots = np.quantile(chosen, np.linspace(0, 1, 65), axis=1).T
    low, high = chosen[:, y == 0].mean(axis=1), chosen[:, y > 0].mean(axis=1)
    values = (knots - low[:, None]) / np.abs(high - low)[:, None] / len(members)
    return [Blend(members, knots, values)]
