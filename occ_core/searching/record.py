"""What a search leaves behind: plain data, which the store can keep."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from occ_core.checking.answers import Answer
from occ_core.data.dataset import Dataset
from occ_core.models.spec import Spec
from occ_core.searching.sampling import Sample
from occ_core.searching.settings import Settings
from occ_core.searching.splits import SearchData
from occ_core.selection.matrix import ScoreMatrix


@dataclass(frozen=True)
class Failure:
    spec: Spec
    reason: str


@dataclass(frozen=True, eq=False, repr=False)
class SearchRecord:
    dataset: Dataset
    settings: Settings
    sample: Sample
    matrix: ScoreMatrix
    failed: Sequence[Failure]
    notes: list[str]  # what was left out, sampled or changed, in plain text
    answers: Sequence[Answer] = ()  # the checked rows, which measure the figures
    # For each model that learned from checked rows, the answers as they were then.
    lessons: Mapping[int, Sequence[Answer]] = field(default_factory=dict)

    def data(self) -> SearchData:
        """Made anew each time, since its encoded folds can be far larger than the score matrix."""
        return SearchData.of(self.dataset, self.sample, self.settings.seed)

    def base_of(self, model: int) -> int:
        """The model that this one started from, if it learned from checked rows; or else itself."""
        base = self.matrix.specs[model].base
        return model if base is None else base

    def member_specs(self, model: int) -> list[Spec]:
        return [self.matrix.specs[member] for member in self.matrix.members(model)]

    def joined(self, more: "SearchRecord") -> Self:
        """This record's models, followed by those of another on the same folds."""
        matrix, failed = self.matrix.joined(more.matrix), [*self.failed, *more.failed]
        return replace(self, matrix=matrix, failed=failed, notes=more.notes)
