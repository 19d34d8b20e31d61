"""Fitting a chosen model on all the searched rows."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial

import numpy as np

from occ_core import __version__
from occ_core.applying.members import Member, score_encoded
from occ_core.applying.model import Model
from occ_core.applying.patterns import PatternScores
from occ_core.applying.scope import Scope, reliance_of
from occ_core.data.profile import profile_of
from occ_core.models.catalogue import method_named
from occ_core.models.grids import grouped
from occ_core.models.spec import Spec
from occ_core.numerics.threads import map_threads, single_core
from occ_core.searching.patterns import common_patterns
from occ_core.searching.record import SearchRecord
from occ_core.searching.sampling import balanced_sample
from occ_core.searching.splits import ALL_ROWS, Split
from occ_core.selection.calibration import Calibration
from occ_core.selection.choice import Choice

ROWS_FOR_RELIANCE = 300


def refit(record: SearchRecord, model: int) -> Model:
    """The model at its own threshold; `cut_for` then makes it that of a choice."""
    dataset, matrix, seed = record.dataset, record.matrix, record.settings.seed
    data = record.data()
    split, blend = data.split(ALL_ROWS), matrix.blends.get(model)
    members = fit_members(split, record.member_specs(model), seed)
    frame, held_out = data.frame[split.encoder.columns], matrix.scores[model]
    examples = np.array([rows[0] for rows in common_patterns(data.frame, data.y)], dtype=int)
    some = split.X[balanced_sample(split.y, ROWS_FOR_RELIANCE, split.priority)]
    reliance = reliance_of(split.encoder, some, partial(score_encoded, members, blend), seed)
    return Model(
        inputs=dataset.features,
        encoder=split.encoder,
        members=members,
        blend=blend,
        patterns=PatternScores(split.X[examples], held_out[examples]),
        scope=Scope.fit(reliance, split.encoder.gaps(frame), float(held_out.min())),
        threshold=float(matrix.own_thresholds[model]),
        calibration=None,
        provenance={
            "version": __version__,
            "settings": record.settings.state(),
            "positives": dataset.positives,
            "unlabeled": dataset.unlabeled,
            "negatives": dataset.negatives,
        },
        profile=profile_of(frame, dataset.options),
    )


def cut_for(model: Model, choice: Choice, calibration: Calibration) -> Model:
    provenance = model.provenance | asdict(choice) | {"sentence": choice.sentence}
    return replace(
        model, threshold=choice.threshold, calibration=calibration, provenance=provenance
    )


def fit_members(split: Split, specs: Sequence[Spec], seed: int) -> list[Member]:
    families = grouped(specs, lambda spec: spec.family)
    prepared = {family: split.prepare(group[0]) for family, group in families.items()}

    def fit(spec: Spec) -> Member:
        with single_core():  # as in the search, so that the result is the same on any machine size
            scaler, X, y = prepared[spec.family]
            estimator = method_named(spec.method).estimator(**spec.arguments(seed))
            return Member(scaler, estimator.learn(X, y))

    return map_threads(fit, specs)
