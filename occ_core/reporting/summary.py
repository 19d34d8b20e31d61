"""What the pages and the report say about a result, in plain text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from occ_core.applying.verdicts import TOO_MANY_GAPS
from occ_core.data.dataset import Dataset
from occ_core.data.wording import counted
from occ_core.figures.candidates import Candidates
from occ_core.figures.parameters import method_title, model_title
from occ_core.figures.planes import Plane, Surface
from occ_core.searching.result import SearchResult
from occ_core.selection.choice import Choice, percent
from occ_core.selection.estimate import CONFIDENCE, Estimate
from occ_core.selection.findings import Finding
from occ_core.selection.parameters import value_name
from occ_core.selection.subfronts import SubFront, ppp_needed

NO_BALANCE = "With positives alone there is nothing to balance, so nine in ten of them are kept."
SETTLED_BY_CHECKS = ("crowded", "few_hidden", "overlap")  # these findings doubt the share


@dataclass(frozen=True)
class Reading:
    """One headline number."""

    term: str  # a key of the glossary
    title: str
    value: str
    detail: str


def basis_word(choice: Choice) -> str:
    return "Measured" if choice.measured else "Estimated"


def readings(choice: Choice) -> list[Reading]:
    """What to expect of a choice on new rows. A model no better than chance has nothing to say."""
    if not choice.has_figures:
        return []
    wording = choice.background.wording
    shares = [
        ("recall", "Positives found", choice.expected_tpr),
        (wording.term, wording.title, choice.expected_ppp),
        ("precision", f"{basis_word(choice)} precision", choice.precision if choice.ppp else None),
        ("share", "Share of positives", None if choice.entered_share else choice.share),
    ]
    found = [
        Reading(term, title, percent(e.value), _interval(*_percents(e)))
        for term, title, e in shares
        if e
    ]
    if entered := choice.entered_share:
        found.append(
            Reading("share", "Share of positives", f"{entered * 100:g}%", "as you entered")
        )
    if left := choice.unfound:
        title = "Positives missed" if choice.counts_all_positives else "Positives missed, at least"
        detail = _interval(f"{left.low:,.0f}", f"{left.high:,.0f}")
        found.append(Reading("unfound", title, f"{left.value:,.0f}", detail))
    return found


def findings(result: SearchResult, choice: Choice) -> list[Finding]:
    """Reasons to doubt the choice. Doubts about the estimated share end when it is known."""
    settled = SETTLED_BY_CHECKS if choice.counts_all_positives else ()
    return [finding for finding in result.findings if finding.kind not in settled]


def model_line(result: SearchResult, model: int) -> str:
    spec, members = result.matrix.specs[model], result.members(model)
    if spec.base is not None:
        answers = counted(spec.params["answers"], "answer")
        return f"Model {model}: model {spec.base} after learning from {answers}"
    if len(members) > 1:
        kinds = dict.fromkeys(
            method_title(result.matrix.specs[member].method) for member in members
        )
        return f"Model {model}: an ensemble of {len(members)} ({', '.join(kinds)})"
    return f"Model {model}: {model_title(spec)}"


def choice_line(result: SearchResult, choice: Choice) -> str:
    f1 = (
        ""
        if choice.f1 is None or not (choice.ppp and choice.has_figures)
        else f" {basis_word(choice)} F1 {choice.f1:.2f}."
    )
    return f"{model_line(result, choice.model)}, at threshold {choice.threshold:.4g}.{f1}"


def goal_line(choice: Choice) -> str:
    if choice.guarantee:
        return f"Guaranteed recall: {choice.guarantee.recall * 100:g}%"
    if choice.goal is None:
        return "Picked by hand"
    if choice.goal.is_balance and not choice.background.is_real:
        return NO_BALANCE
    kind, target = choice.goal.kind, choice.goal.target
    number = f"{target * 100:g}%" if kind.value == "share" else f"{target:,g}"
    return f"{kind.title}: {number}" if kind.value else kind.title


def data_line(dataset: Dataset) -> str:
    counts = {
        "positive": dataset.positives,
        "unlabeled row": dataset.unlabeled,
        "known negative": dataset.negatives,
        "column": len(dataset.features),
    }
    return " · ".join(counted(count, noun) for noun, count in counts.items() if count)


def search_line(result: SearchResult) -> str:
    folds = len(np.unique(result.matrix.folds))
    models = counted(len(result.matrix.specs), "model")
    line = f"{data_line(result.dataset)} · {models} on {folds} folds"
    sampled = len(result.rows) + len(result.record.sample.reserved) < len(result.dataset.y)
    return f"{line} of a sample of {len(result.rows):,} rows" if sampled else line


def flagged_line(result: SearchResult, choice: Choice) -> str:
    """Counted on the very rows that are downloaded."""
    unlabeled = result.scored(choice)[result.dataset.y == 0]
    line = f"{unlabeled['accepted'].sum():,} of {len(unlabeled):,} unlabeled rows are flagged."
    left = unlabeled[unlabeled["accepted"] == 0]  # a checked row may be flagged despite its gaps
    if unjudged := int((left["status"].cat.codes == TOO_MANY_GAPS).sum()):
        return f"{line} Too many gaps to judge, and so not flagged: {counted(unjudged, 'row')}."
    return line


def boundary_line(plane: Plane, surface: Surface, threshold: float) -> str:
    missed = "The boundary does not cross this view, so there is no line to draw."
    parts = "" if surface.crosses(threshold) else missed, plane.caption, plane.slice_note
    return " ".join(filter(None, parts))


def front_line(candidates: Candidates) -> str:
    passing = " that pass the filter" if candidates.filtered else ""
    return (
        f"The front narrows {counted(candidates.count, 'candidate')} down to "
        f"{len(candidates.front):,}. Models that reach it: {len(candidates.front_models):,} of "
        f"{len(candidates.own):,}{passing}."
    )


def conventional_line(result: SearchResult, candidates: Candidates) -> str:
    """Whether the usual way of choosing, which never moves a threshold, reaches the front."""
    usual = result.conventional
    start = (
        f"The conventional choice (model {usual.model}, the best puF at a model's own threshold)"
    )
    if usual.model not in candidates.own["model"].to_numpy():
        return f"{start} does not pass the filter."
    ppp = float(candidates.position(usual.tpr, usual.ppp))
    needed = ppp_needed(candidates.front, np.array([usual.tpr, usual.tpr + 1e-9]))
    name = candidates.ppp_name
    if needed[0] < ppp - 1e-12:
        more, fewer = _told_apart(ppp, needed[0])
        line = (
            f"{start} is not on the front: at a held-out TPR of {percent(usual.tpr)} its {name} "
            f"is {more}, where the front's is {fewer}."
        )
    elif needed[1] <= ppp + 1e-12 and usual.tpr < 1:
        line = f"{start} is not on the front, which finds more positives for the same {name}."
    else:
        return f"{start} is on the front."
    if usual.model in candidates.front_models:
        return f"{line} At another threshold, that model reaches it."
    return line


def ties_line(result: SearchResult, model: int) -> str:
    others = len(result.tied) - 1
    if len(result.matrix.specs) == 1:
        return "This is the only model of the search."
    if result.matrix.specs[model].base is not None:
        return "This model has learned from checked rows. The front counts only the labeled ones."
    if model not in result.tied:
        return f"This model ranks the rows measurably worse than the best, model {result.best}."
    if not others:
        return "This model ranks the rows measurably better than every other."
    if model == result.best:
        ties = "1 other model is" if others == 1 else f"{others:,} other models are"
        return f"{ties} statistically tied with this one."
    return f"This model is statistically tied with the best, model {result.best}."


def sub_front_line(by: str, parts: Sequence[SubFront], ppp_name: str = "PPP") -> str:
    """What keeping only the best value would lose and save."""
    best = min(parts, key=lambda part: part.mean_loss)
    models = sum(len(part.models) for part in parts)
    return (
        f"Fixing {by} at {value_name(best.value)} leaves {len(best.models):,} of {models:,} models "
        f"and saves {best.fits_saved:,} fits. For the same TPR, that adds "
        f"{100 * best.mean_loss:.1f} percentage points of {ppp_name} on average, and "
        f"{100 * best.worst_loss:.1f} at worst."
    )


def _percents(estimate: Estimate) -> tuple[str, str]:
    low, high = percent(estimate.low), percent(estimate.high)
    return (low, high) if low != high else _told_apart(estimate.low, estimate.high)


def _told_apart(first: float, second: float) -> tuple[str, str]:
    """Two shares, with as many decimals as it takes to differ."""
    written = [(f"{first:.{digits}%}", f"{second:.{digits}%}") for digits in (1, 2, 3)]
    return next((pair for pair in written if pair[0] != pair[1]), written[0])


def _interval(low: str, high: str) -> str:
    return f"{CONFIDENCE:.0%} interval: {low.removesuffix('%')}–{high}" if low != high else ""
