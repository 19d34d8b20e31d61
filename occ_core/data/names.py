"""Column names: making them distinct, and finding one that is spelled a little differently."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from occ_core.data.levels import loose
from occ_core.data.wording import listed
from occ_core.errors import OccError

ROW_NAMES = "row name"  # the first column, where R or pandas left it without a name


def unique_names(names: Sequence[str]) -> list[str]:
    """A blank name becomes x1, x2, ... by its place; a repeated one becomes name_2, name_3, ..."""
    names = [name.strip() for name in names]
    taken, seen = set(names), Counter[str]()
    unique = []
    for place, given in enumerate(names, start=1):
        name = stem = given or f"x{place}"
        if seen[stem] or not given:
            while name in taken:
                seen[stem] = max(seen[stem], 1) + 1
                name = f"{stem}_{seen[stem]}"
        seen[stem] = max(seen[stem], 1)
        taken.add(name)
        unique.append(name)
    return unique


def natural_order(name: str) -> list[str]:
    """A sort key that puts x2 before x10, and minds letter case last."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), loose(name)), name]


def words_of(name: str) -> list[str]:
    """customerID and customer_id both give ['customer', 'id']."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def match_columns(wanted: Sequence[str], present: Sequence[str]) -> dict[str, str]:
    """The present column for each wanted one that has any.

    Letter case and separators may differ, as long as that leaves one candidate.
    """
    found = {name: name for name in set(wanted) & set(present)}
    spare = [name for name in present if name not in found]
    sought = [name for name in dict.fromkeys(wanted) if name not in found]
    if sought:
        spare_counts, sought_counts = Counter(map(_key, spare)), Counter(map(_key, sought))
        by_key = {_key(name): name for name in spare}
        for name in sought:
            if spare_counts[_key(name)] == sought_counts[_key(name)] == 1:
                found[name] = by_key[_key(name)]
    return found


def find_columns(wanted: Sequence[str], present: Sequence[str]) -> list[str]:
    """The present column for each wanted one, or an error that names the missing ones."""
    found = match_columns(wanted, present)
    if missing := [name for name in wanted if name not in found]:
        lack = "Column {} is" if len(missing) == 1 else "Columns {} are"
        raise OccError(
            f"{lack.format(listed(missing))} missing. The table has {listed(present, 20)}."
        )
    return [found[name] for name in wanted]


def _key(name: str) -> str:
    return re.sub(r"[\s_.-]", "", unicodedata.normalize("NFKC", name).casefold())
