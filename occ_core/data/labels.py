"""Which column is the label, and which of its values are positive."""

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
OBVIOUS_RANK = 3
# Up to this many blanks for each -1 are labels that were forgotten, not the unlabeled rows.
STRAY_BLANKS = 0.05

LABEL_NAMES = {"label", "labels", "labeled", "labelled", "class", "target", "y", "truth"}
LABEL_NAMES |= {"presence", "present", "occurrence", "pa", "positive", "pu", "outcome"}
REMARK_WORDS = {"note", "notes", "comment", "comments", "remark", "remarks", "flag", "qc", "qa"}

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
        beside_unlabeled = len(named) == 1 and self.counts[left[0]] < len(self.codes)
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
    words = words_of(name)
    return "".join(words) in LABEL_NAMES or bool(
        words and words[-1] in LABEL_NAMES - {"y", "pa", "pu"}
    )


def label_candidates(frame: pd.DataFrame) -> tuple[list[str], str | None]:
    """The columns that could be the label, likeliest first, and the obvious one if there is one."""
    edges = {*frame.columns[:1], *frame.columns[-1:]}
    ranks = {
        name: rank
        for name, column in frame.items()
        if _could_be_classes(column) and (rank := _rank(column, name in edges))
    }
    ranked = sorted(ranks, key=ranks.__getitem__)
    best = [name for name in ranked if ranks[name] == ranks[ranked[0]] <= OBVIOUS_RANK]
    return ranked, best[0] if len(best) == 1 else None


def _could_be_classes(column: pd.Series) -> bool:
    if column.dtype.kind == "M":
        return False
    # Most columns are ruled out by their first rows.
    if len(pd.unique(column.array[:200])) > MAX_CLASSES + 1:
        return False
    distinct = column.dropna().unique()
    if len(distinct) > min(MAX_CLASSES, max(2, len(column) // 2)):
        return False
    return column.dtype.kind != "f" or bool((np.rint(distinct) == distinct).all())


def _rank(column: pd.Series, at_edge: bool) -> int | None:
    """1 for the likeliest label, up to 6 for the least; None if nothing speaks for it."""
    classes = Classes.of(column)
    name, count = "".join(words_of(classes.column)), len(classes.counts)
    if name in LABEL_NAMES:
        return 1 if name == "label" else 2
    if count == 1 and classes.blanks:  # a mark on some of the rows
        is_remark = REMARK_WORDS.intersection(words_of(classes.column))
        return 3 if classes.blanks > len(column) / 2 and not is_remark else 4
    if count < 2:
        return None
    if is_label_name(classes.column):
        return 4
    is_text = column.dtype.kind not in "iuf"
    if at_edge and (is_text or count <= MAX_CLASSES / 3):
        return 5
    return 6 if is_text or classes.obvious_positive() else None


def truth_column(others: pd.DataFrame, label: Classes, positive: Sequence[str]) -> str | None:
    """The column from which the labels were copied: it names the positive class in more rows."""
    if all(loose(value) in POSITIVE or loose(value).isdigit() for value in positive):
        return None  # 1 and yes are found in any column
    labeled = label.rows(positive)
    for name, column in others.select_dtypes("str").items():
        if (
            column[labeled].nunique() <= MAX_CLASSES
            and Classes.of(column).rows(positive)[labeled].all()
        ):
            return name
    return None
