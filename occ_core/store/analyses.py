"""Saved analyses: their data, searches and choices, and who may see or change them."""

import json
import secrets
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from occ_core.arrays import State
from occ_core.data.dataset import Dataset
from occ_core.data.source import Source
from occ_core.errors import OccError
from occ_core.searching.result import SearchResult
from occ_core.searching.settings import Settings
from occ_core.store.answers import AnswerLog, insert_answers
from occ_core.store.database import default_home, explaining_full_disk
from occ_core.store.folder import Folder
from occ_core.store.jobs import JobQueue
from occ_core.store.records import ACTIVE, Analysis, NamedChoice, SavedAnswer, Search, Status, View
from occ_core.store.sql_rows import (
    analysis_of,
    choice_of,
    clean_name,
    clean_note,
    insert_choice,
    insert_search,
    search_of,
    view_text,
)


class Store:
    """The analyses under `home` (by default `OCC_HOME`), as `user` may see and change them.

    Without a user, everything is allowed: that is the command line, and a dashboard without
    personal logins. A user may change their own analyses, and read by id those that are shared
    or belong to nobody. Visitors who share a key are told apart by `browser`, only so that each
    keeps their own views.
    """

    def __init__(
        self, home: str | Path | None = None, user: str | None = None, browser: str | None = None
    ) -> None:
        self.home = Path(home).absolute() if home else default_home()
        self.user, self._browser = user, browser
        self.queue = JobQueue(self.home)
        self._database = self.queue.database

    def create(self, source: Source, name: str = "", dataset: Dataset | None = None) -> str:
        """Save a new analysis and return its id. Pass `source.dataset()` if you have it already."""
        data = dataset or source.dataset()
        return self.add(name or source.name, data, lambda new: new.write_data(source, data))

    def add(
        self,
        name: str,
        dataset: Dataset,
        fill: Callable[[Folder], None],
        searches: Sequence[Search] = (),
        choices: Sequence[NamedChoice] = (),
        answers: Sequence[SavedAnswer] = (),
    ) -> str:
        """Add an analysis whose files `fill` writes. It appears whole or not at all."""
        analysis_id, now = secrets.token_hex(16), time.time()
        counts = dataset.positives, dataset.unlabeled, len(dataset.features)
        draft = self.home / "scratch" / analysis_id
        try:
            with explaining_full_disk():
                for parent in ("scratch", "analyses"):
                    (self.home / parent).mkdir(mode=0o700, exist_ok=True)
                draft.mkdir(mode=0o700)
                fill(Folder(draft))
                with self._database.transaction() as connection:
                    connection.execute(
                        "INSERT INTO analyses VALUES (?, ?, ?, 0, ?, ?, ?, ?, ?, 0, 0)",
                        (analysis_id, clean_name(name), self.user, now, now, *map(int, counts)),
                    )
                    for search in searches:
                        insert_search(connection, analysis_id, search)
                    for choice in choices:
                        insert_choice(connection, analysis_id, choice)
                    insert_answers(connection, analysis_id, answers)
                    draft.rename(self.home / "analyses" / analysis_id)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        return analysis_id

    def get(self, analysis_id: str) -> Analysis:
        rows = self._database.read(
            "SELECT * FROM analyses WHERE id = ?1 AND "
            "(?2 IS NULL OR owner IS NULL OR owner = ?2 OR shared)",
            *(analysis_id, self.user),
        )
        if not rows:
            # One message for both cases, so that an id tells a stranger nothing.
            raise OccError("This analysis has been deleted, or has not been shared with you.")
        return analysis_of(rows[0], self.user)

    def analyses(self) -> list[Analysis]:
        """The user's own analyses, the most recently changed first."""
        query = "SELECT * FROM analyses WHERE ?1 IS NULL OR owner = ?1 ORDER BY changed DESC"
        return [analysis_of(row, self.user) for row in self._database.read(query, self.user)]

    def rename(self, analysis_id: str, name: str) -> None:
        self._check_owner(analysis_id)
        self._database.write(
            "UPDATE analyses SET name = ? WHERE id = ?", clean_name(name), analysis_id
        )

    def share(self, analysis_id: str, shared: bool = True) -> None:
        self._check_owner(analysis_id)
        self._database.write("UPDATE analyses SET shared = ? WHERE id = ?", shared, analysis_id)

    def let_readers_answer(self, analysis_id: str, allowed: bool = True) -> None:
        self._check_owner(analysis_id)
        statement = "UPDATE analyses SET readers_may_answer = ? WHERE id = ?"
        self._database.write(statement, allowed, analysis_id)

    def copy(self, analysis_id: str) -> str:
        """Make the user a private copy, with every result, named choice and answer."""
        original = self.folder(analysis_id)
        searches = [search for search in self.searches(analysis_id) if search.models]
        return self.add(
            f"Copy of {self.get(analysis_id).name}",
            original.dataset(),
            lambda new: new.copy_from(original, [search.number for search in searches]),
            searches,
            self.choices(analysis_id),
            self.answer_log(analysis_id).saved(),
        )

    def delete(self, analysis_id: str) -> None:
        self._check_owner(analysis_id)
        folder = self.folder(analysis_id)
        # The files go first, which on a full disk makes room for the index to change.
        shutil.rmtree(folder.path, ignore_errors=True)
        self._database.write("DELETE FROM analyses WHERE id = ?", analysis_id)
        if folder.path.exists():  # a running search was writing to it
            shutil.rmtree(folder.path)
        folder.forget()

    def folder(self, analysis_id: str) -> Folder:
        return Folder(self.home / "analyses" / self.get(analysis_id).id)

    def source(self, analysis_id: str) -> Source:
        return self.folder(analysis_id).source()

    def dataset(self, analysis_id: str) -> Dataset:
        return self.folder(analysis_id).dataset()

    def answer_log(self, analysis_id: str) -> AnswerLog:
        """The checked rows. They belong to the data, so every search of it shares them."""
        return AnswerLog(self._database, self.get(analysis_id), self.user)

    def searches(self, analysis_id: str) -> list[Search]:
        """Oldest first."""
        query = "SELECT * FROM searches WHERE analysis = ? ORDER BY number"
        found = [search_of(row) for row in self._database.read(query, self.get(analysis_id).id)]
        if self._browser is None:
            return found
        query = "SELECT search, view FROM views WHERE analysis = ? AND browser = ?"
        rows = self._database.read(query, analysis_id, self._browser)
        own = {row["search"]: json.loads(row["view"]) for row in rows}
        return [replace(search, view=own.get(search.number, search.view)) for search in found]

    def search(self, analysis_id: str, number: int | None = None) -> Search | None:
        """One search, by default the latest; None if there has been none."""
        found = [each for each in self.searches(analysis_id) if number in (None, each.number)]
        if number is not None and not found:
            raise OccError(f"This analysis has no search number {number}.")
        return found[-1] if found else None

    def result(self, analysis_id: str, number: int | None = None) -> SearchResult | None:
        """With every answer so far, so its figures are measured once rows have been checked."""
        search = self.search(analysis_id, number)
        if search is None or not search.models:
            return None
        stored = self.folder(analysis_id).result(search.number)
        return self.answer_log(analysis_id).applied_to(stored)

    def status(self, analysis_id: str, number: int | None = None) -> Status | None:
        search = self.search(analysis_id, number)
        return self.queue.status(search) if search else None

    def submit(self, analysis_id: str, settings: Settings) -> int:
        """Queue a search for a dashboard's worker, and return its number."""
        return self._queue(analysis_id, {"settings": settings.state()})

    def extend(self, analysis_id: str, grid: dict[str, Any], number: int | None = None) -> int:
        """Queue a search that adds the models of `grid` to an earlier result."""
        base = self.search(analysis_id, number)
        if base is None or not base.models:
            raise OccError("There is no result to extend yet.")
        return self._queue(analysis_id, {"base": base.number, "grid": grid})

    def cancel(self, analysis_id: str, number: int | None = None) -> None:
        self._check_owner(analysis_id)
        self._database.write(
            "UPDATE searches SET state = "
            "CASE state WHEN 'queued' THEN 'cancelled' ELSE 'cancelling' END WHERE "
            "analysis = ? AND number = coalesce(?, number) AND state IN ('queued', 'running')",
            *(analysis_id, number),
        )

    def retry(self, analysis_id: str, number: int | None = None) -> int:
        """Carry on with a failed or cancelled search, and return the number it then has."""
        self._check_owner(analysis_id)
        search = self.search(analysis_id, number)
        if search is None or self.queue.status(search).state not in ("failed", "cancelled"):
            raise OccError("Only a failed or cancelled search can be taken up again.")
        if search.models:  # links may point to its partial result
            return self._queue(analysis_id, search.request)
        self._database.write(
            "UPDATE searches SET state = 'queued', error = NULL, queued = ? "
            "WHERE analysis = ? AND number = ?",
            *(time.time(), analysis_id, search.number),
        )
        return search.number

    def save_result(
        self, analysis_id: str, result: SearchResult, learned_from: int | None = None
    ) -> int:
        """Keep a result that was computed elsewhere, as `occ search` does, and its answers."""
        request: State = {"settings": result.record.settings.state()}
        if learned_from:
            request["learned_from"] = learned_from
        number = self._add_search(analysis_id, request, "cancelled")
        if result.answers:
            self.answer_log(analysis_id).adopt(result.answers)
        self.folder(analysis_id).write_result(number, replace(result.record, answers=()))
        search = self.search(analysis_id, number)
        assert search is not None
        self.queue.end(search, "done", len(result.matrix.specs))
        return number

    def save_view(self, analysis_id: str, number: int, view: View) -> None:
        """Keep the view that the search opens with when a link does not name one."""
        self._check_owner(analysis_id)
        if self._browser is None:
            statement = "UPDATE searches SET view = ? WHERE analysis = ? AND number = ?"
            self._database.write(statement, view_text(view), analysis_id, number)
        else:
            statement = "INSERT OR REPLACE INTO views VALUES (?, ?, ?, ?)"
            self._database.write(statement, analysis_id, self._browser, number, view_text(view))

    def choices(self, analysis_id: str) -> list[NamedChoice]:
        query = "SELECT * FROM choices WHERE analysis = ? ORDER BY created"
        return [choice_of(row) for row in self._database.read(query, self.get(analysis_id).id)]

    def name_choice(
        self, analysis_id: str, number: int, name: str, view: View, note: str = ""
    ) -> None:
        self._check_owner(analysis_id)
        search = self.search(analysis_id, number)
        if search is None or not search.models:
            raise OccError("There is no result to choose from yet.")
        with self._database.transaction() as connection:
            choice = NamedChoice(number, name, note, view, time.time())
            insert_choice(connection, analysis_id, choice)

    def set_note(self, analysis_id: str, name: str, note: str) -> None:
        self._check_owner(analysis_id)
        statement = "UPDATE choices SET note = ? WHERE analysis = ? AND name = ?"
        self._database.write(statement, clean_note(note), analysis_id, name)

    def delete_choice(self, analysis_id: str, name: str) -> None:
        self._check_owner(analysis_id)
        statement = "DELETE FROM choices WHERE analysis = ? AND name = ?"
        self._database.write(statement, analysis_id, name)

    def _check_owner(self, analysis_id: str) -> None:
        if not self.get(analysis_id).may_change:
            raise OccError("Only its owner can change this analysis. Make a copy to work on.")

    def _queue(self, analysis_id: str, request: State) -> int:
        for search in self.searches(analysis_id):
            if search.state in ACTIVE and self.queue.status(search).active:
                self._check_owner(analysis_id)
                raise OccError("This analysis has a search under way. Wait for it, or cancel it.")
        return self._add_search(analysis_id, request, "queued")

    def _add_search(self, analysis_id: str, request: State, state: str) -> int:
        self._check_owner(analysis_id)
        now = time.time()
        with self._database.transaction() as connection:
            connection.execute("UPDATE analyses SET changed = ? WHERE id = ?", (now, analysis_id))
            query = "SELECT coalesce(max(number), 0) + 1 FROM searches WHERE analysis = ?"
            number: int = connection.execute(query, [analysis_id]).fetchone()[0]
            connection.execute(
                "INSERT INTO searches (analysis, number, request, state, queued) "
                "VALUES (?, ?, ?, ?, ?)",
                (analysis_id, number, json.dumps(request), state, now),
            )
        return number
