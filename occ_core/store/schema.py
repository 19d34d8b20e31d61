"""The tables of the store's index. They are part of the store's format."""

import sqlite3

_VERSION_1 = """
CREATE TABLE analyses (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    owner TEXT,
    shared INTEGER NOT NULL DEFAULT 0,
    created REAL NOT NULL,
    changed REAL NOT NULL,
    positives INTEGER NOT NULL,
    unlabeled INTEGER NOT NULL,
    features INTEGER NOT NULL
);
CREATE TABLE searches (
    analysis TEXT NOT NULL REFERENCES analyses ON DELETE CASCADE,
    number INTEGER NOT NULL,
    request TEXT NOT NULL,
    state TEXT NOT NULL,
    models INTEGER NOT NULL DEFAULT 0,
    view TEXT NOT NULL DEFAULT '{}',
    queued REAL NOT NULL,
    share_done REAL NOT NULL DEFAULT 0,
    seconds_left REAL,
    error TEXT,
    PRIMARY KEY (analysis, number)
);
CREATE INDEX queue ON searches (state, queued);
CREATE TABLE choices (
    analysis TEXT NOT NULL REFERENCES analyses ON DELETE CASCADE,
    search INTEGER NOT NULL,
    name TEXT NOT NULL,
    note TEXT NOT NULL,
    view TEXT NOT NULL,
    created REAL NOT NULL,
    PRIMARY KEY (analysis, name)
);
"""

# `answers` has the rows that were dealt or checked, in the order in which they were dealt.
# `claims` says which browser tab is answering a round.
# `views` has each browser's last view of a search, on a server whose visitors share one key.
_VERSION_2 = """
ALTER TABLE analyses ADD COLUMN readers_may_answer INTEGER NOT NULL DEFAULT 0;
ALTER TABLE analyses ADD COLUMN answers_revision INTEGER NOT NULL DEFAULT 0;
CREATE TABLE answers (
    id INTEGER PRIMARY KEY,
    analysis TEXT NOT NULL REFERENCES analyses ON DELETE CASCADE,
    row INTEGER NOT NULL,
    verdict INTEGER,
    round INTEGER NOT NULL,
    chance REAL,
    note TEXT NOT NULL,
    who TEXT,
    answered REAL,
    UNIQUE (analysis, row)
);
CREATE TABLE claims (
    analysis TEXT NOT NULL REFERENCES analyses ON DELETE CASCADE,
    round INTEGER NOT NULL,
    user TEXT,
    tab TEXT NOT NULL,
    PRIMARY KEY (analysis, round)
);
CREATE TABLE views (
    analysis TEXT NOT NULL REFERENCES analyses ON DELETE CASCADE,
    browser TEXT NOT NULL,
    search INTEGER NOT NULL,
    view TEXT NOT NULL,
    PRIMARY KEY (analysis, browser, search)
);
"""

# What takes an index from each version to the next, starting with an empty one. A released step
# never changes. Statements end with a semicolon and hold no other.
STEPS = [_VERSION_1, _VERSION_2]
VERSION = len(STEPS)


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    """Call this inside a transaction, so that it happens whole and in one process only."""
    for version in range(version_of(connection), VERSION):
        for statement in STEPS[version].split(";"):  # `executescript` would end the transaction
            connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {version + 1}")
