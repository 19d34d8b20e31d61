"""Timing and printing, shared by the benchmarks."""

from collections.abc import Callable, Iterable, Sequence
from time import perf_counter
from typing import TypeVar

Output = TypeVar("Output")


def timed(work: Callable[[], Output], repeats: int = 1) -> tuple[float, Output]:
    """The fewest wall-clock seconds of `repeats` runs, and the last run's output."""
    seconds = []
    for _ in range(repeats):
        start = perf_counter()
        output = work()
        seconds.append(perf_counter() - start)
    return min(seconds), output


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is ready."""
    print(_line(header), "|---" * len(header) + "|", sep="\n")
    for row in rows:
        print(_line(row), flush=True)
    print()


def _line(cells: Sequence[object]) -> str:
    return "| " + " | ".join(map(_text, cells)) + " |"


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:,.0f}" if abs(cell) >= 100 else f"{cell:.3g}"
    return str(cell)
