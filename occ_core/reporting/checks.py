"""What the Check page, the command line and the report say about checked rows, in plain text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self
from weakref import WeakKeyDictionary

import pandas as pd

from occ_core.checking.answers import CANNOT_TELL, NO, YES, Answer
from occ_core.checking.contradiction import Contradiction, Difference
from occ_core.checking.outlook import Measured
from occ_core.checking.posterior import ENOUGH_DRAWN
from occ_core.data.wording import counted
from occ_core.searching.result import SearchResult
from occ_core.selection.choice import Choice, percent
from occ_core.selection.estimate import Estimate
from occ_core.selection.ranking import Ranking
from occ_core.store.answers import Outcome

_OUTCOMES: dict[Outcome, str] = {
    "drawn": "New answers for drawn rows",
    "picked": "New answers for rows that you picked",
    "changed": "Earlier answers changed",
    "repeated": "Saved already",
    "refused": "Not changed, since someone else gave them",
}
PICKED_NOTE = "Picked rows teach the model and count as found, but are no fair sample."
# Kept by the ranking, which a result shares with the same result under any other answers.
_earlier = WeakKeyDictionary[Ranking, dict[int, SearchResult]]()
HISTORY_NOTE = (
    "Each figure of the present choice, with its 90% interval, as the answers came in. The start "
    "allows for labeled positives that are not typical, so it can differ from the first estimate."
)


@dataclass(frozen=True)
class Tally:
    """Counts of rows. `drawn` and `picked` together are the answers of yes or no."""

    yes: int
    no: int
    cannot_tell: int
    waiting: int
    drawn: int
    picked: int

    @classmethod
    def of(cls, answers: Sequence[Answer]) -> Self:
        verdicts = Counter(answer.verdict for answer in answers)
        drawn = Counter(answer.is_drawn for answer in answers if answer.is_decided)
        yes, no, unsure, waiting = (verdicts[each] for each in (YES, NO, CANNOT_TELL, None))
        return cls(yes, no, unsure, waiting, drawn[True], drawn[False])

    @property
    def answered(self) -> int:
        return self.yes + self.no + self.cannot_tell

    @property
    def line(self) -> str:
        if not self.answered:
            return "No row has been checked yet."
        unsure = f", {self.cannot_tell:,} cannot tell" if self.cannot_tell else ""
        line = f"{counted(self.answered, 'row')} checked: {self.yes:,} yes, {self.no:,} no{unsure}."
        return f"{line} Picked by you: {self.picked:,}. {PICKED_NOTE}" if self.picked else line

    @property
    def to_measure(self) -> str:
        """For as long as the figures are estimates."""
        more = " more" if self.drawn else ""
        needed = counted(ENOUGH_DRAWN - self.drawn, f"{more} drawn row".strip())
        return f"The figures are estimates until you answer yes or no for {needed}."


@dataclass(frozen=True)
class CheckFindings:
    """What the answers show about one choice."""

    tally: Tally
    measured: Measured
    history: pd.DataFrame
    contradiction: str | None
    differences: pd.DataFrame | None  # the columns in which the missed positives differ, as text

    @property
    def list_line(self) -> str:
        if not self.measured.is_measured:
            return self.tally.to_measure
        return (
            "Checked rows keep their answers in the scored list, so the list holds "
            f"{with_interval(self.measured.list_recall)} of the positives, at a precision of "
            f"{with_interval(self.measured.list_precision)}."
        )


def basis_line(result: SearchResult, choice: Choice) -> str:
    """Whether the choice's figures are measured or estimated, in a few words."""
    if not choice.measured:
        return "Estimated"
    tally = Tally.of(result.answers)
    if tally.drawn and tally.picked:
        return f"Measured on {counted(tally.drawn, 'drawn row')}, besides {tally.picked:,} picked"
    return f"Measured on {counted(tally.drawn + tally.picked, 'checked row')}"


