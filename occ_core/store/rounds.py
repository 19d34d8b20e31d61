"""Dealing rounds and learning for a saved analysis, in the dashboard or on the command line."""

from threading import Lock

import numpy as np

from occ_core.checking.answers import Answer, next_round
from occ_core.checking.sheets import Reply
from occ_core.errors import OccError
from occ_core.searching.result import SearchResult
from occ_core.selection.choice import Choice
from occ_core.store.analyses import Store
from occ_core.store.answers import AnswerLog
from occ_core.store.records import Search

NOTHING_TO_CHECK = "This analysis has no unlabeled rows, so there is nothing to check."
_learning = Lock()


def deal_drawn(log: AnswerLog, result: SearchResult, count: int) -> int:
    """The rows that teach the most. Returns the round's number."""

    def dealer(answers: list[Answer]) -> list[Answer]:
        review = (result.with_answers(answers) if answers else result).review()
        review.draw(count)
        return review.answers[len(answers) :]

    result.population.prior  # noqa: B018 (the slow part, done before the store is locked)
    return log.deal(dealer)


def deal_top(log: AnswerLog, result: SearchResult, choice: Choice, count: int) -> int:
    """The highest scores that have not been dealt yet. They count as picked."""
    if count < 1:
        raise OccError("The number of rows must be 1 or more.")
    best_first = np.argsort(-result.scored(choice)["score"].to_numpy(), kind="stable")
    unlabeled = best_first[result.dataset.y[best_first] == 0]

    def dealer(answers: list[Answer]) -> list[Answer]:
        number = next_round(answers)
        free = unlabeled[~np.isin(unlabeled, [answer.row for answer in answers])]
        return [Answer(row, None, number) for row in free[:count].tolist()]

    return log.deal(dealer)


def has_new_answers(result: SearchResult) -> bool:
    """Whether there are answers of yes or no, and not just those that were last learned from."""
    decided = {answer for answer in result.answers if answer.is_decided}
    return bool(decided) and decided != set(result.record.lessons.get(result.best, ()))


def learn(store: Store, search: Search) -> int:
    """Save what a search learns from the answers as a new search, and return that one's number."""
    analysis = search.analysis
    with _learning:  # the second click of a double click finds what the first one made
        latest = store.searches(analysis)[-1]
        is_sequel = search.number in (latest.number, latest.request.get("learned_from"))
        done = store.result(analysis, latest.number) if is_sequel else None
        if done and done.best in done.record.lessons and not has_new_answers(done):
            return latest.number
        result = store.result(analysis, search.number)
        assert result is not None
        return store.save_result(analysis, result.learned(), learned_from=search.number)


def replies_of(log: AnswerLog, round_number: int) -> list[Reply]:
    """A round as it stands, for a sheet."""
    saved = log.saved(round_number)
    return [Reply(each.answer.row, each.answer.verdict, each.note) for each in saved]
