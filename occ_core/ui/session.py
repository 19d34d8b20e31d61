"""What this browser tab is looking at: an analysis, one of its searches, and a view of it.

The address holds all three (`?analysis=...&search=2&model=17&threshold=0.4`), so a refresh or a
link shows the same thing and no tab can move another. Pages must not write to `st.query_params`
or bind widgets to it; they call `set_view`.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import urlencode, urljoin

import streamlit as st

from occ_core.data.dataset import Dataset
from occ_core.data.source import Source
from occ_core.errors import OccError
from occ_core.hosting.access import browser_of, current_user
from occ_core.hosting.streamlit_tabs import forget_fragments
from occ_core.searching.result import SearchResult
from occ_core.searching.settings import Settings
from occ_core.selection.criteria import PICK, PROBLEM
from occ_core.store import rounds
from occ_core.store.analyses import Store
from occ_core.store.records import Analysis, Search, Status, View
from occ_core.ui.text import message

_ADDRESS = "_address"


@contextmanager
def as_callback() -> Iterator[None]:
    """Show a refusal beside the page. Raised in a widget's callback, it would replace the page."""
    try:
        yield
    except OccError as error:
        st.toast(message(error), icon=":material/error:", duration="long")


def fragment(
    run_every: float | None = None,
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """`st.fragment`, which reruns without the page and so has to check the user's right itself."""

    def decorate(draw: Callable[..., None]) -> Callable[..., None]:
        @wraps(draw)
        def checked(*arguments: Any) -> None:
            try:
                analysis()
            except OccError:
                st.rerun()  # the whole page, which then says why it cannot be shown
            draw(*arguments)

        return st.fragment(checked, run_every=run_every)

    return decorate


def store() -> Store:
    """The store, as this user may see and change it."""
    return Store(user=current_user(), browser=browser_of(st.context.cookies))


def analysis() -> Analysis | None:
    """The open analysis. Raises if the address names one that this user cannot open."""
    analysis_id = _address().get("analysis")
    return None if analysis_id is None else store().get(analysis_id)


def may_change() -> bool:
    """Whether this user may search, rename or delete here. Anyone may move their own view."""
    opened = analysis()
    return opened is not None and opened.may_change


def source() -> Source | None:
    """What the user gave. Cached and shared between sessions, so it must not be changed."""
    opened = analysis()
    return store().source(opened.id) if opened else None


def dataset() -> Dataset | None:
    """Cached and shared between sessions, so it must not be changed."""
    opened = analysis()
    return store().dataset(opened.id) if opened else None


def search() -> Search | None:
    """The search that this tab shows. Its `key` names its result for good, e.g. in a cache."""
    opened = analysis()
    text = _address().get("search", "")
    return store().search(opened.id, int(text) if text.isdecimal() else None) if opened else None


def result() -> SearchResult | None:
    """None until the search ends. Cached and shared between sessions, so it must not be changed."""
    shown = search()
    return store().result(shown.analysis, shown.number) if shown else None


def status() -> Status | None:
    """None before the first search. Cheap enough to poll several times a second."""
    shown = search()
    return store().queue.status(shown) if shown else None


def submit(settings: Settings) -> None:
    """Queue a new search and turn to it. Earlier searches, and links to them, stay as they are."""
    analysis_id = _require_analysis().id
    _turn_to(analysis_id, store().submit(analysis_id, settings))


@as_callback()
def extend(grid: dict[str, Any]) -> None:
    """Queue a search that adds the models of `grid` to the result shown, and turn to it."""
    shown = _require_search()
    _turn_to(shown.analysis, store().extend(shown.analysis, grid, shown.number))


def learn() -> None:
    """Add a search that has learned from the checked rows, and turn to it."""
    shown = _require_search()
    _turn_to(shown.analysis, rounds.learn(store(), shown))


@as_callback()
def cancel() -> None:
    """Stop the search. What it has finished becomes its result."""
    shown = _require_search()
    store().cancel(shown.analysis, shown.number)


@as_callback()
def retry() -> None:
    """Carry on with a failed or cancelled search from its finished tasks."""
    shown = _require_search()
    _turn_to(shown.analysis, store().retry(shown.analysis, shown.number))


def view() -> View:
    """Model, threshold, goal, filters... as JSON values. They come from the address: check them."""
    parts = _address().items()
    return {name: _decode(text) for name, text in parts if name not in ("analysis", "search")}


@as_callback()
def set_view(**changes: Any) -> None:
    """Change parts of the view; None removes a part. Works in callbacks and fragments too."""
    before = view()
    after = {name: value for name, value in (before | changes).items() if value is not None}
    shown = search()
    if after == before or shown is None:
        return
    open_analysis(shown.analysis, shown.number, after)
    # Exploring goes on for someone who may only look, and on a full disk.
    with suppress(OccError):
        store().save_view(shown.analysis, shown.number, after)


def open_analysis(analysis_id: str, number: int | None = None, view: View | None = None) -> None:
    """Turn this tab to an analysis: by default its latest search, as it was last seen."""
    _write_address(_address_of(analysis_id, number, view))


def close_analysis() -> None:
    _write_address({})


def go(page: str) -> NoReturn:
    """Switch to a page, e.g. "front". Not for use in callbacks."""
    # A timed fragment's request may still be on its way. It names the page that we are leaving,
    # so Streamlit would turn back to that page, draw nothing, and leave the tab blank.
    forget_fragments()
    st.switch_page(Path("pages", f"{page}.py"), query_params=st.query_params.to_dict())


def link() -> str:
    """The address of what this tab shows."""
    return f"{st.context.url}?{urlencode(st.query_params.to_dict())}"


def link_to(analysis_id: str) -> str:
    """The address of an analysis's front, as it was last seen."""
    return f"{urljoin(st.context.url or '', 'front')}?{urlencode(_address_of(analysis_id))}"


def restore() -> None:
    """Start a run: put back the address, which the navigation bar clears, and pin its search."""
    _write_address(_address())
    try:
        shown = search()
    except OccError:
        # The address stays, so that a refresh works once the owner has shared the analysis.
        del st.session_state[_ADDRESS]
        raise
    if shown and "search" not in st.query_params:
        open_analysis(shown.analysis, shown.number, view() or None)


def _turn_to(analysis_id: str, number: int) -> None:
    """An extension keeps the models before it under their numbers, and so the whole view."""
    before, shown = view(), search()
    open_analysis(analysis_id, number)
    if shown and shown.number in (number, _require_search().request.get("base")):
        set_view(**before)
        return
    set_view(**{name: before[name] for name in PROBLEM if name in before})
    if shown and before.keys() & PICK:
        st.toast(f"Your pick stays with search {shown.number}, on the Analyses page.")


def _require_analysis() -> Analysis:
    opened = analysis()
    if opened is None:
        raise OccError("Open an analysis first.")
    return opened


def _require_search() -> Search:
    shown = search()
    if shown is None:
        raise OccError("Run a search first.")
    return shown


def _address() -> dict[str, str]:
    """The navigation bar clears the address, even before the callbacks of a last edit have run."""
    address = st.query_params.to_dict()
    return address if "analysis" in address else st.session_state.get(_ADDRESS, {})


def _address_of(
    analysis_id: str, number: int | None = None, view: View | None = None
) -> dict[str, str]:
    shown = store().search(analysis_id, number)
    if shown is None:
        return {"analysis": analysis_id}
    place = {"analysis": analysis_id, "search": str(shown.number)}
    parts = shown.view if view is None else view
    return place | {name: _encode(value) for name, value in parts.items() if name not in place}


def _write_address(address: dict[str, str]) -> None:
    st.session_state[_ADDRESS] = address
    if address != st.query_params.to_dict():
        st.query_params.from_dict(address)


def _encode(value: Any) -> str:
    """JSON, except that a word goes without quotes."""
    if isinstance(value, str) and _decode(value) == value:
        return value
    return json.dumps(value, separators=(",", ":"))


def _decode(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
