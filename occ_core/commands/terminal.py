"""What the commands share: reading options, checking outputs and talking to the user."""

import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path

from occ_core.atomic import check_writable
from occ_core.data.options import ReadOptions
from occ_core.errors import OccError
from occ_core.selection.goals import Goal


def read_options(args: Namespace) -> ReadOptions:
    return ReadOptions.from_dict({f.name: getattr(args, f.name) for f in fields(ReadOptions)})


def goal_of(text: str | None) -> Goal | None:
    if text is None:
        return None
    name, _, number = text.partition("=")
    try:
        value = float(number) if number else None
    except ValueError:
        raise OccError(f"--goal takes a number after '=', not {number!r}.") from None
    return Goal(name, value)


def check_outputs(outputs: list[str | None], inputs: list[str | None]) -> None:
    taken = {Path(name).resolve() for name in inputs if name}
    for name in filter(None, outputs):
        path = Path(name).resolve()
        if path in taken:
            raise OccError(f"Writing '{name}' would replace another file of this command.")
        if path.is_dir() or not path.parent.is_dir():
            raise OccError(f"Cannot write '{name}': give a file name in a folder that exists.")
        check_writable(Path(name))
        taken.add(path)


def tell(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def progress_line(verb: str) -> Callable[[float], None]:
    """A line that updates on a terminal; in a log, one line per quarter."""
    live, shown = sys.stderr.isatty(), 0

    def show(share: float) -> None:
        nonlocal shown
        step = int(share * (100 if live else 4))
        if step > shown:
            shown = step
            end = "\r" if live and share < 1 else "\n"
            print(f"{verb}: {share:.0%}", end=end, file=sys.stderr, flush=True)

    return show
