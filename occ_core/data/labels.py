"""Which columns could be the label, and which of a label's values are positive."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from occ_core.arrays import Bools, Ints
from occ_core.data.levels import as_text, factorize, loose
from occ_core.data.names import words_of
from occ_core.data.wording import counted, listed, quoted
from occ_core.errors import OccError

MAX_CLASSES = 30
# Up to this many blanks for each -1 are labels that were forgotten, not the unlabeled rows.
STRAY_BLANKS = 0.05

CLEAR_NAMES = {"label", "labels", "labeled", "labelled", "class", "target", "truth", "positive"}
CLEAR_NAMES |= {"presence", "occurrence", "pu"}
# These are often something else: a coordinate, a state, a treatment's result.
LABEL_NAMES = CLEAR_NAMES | {"y", "pa", "present", "outcome"}
SPECIES_WORDS = {"species", "taxon", "sp", "spp", "scientific"}
# Whole numbers with more values than this are counts, unless their name says otherwise.
MAX_NUMBERED_CLASSES = 10
# A column of one of these ranks (see `_rank`) is the obvious label, unless another column has the
# rank given for it or a better one. A column of any other rank is never obvious.
LAST_RIVAL_RANK = {1: 1, 2: 2, 3: 4}

# Values are compared in their loose spelling, in which true is 1 and false is 0.
POSITIVE = {"1", "yes", "y", "t", "+", "p", "pos", "positive", "presence", "present", "target"}
POSITIVE |= {"labeled", "labelled"}
UNLABELED = {"u", "un", "unl", "unlabeled", "unlabelled", "unknown", "background", "bg"}
NEGATIVE = {"-1", "neg", "negative", "absence", "absent", "outlier"}
OTHER = {"0", "no", "n", "f", "-", "other", "none"}


@dataclass(frozen=True, eq=False)
class Classes:
    """The values of a label column. Spellings such as 'Yes' and 'yes' are one class."""

    column: str
    counts: dict[str, int]  # rows for each class, most common first
    codes: Ints  # each row's place in `counts`, or -1 if it is blank

    @classmethod
    def of(cls, column: pd.Series) -> Self:
        codes, texts = factorize(column)
        merged = pd.factorize(np.array([loose(text) for text in texts], dtype=object))[0]
        spellings = np.unique(merged, return_index=True)[1]
        codes = np.append(merged, -1)[codes]
        counts = np.bincount(codes[codes >= 0], minlength=len(spellings))
        order = np.argsort(-counts, kind="stable")
        named = {texts[spellings[place]]: int(counts[place]) for place in order if counts[place]}
        return cls(str(column.name), named, np.append(np.argsort(order), -1)[codes])

    @property
    def blanks(self) -> int:
        return len(self.codes) - sum(self.counts.values())

    def describe(self) -> str:
        """The values found, each with its number of rows."""
        values = list(self.counts.items())
        parts = [f"{quoted(value)} ({counted(n, 'row')})" for value, n in values[:MAX_CLASSES]]
        if len(values) > MAX_CLASSES:
            parts.append(f"{len(values) - MAX_CLASSES:,} more")
        if self.blanks:
            parts.append(f"blank ({counted(self.blanks, 'row')})")
        return ", ".join(parts)

    def among(self, values: Sequence[object]) -> tuple[str, ...]:
        """The classes that `values` name, as the column spells them."""
        wanted = {loose(as_text(value)) for value in values}
        return tuple(value for value in self.counts if loose(value) in wanted)

    def rows(self, values: Sequence[object]) -> Bools:
        chosen = self.among(values)
        return np.array([*(value in chosen for value in self.counts), False])[self.codes]

    def obvious_positive(self) -> tuple[str, ...]:
        """The value that can only mean positive, or none if the user has to say."""
        named = [value for value in self.counts if loose(value) not in UNLABELED]
        left = [value for value in named if loose(value) not in NEGATIVE | OTHER]
        if len(left) != 1:
            return ()
        # One value beside a few blanks may be a mere property of all rows, such as class Aves.
        is_marked = len(self.counts) > 1 or self.blanks > STRAY_BLANKS * len(self.codes)
        beside_unlabeled = len(named) == 1 and is_marked
        return (left[0],) if beside_unlabeled or loose(left[0]) in POSITIVE else ()

    def obvious_negative(self, positive: Sequence[str]) -> tuple[str, ...]:
        """Values such as -1 mark known negatives only if others mark the unlabeled rows."""
        rest = [value for value in self.counts if value not in positive]
        negative = tuple(value for value in rest if loose(value) in NEGATIVE)
        blanks_count = self.blanks > STRAY_BLANKS * sum(self.counts[value] for value in negative)
        return negative if blanks_count or len(negative) < len(rest) else ()

    def resolve(
        self, positive: Sequence[str], negative: Sequence[str] | None
    ) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The positive and the negative classes, from what the user said or what is obvious."""
        found = f"Column {quoted(self.column)} holds {self.describe()}."
        if absent := [value for value in (*positive, *(negative or ())) if not self.among([value])]:
            raise OccError(f"No row is labeled {listed(absent)}. {found}")
        positive = self.among(positive) or self.obvious_positive()
        if not positive:
            raise OccError(f"Say which value is positive. {found}", "positive")
        negative = self.obvious_negative(positive) if negative is None else self.among(negative)
        if both := [value for value in positive if value in negative]:
            raise OccError(f"{listed(both)} cannot be both positive and negative.")
        return positive, negative

    def labels(self, positive: Sequence[str], negative: Sequence[str]) -> Ints:
        """1 for a positive, -1 for a known negative and 0 for every other row."""
        return self.rows(positive).astype(np.int8) - self.rows(negative)


