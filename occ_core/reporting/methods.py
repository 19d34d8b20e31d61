"""The report's methods paragraph, and its account of what was measured and what was assumed."""

import numpy as np

from occ_core import __version__
from occ_core.data.wording import counted
from occ_core.figures.parameters import method_title, model_title
from occ_core.reporting.checks import Tally, with_interval
from occ_core.reporting.summary import goal_line
from occ_core.searching.result import SearchResult
from occ_core.selection.background import Background
from occ_core.selection.choice import NO_SIGNAL, Choice, percent

_TASKS = {
    Background.UNLABELED: "positive-unlabeled",
    Background.NEGATIVES: "binary",
    Background.ARTIFICIAL: "one-class",
}


def methods_paragraph(result: SearchResult, choice: Choice) -> str:
    """In the words of a paper: the data, the search, the checks, the choice and its figures."""
    parts = _data(result), _search(result), _checks(result), _chosen(result, choice)
    return " ".join(filter(None, [*parts, _figures(choice), *_assumed(result, choice)]))


def basis(result: SearchResult, choice: Choice) -> dict[str, list[str]]:
    """What was measured, what was only estimated, and what both rest on."""
    measured = [
        f"The share of the labeled positives that are accepted ({percent(choice.tpr)}), and of the "
        f"{choice.background.wording.rows} ({percent(choice.ppp)}). Each row was scored by a model "
        "that had not seen its fold."
    ]
    estimated, figures = [], "Recall, precision, the share of positives and the positives missed"
    if choice.measured:
        drawn = counted(Tally.of(result.answers).drawn, "unlabeled row")
        measured.append(f"{figures}, from the answers for {drawn} drawn at random.")
    elif choice.share:
        given = "the share that you entered" if choice.entered_share else "the scores"
        estimated.append(f"{figures}, from {given}. Checking rows would measure them.")
    else:
        estimated.append("The recall on new rows, which allows for the luck of the best model.")
    return {"Measured": measured, "Estimated": estimated, "Assumed": _assumed(result, choice)}


def _data(result: SearchResult) -> str:
    dataset, searched = result.dataset, len(result.rows)
    counts = {
        "labeled positive": dataset.positives,
        "unlabeled row": dataset.unlabeled,
        "known negative": dataset.negatives,
    }
    rows = _joined([counted(count, noun) for noun, count in counts.items() if count])
    text = (
        f"We built a {_TASKS[result.matrix.background]} classifier with OCC Workbench "
        f"{__version__}, from {rows}, described by {counted(len(dataset.features), 'predictor')}."
    )
    reserved = len(result.record.sample.reserved)
    if reserved:
        text += f" We set aside {counted(reserved, 'positive')} before the search."
    if searched + reserved < len(dataset.y):
        text += f" The search used a random sample of {searched:,} rows."
    return text


def _search(result: SearchResult) -> str:
    matrix = result.matrix
    single = matrix.without_ensembles()
    kinds = dict.fromkeys(method_title(matrix.specs[model].method) for model in single)
    against = "" if matrix.background.is_real else ", against artificial outliers"
    return (
        f"We compared {counted(len(single), 'model')} ({', '.join(kinds)}) by "
        f"{len(np.unique(matrix.folds))}-fold cross-validation{against}, with "
        f"{_folds(result)} and random seed {result.record.settings.seed}."
    )


def _folds(result: SearchResult) -> str:
    dataset, roles = result.dataset, result.dataset.roles
    if dataset.folds is not None:
        return "folds that we assigned beforehand"
    if dataset.groups is None:
        return "rows assigned to folds at random"
    if roles.folds_follow == "group":
        # Each row without a group is one of its own, so a count of all groups would mislead.
        held = counted(len(np.unique(dataset.groups[dataset.y > 0])), "group")
        return f"each group in “{roles.group}” kept within one fold (the positives lie in {held})"
    count = len(np.unique(dataset.groups))
    kinds = {
        "coordinates": f"{count:,} spatial blocks",
        "time": f"{count:,} blocks of time",
        "order": f"{count:,} blocks of consecutive rows",
    }
    return (
        f"each of {kinds.get(roles.folds_follow or '', f'{count:,} groups')} kept within one fold"
    )


