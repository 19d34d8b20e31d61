"""The checked rows of one analysis. Each change is one transaction, so a kill loses none."""

import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal
from weakref import WeakKeyDictionary

from occ_core.checking.answers import Answer, next_round
from occ_core.checking.sheets import Reply
from occ_core.errors import OccError
from occ_core.searching.result import SearchResult
from occ_core.store.database import Database
from occ_core.store.records import Analysis, OpenRound, SavedAnswer
from occ_core.store.sql_rows import clean_note

# What became of a reply: it answered a dealt row, answered a row that nobody had drawn, changed an
# earlier answer, repeated one, or was not allowed to change someone else's.
Outcome = Literal["drawn", "picked", "changed", "repeated", "refused"]
# Given every answer so far, the rows of one more round.
Dealer = Callable[[list[Answer]], Sequence[Answer]]

# For each stored result in memory: a revision of the answers, and the result with those, if any.
_latest = WeakKeyDictionary[SearchResult, tuple[int, SearchResult | None]]()

MAY_NOT_ANSWER = "The owner has not let readers answer. Ask them, or make your own copy."
_ALL = "SELECT * FROM answers WHERE analysis = ? ORDER BY id"
_ROUND = "analysis = ? AND round = ?"


class AnswerLog:
    """As `user` may see and change it. Rows are positions in X."""

    def __init__(self, database: Database, analysis: Analysis, user: str | None) -> None:
        self._database, self._analysis, self._user = database, analysis, user

    def saved(self, round_number: int | None = None) -> list[SavedAnswer]:
        """The rows of one round, or of all, in the order in which they were dealt."""
        if round_number is None:
            return [_saved_of(row) for row in self._database.read(_ALL, self._analysis.id)]
        query = f"SELECT * FROM answers WHERE {_ROUND} ORDER BY id"
        return [_saved_of(r) for r in self._database.read(query, self._analysis.id, round_number)]

    def answers(self) -> list[Answer]:
        return [saved.answer for saved in self.saved()]

    def applied_to(self, result: SearchResult) -> SearchResult:
        """A stored result with the answers as they are now."""
        revision, latest = _latest.get(result, (None, None))
        if revision != self._analysis.answers_revision:
            answers = self.answers()
            latest = result.with_answers(answers) if answers else None
            _latest[result] = self._analysis.answers_revision, latest
        return latest or result

    def deal(self, dealer: Dealer) -> int:
        """Add a round and return its number. Colleagues deal in turn, so no row is dealt twice."""
        with self._changing() as connection:
            dealt = dealer([saved.answer for saved in self._by_row(connection).values()])
            if not dealt:
                raise OccError("No row is left to deal: each has an answer, or waits for one.")
            insert_answers(connection, self._analysis.id, map(SavedAnswer, dealt))
        return dealt[0].round

    def save(self, replies: Sequence[Reply], clear_notes: bool = False) -> Counter[Outcome]:
        """Keep a sheet's answers, all or none. Rows that were never dealt count as picked.

        A reply without a note keeps the earlier one, unless it is to `clear_notes`.
        """
        outcomes = Counter[Outcome]()
        with self._changing() as connection:
            known = self._by_row(connection)
            new_round = next_round(saved.answer for saved in known.values())
            for reply in replies:
                if reply.row not in known:
                    known[reply.row] = SavedAnswer(Answer(reply.row, None, new_round))
                    insert_answers(connection, self._analysis.id, [known[reply.row]])
                before = known[reply.row]
                if not (reply.note or clear_notes):
                    reply = replace(reply, note=before.note)
                outcomes[self._write(connection, before, reply)] += 1
        return outcomes

    def adopt(self, answers: Sequence[Answer]) -> None:
        """Keep those answers of a library's review that are not here yet, as later rounds."""
        with self._changing() as connection:
            known = self._by_row(connection)
            last = next_round(saved.answer for saved in known.values()) - 1
            new = [replace(a, round=last + a.round) for a in answers if a.row not in known]
            insert_answers(connection, self._analysis.id, map(SavedAnswer, new))

    def save_on_screen(self, reply: Reply, seen: int | None) -> SavedAnswer:
        """Answer a dealt row, or take the answer back. Returns what is then kept for the row.

        `seen` is the verdict that the screen showed. A colleague's newer one stays.
        """
        query = (
            "SELECT * FROM answers WHERE analysis = ? AND row = ?",
            (self._analysis.id, reply.row),
        )
        with self._changing() as connection:
            if (row := connection.execute(*query).fetchone()) is None:
                raise OccError("This row is no longer part of a round. Refresh the page.")
            if row["verdict"] in (None, seen, reply.verdict):
                self._write(connection, _saved_of(row), reply)
            return _saved_of(connection.execute(*query).fetchone())

    def open_rounds(self) -> list[OpenRound]:
        rows = self._database.read(
            "SELECT round, count(*), count(verdict), user, tab FROM answers LEFT JOIN claims "
            "USING (analysis, round) WHERE analysis = ? GROUP BY round "
            "HAVING count(verdict) < count(*) ORDER BY round",
            self._analysis.id,
        )
        return [OpenRound(*row) for row in rows]

    def claim(self, round_number: int, tab: str, previous: str | None = None) -> bool:
        """Make a round this tab's, unless a tab other than `previous` has got there first."""
        place = self._analysis.id, round_number
        self._require_right()
        with self._database.transaction() as connection:
            connection.execute(f"DELETE FROM claims WHERE {_ROUND} AND tab = ?", (*place, previous))
            statement = "INSERT OR IGNORE INTO claims VALUES (?, ?, ?, ?)"
            return bool(connection.execute(statement, (*place, self._user, tab)).rowcount)

    def release(self, round_number: int) -> None:
        """Leave a round to be answered on paper: no tab then turns to it unasked."""
        self._require_right()
        self._database.write(f"DELETE FROM claims WHERE {_ROUND}", self._analysis.id, round_number)

    def _write(self, connection: sqlite3.Connection, before: SavedAnswer, reply: Reply) -> Outcome:
        earlier = before.answer.verdict
        is_same = earlier == reply.verdict
        if earlier is not None and before.who != self._user and not self._analysis.may_change:
            return "repeated" if is_same else "refused"
        who, when = before.who, before.answered
        if not is_same:
            who, when = (None, None) if reply.verdict is None else (self._user, round(time.time()))
        connection.execute(
            "UPDATE answers SET verdict = ?, note = ?, who = ?, answered = ? "
            "WHERE analysis = ? AND row = ?",
            (reply.verdict, clean_note(reply.note), who, when, self._analysis.id, reply.row),
        )
        if earlier is None:
            return "drawn" if before.answer.is_drawn else "picked"
        return "repeated" if is_same else "changed"

    def _by_row(self, connection: sqlite3.Connection) -> dict[int, SavedAnswer]:
        return {row["row"]: _saved_of(row) for row in connection.execute(_ALL, [self._analysis.id])}

    def _require_right(self) -> None:
        if not self._analysis.may_answer:
            raise OccError(MAY_NOT_ANSWER)

    @contextmanager
    def _changing(self) -> Iterator[sqlite3.Connection]:
        self._require_right()
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE analyses SET answers_revision = answers_revision + 1, changed = ? "
                "WHERE id = ?",
                (time.time(), self._analysis.id),
            )
            yield connection


def insert_answers(
    connection: sqlite3.Connection, analysis_id: str, answers: Iterable[SavedAnswer]
) -> None:
    connection.executemany(
        "INSERT INTO answers VALUES "
        "(NULL, :analysis, :row, :verdict, :round, :chance, :note, :who, :answered)",
        ({"analysis": analysis_id, **vars(saved), **vars(saved.answer)} for saved in answers),
    )


def _saved_of(row: sqlite3.Row) -> SavedAnswer:
    answer = Answer(row["row"], row["verdict"], row["round"], row["chance"])
    return SavedAnswer(answer, row["note"], row["who"], row["answered"])
