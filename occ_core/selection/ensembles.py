"""A blend of the best models, whose held-out scores follow from its members'."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from occ_core.arrays import Floats, Ints
from occ_core.selection.merit import gaps_to

MEMBERS = 12
PER_FAMILY = 4
# A model this many standard errors behind the best gets 1/e of its weight.
SOFTNESS = 1.5
LEAST_WEIGHT = 0.01
LOG_ODDS_LIMIT = 10.0


@dataclass(frozen=True)
class Blend:
    """A weighted mean of the members' log-odds of positive against unlabeled."""

    members: Ints
    weights: Floats
    slopes: Floats
    intercepts: Floats

    def log_odds(self, member_scores: Floats) -> Floats:
        odds = self.slopes[:, None] * member_scores + self.intercepts[:, None]
        # One member that is far out of its depth must not outvote the rest.
        return np.clip(odds, -LOG_ODDS_LIMIT, LOG_ODDS_LIMIT)

    def combine(self, member_scores: Floats) -> Floats:
        return np.asarray((self.weights[:, None] * self.log_odds(member_scores)).sum(axis=0))


def varied(ranked: Ints, families: Sequence[Hashable]) -> Ints:
    """The first models of `ranked`, but only a few of any one family."""
    seen, members = Counter[Hashable](), []
    for model in ranked:
        seen[families[model]] += 1
        if seen[families[model]] <= PER_FAMILY:
            members.append(model)
    return np.array(members[:MEMBERS], dtype=int)


def weights_for(costs: Floats) -> Floats:
    """The fewer the positives can say which model is best, the more evenly the weights fall."""
    order = np.argsort(costs.mean(axis=1), kind="stable")
    gap, error = gaps_to(costs, costs[order[0]])
    return np.asarray(softmax(-gap / (SOFTNESS * np.median(error[order[1:6]]) + 1e-9)))


def blend_of(members: Ints, scores: Floats, y: Ints, costs: Floats) -> Blend | None:
    """`scores` and `costs` are the members'. None if fewer than two earn a weight."""
    if len(members) < 2:
        return None
    weights = weights_for(costs)
    kept = weights >= LEAST_WEIGHT
    if kept.sum() < 2:
        return None
    slopes, intercepts = _calibrate(scores[kept][:, y >= 0], y[y >= 0])
    return Blend(members[kept], weights[kept] / weights[kept].sum(), slopes, intercepts)


def _calibrate(scores: Floats, y: Ints) -> tuple[Floats, Floats]:
    """One logistic regression per model, with the groups weighing the same, by Newton's method."""
    positive = y > 0
    center = scores[:, ~positive].mean(axis=1)
    unit = np.maximum(np.abs(scores[:, positive].mean(axis=1) - center), scores.std(axis=1) / 10)
    design = np.stack([(scores - center[:, None]) / unit[:, None], np.ones_like(scores)], axis=1)
    weight = np.where(positive, 0.5 / positive.sum(), 0.5 / (~positive).sum())
    # The ridge and a target just under 1 keep the slope finite when the groups do not overlap.
    ridge, target = np.diag([5e-4, 1e-9]), 0.99 * positive
    line = np.zeros((len(scores), 2))
    for _ in range(15):
        chance = expit(np.einsum("mk,mkn->mn", line, design))
        gradient = np.einsum("mkn,mn->mk", design, weight * (chance - target)) + line @ ridge
        curvature = (design * (weight * chance * (1 - chance))[:, None]) @ design.mT + ridge
        line -= np.clip(np.linalg.solve(curvature, gradient[..., None])[..., 0], -2, 2)
    slopes = np.maximum(line[:, 0], 1e-3) / unit
    return slopes, line[:, 1] - slopes * center