def _checks(result: SearchResult) -> str:
    tally, sentences = Tally.of(result.answers), []
    if tally.drawn:
        rounds = {each.round for each in result.answers if each.is_drawn and each.is_decided}
        sentences.append(
            f"We determined the class of {counted(tally.drawn, 'unlabeled row')}, drawn at random "
            f"with known, unequal probabilities in {counted(len(rounds), 'round')}."
        )
    if tally.picked:
        sentences.append(
            f"We checked {counted(tally.picked, 'row')} of our own choosing, which did not count "
            "as a random sample."
        )
    if tally.answered:
        unsure = (
            f", and {tally.cannot_tell:,} more could not be decided" if tally.cannot_tell else ""
        )
        sentences.append(f"Of the checked rows, {tally.yes:,} proved positive{unsure}.")
    return " ".join(sentences)


def _chosen(result: SearchResult, choice: Choice) -> str:
    lesson = result.record.lessons.get(choice.model)
    model = result.record.base_of(choice.model)
    members = result.members(model)
    name = model_title(result.matrix.specs[model])
    if len(members) > 1:
        kinds = dict.fromkeys(method_title(result.matrix.specs[each].method) for each in members)
        name = f"an ensemble of {len(members)} models ({', '.join(kinds)})"
    why = ", which ranked first by its held-out scores" if model == _best_searched(result) else ""
    text = f"We chose {name}{why}."
    if lesson:
        text += (
            " Its scores were then corrected by a model trained on "
            f"{counted(len(lesson), 'answer')}, fold by fold, so that no answer both trained and "
            "evaluated the same score."
        )
    by_hand = choice.goal is None and choice.guarantee is None
    aim = "by hand" if by_hand else f"for the goal “{goal_line(choice)}”"
    if choice.goal and choice.goal.is_balance:
        is_real = choice.background.is_real
        aim = "to balance precision and recall" if is_real else "to keep 90% of the positives"
    return f"{text} The threshold, {choice.threshold:.4g}, was set {aim}."


def _best_searched(result: SearchResult) -> int:
    return int(result.ranked(result.matrix.unlearned())[0])


def _figures(choice: Choice) -> str:
    if not choice.has_figures:
        return NO_SIGNAL
    which = "" if choice.counts_all_positives else " for positives like the labeled ones"
    figures = [f"a recall of {with_interval(choice.expected_tpr)}{which}"]
    if choice.precision and choice.ppp:
        figures.append(f"a precision of {with_interval(choice.precision)}")
    if choice.share and not choice.entered_share:
        figures.append(f"a share of positives of {with_interval(choice.share)}")
    how = "From the checked rows we measured" if choice.measured else "We estimated"
    promise = f" {choice.guarantee.promise}" if choice.guarantee else ""
    return (
        f"It accepts {percent(choice.ppp)} of the {choice.background.wording.rows}. "
        f"{how} {_joined(figures)}; brackets give 90% intervals.{promise}"
    )


def _assumed(result: SearchResult, choice: Choice) -> list[str]:
    dataset, tally = result.dataset, Tally.of(result.answers)
    is_random = dataset.groups is None and dataset.folds is None
    lines = [
        "Rows are assumed to be independent of one another."
        if is_random
        else "Rows in different folds are assumed to be independent of one another."
    ]
    if choice.measured:
        lines.append(
            "The answers are assumed to be right. Between checked rows, the chance of being "
            "positive is interpolated along the score by a Bayesian model."
        )
        if tally.cannot_tell:
            lines.append("Undecided rows are assumed to resemble decided ones of a like score.")
    elif choice.entered_share:
        lines.append(
            f"The share of positives among the unlabeled rows, {choice.entered_share * 100:g}%, "
            "was supplied and not measured."
        )
    else:
        lines.append(
            "The labeled positives are assumed to be a fair sample of all positives. This was not "
            "tested; if it is untrue, more positives are missed than stated."
        )
    return lines


def _joined(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
