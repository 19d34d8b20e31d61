"""Fitting a chosen model on all the searched rows."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial

import numpy as np

from occ_core import __version__
from occ_core.applying.correction import score_corrected
from occ_core.applying.members import Member
from occ_core.applying.model import Model
from occ_core.applying.patterns import PatternScores
from occ_core.applying.reasons import Reference
from occ_core.applying.scope import Scope, reliance_of
from occ_core.data.profile import profile_of
from occ_core.models.catalogue import method_named
from occ_core.models.grids import grouped
from occ_core.models.spec import Spec
from occ_core.numerics.threads import map_threads, single_core
from occ_core.searching.learning import Lesson
from occ_core.searching.patterns import common_patterns
from occ_core.searching.record import SearchRecord
from occ_core.searching.sampling import balanced_sample
from occ_core.searching.splits import ALL_ROWS, Split
from occ_core.selection.calibration import Calibration
from occ_core.selection.choice import Choice

ROWS_FOR_RELIANCE = 300


def refit(record: SearchRecord, model: int, lesson: Lesson | None) -> Model:
    """The model at its own threshold; `cut_for` then makes it that of a choice.

    `lesson` is for a model that learned from checked rows.
    """
    dataset, matrix, seed = record.dataset, record.matrix, record.settings.seed
    data, base = record.data(), record.base_of(model)
    split, blend = data.split(ALL_ROWS), matrix.blends.get(base)
    members = fit_members(split, record.member_specs(base), seed)
    correction = lesson.correction(split, ALL_ROWS) if lesson else None
    frame, held_out = data.frame[split.encoder.columns], matrix.scores[model]
    examples = np.array([rows[0] for rows in common_patterns(data.frame, data.y)], dtype=int)
    some = split.X[balanced_sample(split.y, ROWS_FOR_RELIANCE, split.priority)]
    score = partial(score_corrected, members, blend, correction)
    reliance = reliance_of(split.encoder, some, score, seed)
    return Model(
        inputs=dataset.features,
        encoder=split.encoder,
        members=members,
        blend=blend,
        patterns=PatternScores(split.X[examples], held_out[examples]),
        scope=Scope.fit(reliance, split.encoder.gaps(frame), float(held_out.min())),
        reference=Reference.of(split.encoder, frame, split.X, split.y, seed),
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
        correction=correction,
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
