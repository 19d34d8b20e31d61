"""Words on the pages: users' text kept literal, refusals, and the help for each term."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from occ_core.errors import OccError
from occ_core.reporting.glossary import GLOSSARY

APOLOGY = "Sorry, something went wrong here. The server's log has the details."

# Streamlit makes links, icons and arrows of these even when they are escaped.
_REWRITTEN = re.compile(r"://|www\.|\S@\S|:[\w+-]+:|^(<-|->|<->|--|>=|<=|~=)$", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*\[\]<>~$#|&]|:(?=\S)|(?<=:material)/|(?<![^\W_])_|_(?![^\W_])")
_ENDING = re.compile(r"(\.(csv|tsv|txt|gz|xlsx|parquet))+$", re.IGNORECASE)
_LIST_MARK = re.compile(r"^(\d*)([-+.)=])")


def plain(text: object) -> str:
    """Markdown that shows `text` as it is, on one line."""
    return _LIST_MARK.sub(r"\1\\\2", " ".join(map(_plain_word, str(text).split())))


def message(error: OccError) -> str:
    """The error as Markdown."""
    return plain(error)


@contextmanager
def showing_refusals() -> Iterator[None]:
    """Show a user's mistake in place and go on. It needs no traceback in the log."""
    try:
        yield
    except OccError as error:
        st.error(message(error))


def file_stem(name: str) -> str:
    """How the name of a download begins, for a file or an analysis of this name."""
    words = re.findall(r"\w+", _ENDING.sub("", name))
    return "-".join(words)[:60] or "analysis"


def help_for(term: str) -> str:
    """The glossary's entry, for a `help=` argument."""
    return plain(GLOSSARY[term].text)


def _plain_word(word: str) -> str:
    if _REWRITTEN.search(word):
        fence = "`" * (max(map(len, re.findall("`+", word)), default=0) + 1)
        return f"{fence} {word} {fence}"
    return _MARKUP.sub(r"\\\g<0>", word)
