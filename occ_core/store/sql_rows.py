"""Records to and from the index's rows, and the limits on the text that they hold."""

import json
import sqlite3

from occ_core.errors import OccError
from occ_core.store.records import Analysis, NamedChoice, Search, View

MAX_NAME = 200
MAX_NOTE = 5000
MAX_VIEW = 6000


def analysis_of(row: sqlite3.Row, user: str | None) -> Analysis:
    fields = dict(row)
    fields.update(shared=bool(row["shared"]), may_change=user in (None, row["owner"]))
    fields.update(readers_may_answer=bool(row["readers_may_answer"]))
    return Analysis(**fields)


def search_of(row: sqlite3.Row) -> Search:
    request, view = json.loads(row["request"]), json.loads(row["view"])
    return Search(
        row["analysis"], row["number"], request, row["state"], row["models"], view, row["queued"]
    )


def choice_of(row: sqlite3.Row) -> NamedChoice:
    view = json.loads(row["view"])
    return NamedChoice(row["search"], row["name"], row["note"], view, row["created"])


def insert_search(connection: sqlite3.Connection, analysis_id: str, search: Search) -> None:
    request, view = json.dumps(search.request), view_text(search.view)
    connection.execute(
        "INSERT INTO searches VALUES (?, ?, ?, ?, ?, ?, ?, 1, NULL, NULL)",
        (analysis_id, search.number, request, search.state, search.models, view, search.queued),
    )


def insert_choice(connection: sqlite3.Connection, analysis_id: str, choice: NamedChoice) -> None:
    name, note, view = clean_name(choice.name), clean_note(choice.note), view_text(choice.view)
    added = connection.execute(
        "INSERT OR IGNORE INTO choices VALUES (?, ?, ?, ?, ?, ?)",
        (analysis_id, choice.search, name, note, view, choice.created),
    )
    if not added.rowcount:
        raise OccError("Another choice already has this name.")


def clean_name(text: str) -> str:
    name = " ".join(text.split())[:MAX_NAME]
    if not name:
        raise OccError("The name cannot be empty.")
    return name


def clean_note(text: str) -> str:
    if len(text) > MAX_NOTE:
        raise OccError(f"A note can hold at most {MAX_NOTE:,} characters.")
    return text


def view_text(view: View) -> str:
    text = json.dumps(view)
    if len(text) > MAX_VIEW:
        raise OccError("This view has too many filters to be saved.")
    return text
