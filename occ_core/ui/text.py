"""Words on the pages: users' text kept literal, and the help for each term."""

import re

from occ_core.reporting.glossary import GLOSSARY

# Streamlit makes links, icons and arrows of these even when they are escaped.
_REWRITTEN = re.compile(r"://|www\.|\S@\S|:[\w+-]+:|^(<-|->|<->|--|>=|<=|~=)$", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*\[\]<>~$#|&]|:(?=\S)|(?<=:material)/|(?<![^\W_])_|_(?![^\W_])")
_LIST_MARK = re.compile(r"^(\d*)([-+.)=])")


def plain(text: object) -> str:
    """Markdown that shows `text` as it is, on one line."""
    return _LIST_MARK.sub(r"\1\\\2", " ".join(map(_plain_word, str(text).split())))


def help_for(term: str) -> str:
    """The glossary's entry, for a `help=` argument."""
    return plain(GLOSSARY[term].text)


def _plain_word(word: str) -> str:
    if _REWRITTEN.search(word):
        fence = "`" * (max(map(len, re.findall("`+", word)), default=0) + 1)
        return f"{fence} {word} {fence}"
    return _MARKUP.sub(r"\\\g<0>", word)