def findings_of_checks(result: SearchResult, choice: Choice) -> CheckFindings | None:
    """None until a row has an answer."""
    if not (tally := Tally.of(result.answers)).answered:
        return None
    review = result.review()
    found = review.contradiction(choice)
    return CheckFindings(
        tally,
        review.measure(choice),
        review.history(choice),
        _contradiction_line(found, choice) if found else None,
        _difference_table(found.differences) if found and found.differences else None,
    )


def learning_table(result: SearchResult, choice: Choice) -> pd.DataFrame | None:
    """Before beside after, as text. None unless the chosen model has learned from answers."""
    if choice.model not in result.record.lessons:
        return None
    review, goal, share = result.review(), choice.goal, choice.entered_share
    first, latest = (_before(result, model) for model in (min(result.record.lessons), choice.model))
    latest = latest.with_answers(result.answers)
    stages = {
        "Before any check": first.recommend(goal, positive_share=share),
        "Before learning": latest.recommend(goal, positive_share=share),
        "After learning": choice,
    }
    columns = {}
    for stage, chosen in stages.items():
        measured = review.measure(chosen)
        missed = measured.missed
        columns[stage] = {
            "Positives found": with_interval(measured.recall),
            "Precision": with_interval(measured.precision),
            "F1": f"{measured.f1.value:.2f} ({measured.f1.low:.2f}–{measured.f1.high:.2f})",
            "Positives missed": f"{missed.value:,.0f} ({missed.low:,.0f}–{missed.high:,.0f})",
            "Rows flagged": percent(chosen.ppp),
        }
    return pd.DataFrame(columns)


def saved_line(outcomes: Counter[Outcome]) -> str:
    """What became of the answers in a sheet."""
    parts = [f"{text}: {outcomes[name]:,}." for name, text in _OUTCOMES.items() if outcomes[name]]
    return " ".join([*parts, PICKED_NOTE] if outcomes["picked"] else parts) or "Nothing was saved."


def needed_line(checks: int) -> str:
    """A forecast, so it is rounded up to two digits."""
    if not checks:
        return "The interval is that narrow already."
    step = 10 ** max(len(str(checks)) - 2, 0)
    return f"That takes about {counted(-(-checks // step) * step, 'more check')}."


def with_interval(share: Estimate) -> str:
    return f"{percent(share.value)} ({percent(share.low).removesuffix('%')}–{percent(share.high)})"


def _before(result: SearchResult, model: int) -> SearchResult:
    """The result as it was before this model was added, without answers."""
    known, record = _earlier.setdefault(result.ranking, {}), result.record
    if model not in known:
        lessons = {number: lesson for number, lesson in record.lessons.items() if number < model}
        matrix = record.matrix.first(model)
        known[model] = SearchResult(replace(record, matrix=matrix, answers=(), lessons=lessons))
    return known[model]


def _contradiction_line(found: Contradiction, choice: Choice) -> str:
    is_chosen = found.threshold == choice.threshold
    where = (
        "The model" if is_chosen else f"At the stricter threshold {found.threshold:.4g}, the model"
    )
    line = (
        f"Your answers show that the labeled positives are not a fair sample. {where} finds "
        f"{percent(found.labeled_recall.value)} of the labeled positives, but only "
        f"{with_interval(found.recall)} of the positives among the unlabeled rows."
    )
    if not found.differences:
        return f"{line} No single column sets the missed ones apart so far."
    columns = ", ".join(f"“{difference.column}”" for difference in found.differences)
    return (
        f"{line} The {found.missed:,} checked positives that score below most of the labeled ones "
        f"differ from them in {columns}."
    )


def _difference_table(differences: Sequence[Difference]) -> pd.DataFrame:
    def cell(difference: Difference, value: float | pd.Timestamp) -> str:
        if difference.level is not None:
            return f"{value:.0%} are “{difference.level}”"
        if isinstance(value, pd.Timestamp):
            return f"{value:%Y-%m-%d}"
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"

    rows = [
        (each.column, cell(each, each.labeled), cell(each, each.missed)) for each in differences
    ]
    return pd.DataFrame(rows, columns=["Column", "Typical of labeled", "Typical of missed"])
