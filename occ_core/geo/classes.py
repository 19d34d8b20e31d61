"""Which shapes are positives, known negatives, the area of interest, or other records."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from occ_core.arrays import Bools
from occ_core.data.identifiers import named_as_identifier
from occ_core.data.labels import Classes, is_label_name, label_candidates
from occ_core.data.names import find_columns, words_of
from occ_core.data.wording import counted, listed, quoted
from occ_core.errors import OccError
from occ_core.geo.source import MapOptions

SPECIES_COLUMNS = ("species", "scientificname", "taxon", "spid")


@dataclass(frozen=True, eq=False)
class Kinds:
    """Each mask has one entry for each shape."""

    positive: Bools
    negative: Bools
    area: Bools
    options: MapOptions  # with the label and its values filled in
    notes: list[str]

    @property
    def other(self) -> Bools:
        return ~(self.positive | self.negative | self.area)

    @classmethod
    def of(cls, attributes: pd.DataFrame, options: MapOptions) -> Self:
        absent, none = _absences(attributes), np.zeros(len(attributes), bool)
        notes = []
        if absent.any():
            notes.append(f"Not used as positives: {counted(absent.sum(), 'record')} of an absence.")
        label = None if options.positives_only else _label_column(attributes, options)
        if label is None:
            return cls(~absent, none, none, replace(options, positives_only=True), notes)
        classes = Classes.of(attributes[label])
        if not classes.counts:
            raise OccError(f"Column {quoted(label)} is empty.", "label")
        named = options.positive or (tuple(classes.counts) if len(classes.counts) == 1 else ())
        positive, negative = classes.resolve(named, options.negative)
        area = classes.resolve(positive, options.area)[1]
        options = replace(options, label=label, positive=positive, negative=negative, area=area)
        masks = classes.rows(positive) & ~absent, classes.rows(negative), classes.rows(area)
        return cls(*masks, options, notes)


def likely_label(attributes: pd.DataFrame) -> tuple[list[str], str | None]:
    """The columns that could tell classes apart, and the obvious one if there is one."""
    for wanted in SPECIES_COLUMNS:
        for name in attributes.columns:
            if "".join(words_of(name)) == wanted:
                # Authors, subspecies and capitals do not make another species.
                species = {tuple(words_of(str(v))[:2]) for v in attributes[name].dropna().unique()}
                if len(species) > 1:
                    return [name], name
                attributes = attributes[[c for c in attributes.columns if is_label_name(c)]]
                break
    serial = [n for n, column in attributes.items() if named_as_identifier(n) and column.is_unique]
    varied = attributes.loc[:, attributes.nunique(dropna=False) > 1]
    varied = varied.drop(columns=serial, errors="ignore")
    if len(named := [name for name in varied.columns if is_label_name(name)]) == 1:
        return named, named[0]
    return label_candidates(varied)


def _label_column(attributes: pd.DataFrame, options: MapOptions) -> str | None:
    if options.label:
        return find_columns([options.label], attributes.columns.tolist())[0]
    candidates, obvious = likely_label(attributes)
    if values := (*options.positive, *options.negative, *options.area):
        holders = [name for name, column in attributes.items() if Classes.of(column).among(values)]
        if not holders:
            raise OccError(f"No column of the shapes holds {listed(values)}.", "positive")
        candidates = holders
        obvious = holders[0] if len(holders) == 1 else obvious if obvious in holders else None
    if candidates and obvious is None:
        raise OccError(
            f"Say which column holds the class: it could be {listed(candidates)}. "
            "Or say that every shape is a positive.",
            "label",
            "positives_only",
        )
    return obvious


def _absences(attributes: pd.DataFrame) -> Bools:
    """GBIF downloads include surveys that did not find the species."""
    for name, column in attributes.items():
        if "".join(words_of(name)) == "occurrencestatus":
            return Classes.of(column).rows(["absent"])
    return np.zeros(len(attributes), bool)
