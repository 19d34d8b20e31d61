"""Rewrite the tables of docs/methods.md from the catalogue: `python -m docs.method_tables`."""

import re
from pathlib import Path

from occ_core.models.catalogue import METHODS
from occ_core.models.catalogue.entry import Method

PAGE = Path(__file__).with_name("methods.md")
# Explained once, at the top of the page.
COMMON = ("fracrej", "threshold_rule", "random_state")


def overview() -> list[str]:
    lines = ["| method | learns from | in short | most rows in a search |", "|---|---|---|---|"]
    for name, method in METHODS.items():
        source = "positives, negatives" if method.uses_negatives else "positives"
        source = "all rows" if method.kind == "pu" else source
        lines.append(
            f"| [`{name}`](#{name}) | {source} | {method.description} | {method.max_rows:,} |"
        )
    return lines


def parameters(method: Method) -> list[str]:
    defaults = method.estimator().get_params()
    rows = [
        f"| `{p.name}` | `{defaults[p.name]!r}` | {p.help} |"
        for p in method.parameters
        if p.name not in COMMON
    ]
    common = ", ".join(f"`{name}={defaults[name]!r}`" for name in COMMON if name in defaults)
    table = ["", "| parameter | default | meaning |", "|---|---|---|", *rows] if rows else []
    title = f"**{method.title}**. {method.description}"
    return [f"{title} Also takes {common}." if common else title, *table]


def updated(page: str) -> str:
    """The page with the text between each pair of `table` comments made anew."""

    def table(match: re.Match[str]) -> str:
        lines = overview() if match[1] == "overview" else parameters(METHODS[match[1]])
        return "\n".join([f"<!-- table {match[1]} -->", *lines, "", "<!-- end -->"])

    return re.sub(r"<!-- table (\w+) -->.*?<!-- end -->", table, page, flags=re.DOTALL)


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text("utf-8")), "utf-8")
