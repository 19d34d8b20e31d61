"""Overruling the goal with a pick by hand or a guarantee, and taking that back."""

import streamlit as st

from occ_core.selection.criteria import PICK
from occ_core.store.records import View
from occ_core.ui import session


@session.as_callback()
def pick(
    model: float | None,
    threshold: float | None = None,
    guarantee: tuple[float, float] | None = None,
) -> None:
    """Make this the choice on every page. What is None is left to the goal."""
    before = _current_pick()
    number = None if model is None else int(model)
    session.set_view(model=number, threshold=threshold, guarantee=guarantee and list(guarantee))
    if _current_pick() != before:
        _history().append(before)


def pick_point(point: list[float]) -> None:
    """For a chart's point, which holds a model and perhaps a threshold."""
    pick(point[0], point[1] if len(point) > 1 else None)


@session.as_callback()
def undo_pick() -> None:
    """Go back to the pick before, or else to the recommendation."""
    history = _history()
    session.set_view(**(history.pop() if history else dict.fromkeys(PICK)))


def has_earlier_pick() -> bool:
    """Whether `undo_pick` would bring back a pick, and not the recommendation."""
    history = _history()
    return bool(history) and any(part is not None for part in history[-1].values())


def _current_pick() -> View:
    view = session.view()
    return {name: view.get(name) for name in PICK}


def _history() -> list[View]:
    shown = session.search()
    history: list[View] = st.session_state.setdefault(f"picks-{shown and shown.key}", [])
    return history
