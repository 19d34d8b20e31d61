"""The values of a category or a label as text, and when two spellings mean the same."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

import numpy as np
import pandas as pd

from occ_core.arrays import Ints

_NUMBER = re.compile(r"[+-]?\d{1,25}([.,]\d{0,25})?", re.ASCII)
# As spreadsheets write them in English, German, French, Spanish, Portuguese, Italian and Dutch.
_TRUE = ["true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"]
_FALSE = ["false", "falsch", "faux", "falso", "onwaar"]
TRUTH_VALUES = dict.fromkeys(_TRUE, "1") | dict.fromkeys(_FALSE, "0")


def as_text(value: object) -> str:
    """A value as a person would write it: 1.0 is '1', and a date at midnight has no time."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float | np.floating):
        return str(value + 0.0).removesuffix(".0")
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return unicodedata.normalize("NFC", str(value)).replace("\u00a0", " ").strip().rstrip("\0")


def loose(text: str) -> str:
    """What stays of a value when a spreadsheet or a typist spells it another way."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("−", "-").split())
    if _NUMBER.fullmatch(text):
        return f"{Decimal(text.replace(',', '.')).normalize() + 0:f}"
    return TRUTH_VALUES.get(text, text)


def factorize(values: pd.Series) -> tuple[Ints, list[str]]:
    """Each row's place in the list of distinct values, or -1 for a gap; and that list."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes, distinct = values.array.codes, values.dtype.categories
    else:
        codes, distinct = pd.factorize(values)
    texts = [as_text(value) for value in distinct.tolist()]
    places = {text: place for place, text in enumerate(dict.fromkeys(filter(None, texts)))}
    return np.array([*(places.get(text, -1) for text in texts), -1])[codes], list(places)


def as_category(values: pd.Series) -> pd.Categorical:
    codes, levels = factorize(values)
    return pd.Categorical.from_codes(codes, pd.Index(levels, dtype="str"))


def match(texts: Sequence[str], known: Sequence[str]) -> Ints:
    """The place of each text among `known`, or -1.

    Exact spellings come first, so that genotypes such as 'Aa' and 'aa' stay apart.
    """
    exact = {text: place for place, text in enumerate(known)}
    places = np.array([exact.get(text, -1) for text in texts], dtype=np.intp)
    if (places < 0).any():
        similar = {loose(text): place for text, place in reversed(exact.items())}
        for unmatched in np.flatnonzero(places < 0).tolist():
            places[unmatched] = similar.get(loose(texts[unmatched]), -1)
    return places