def is_label_name(name: str) -> bool:
    """`class` and `true_cover` are such names. `soil_class` and `water_present` are not."""
    words = words_of(name) or [""]
    is_qualified = words[-1] in ("label", "truth") or words[0] in ("true", "actual", "reference")
    return is_qualified or "".join(words) in CLEAR_NAMES


def label_candidates(frame: pd.DataFrame, count: int | None = None) -> tuple[list[str], str | None]:
    """The columns that could be the label, likeliest first, and the obvious one if there is one.

    With a `count`, that many rows are a file of positives, and the others a file of unlabeled rows.
    """
    if count is not None and count < len(frame):
        return _candidates_among_positives(frame[:count], frame[count:])
    found = class_columns(frame)
    ranks = {name: rank for name, classes in found.items() if (rank := _rank(classes, frame))}
    # Labels tend to come first or last. That orders the candidates, and decides nothing.
    ranked = sorted(ranks, key=lambda name: (ranks[name], name not in frame.columns[[0, -1]]))
    best = min(ranks.values(), default=0)
    rivals = [name for name in ranked if ranks[name] <= LAST_RIVAL_RANK.get(best, 0)]
    return ranked, rivals[0] if len(rivals) == 1 else None


def _rank(classes: Classes, frame: pd.DataFrame) -> int | None:
    """1 and 2: named as a label. 3: may be. 4: marks some rows. 5: any other few values."""
    name, count = "".join(words_of(classes.column)), len(classes.counts)
    if name == "y" and any(other.casefold() == "x" for other in frame) and count > 2:
        return None  # a coordinate
    if name in CLEAR_NAMES or (name == "y" and count <= 3):
        return 1 if name == "label" else 2
    marks = count == 1 and classes.blanks > 0
    if count < 2 and not marks:
        return None
    says_so = {loose(value) for value in classes.counts} & {"pos", "positive", "presence"}
    if (name in LABEL_NAMES and count <= 3) or (marks and says_so):
        return 3
    if marks or classes.obvious_positive() or is_label_name(classes.column):
        return 4
    is_text = frame[classes.column].dtype.kind not in "iuf"
    return 5 if is_text or count <= MAX_NUMBERED_CLASSES else None


def class_columns(frame: pd.DataFrame) -> dict[str, Classes]:
    def has_classes(column: pd.Series) -> bool:
        # Most columns are ruled out by their first rows.
        if column.dtype.kind == "M" or len(pd.unique(column.array[:200])) > MAX_CLASSES + 1:
            return False
        distinct = column.dropna().unique()
        if len(distinct) > min(MAX_CLASSES, max(2, len(column) // 2)):
            return False
        return column.dtype.kind != "f" or bool((np.rint(distinct) == distinct).all())

    return {name: Classes.of(column) for name, column in frame.items() if has_classes(column)}


def _candidates_among_positives(
    first: pd.DataFrame, second: pd.DataFrame
) -> tuple[list[str], str | None]:
    """Columns by which some rows of the first file may be no positives: absences, other species."""
    candidates, clear = [], []
    for name, classes in class_columns(first).items():
        words, theirs = words_of(name) or [""], Classes.of(second[name])
        if len(classes.counts) < 2:
            continue
        if words[-1] in LABEL_NAMES and (positive := classes.obvious_positive()):
            if not theirs.among(positive):
                candidates.append(name)
                if "".join(words) in CLEAR_NAMES:
                    clear.append(name)
        elif not theirs.among(list(classes.counts)) and (
            SPECIES_WORDS.intersection(words) or is_label_name(name) or theirs.among([*UNLABELED])
        ):
            candidates.append(name)
    return candidates, clear[0] if len(clear) == 1 else None
