"""The data that a visitor is preparing, before it becomes an analysis."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Lock
from typing import Any, TypeVar

import streamlit as st

from occ_core.data.building import build_dataset
from occ_core.data.dataset import Dataset
from occ_core.data.joining import join_tables
from occ_core.data.roles import Roles
from occ_core.data.source import File, Source
from occ_core.data.table import Table
from occ_core.errors import OccError
from occ_core.geo.source import MapInput, MapSource
from occ_core.ui import session

Value = TypeVar("Value")

_DRAFT = "data-draft"
_NOT_SAMPLED = Source(File("scene", b""))
_GUESSED = ("truth", "group", "coordinates", "block_size", "time", "folds_by")


@dataclass
class Draft:
    """Widgets start from `source` and write back to it, so that a page change loses nothing."""

    source: Source
    analysis: str | None  # the one that was open when this began
    saved: Source | None = None  # that analysis's own data, if this began as a copy of it
    credit: str = ""
    is_complete: bool = False  # whether the labels and the folds were set, as Data last saw it
    scene: MapInput | None = None  # rasters and shapes; `source` is then their sampled pixels
    token: str = field(default_factory=lambda: secrets.token_hex(4))
    asked: set[str] = field(default_factory=set)  # settings that a question has brought up
    saving: Lock = field(default_factory=Lock)
    _columns: set[str] | None = None  # as the files were last read
    _memo: dict[str, tuple[object, Any]] = field(default_factory=dict)

    @property
    def is_new(self) -> bool:
        """Whether this is other data than the open analysis has."""
        return self.source != self.saved

    def key(self, name: str, *inputs: object) -> str:
        """A widget's key. The widget starts afresh with another draft or other `inputs`."""
        return f"{name}-{self.token}-{hash(inputs)}"

    def remember(self, name: str, inputs: object, make: Callable[[], Value]) -> Value:
        """The latest result under `name`, made again only when `inputs` change."""
        if name not in self._memo or self._memo[name][0] != inputs:
            self._memo.pop(name, None)
            self._memo[name] = inputs, make()
        return self._memo[name][1]

    def set_roles(self, **changes: Any) -> None:
        roles = replace(self.source.roles, **changes)
        if roles.truth in roles.keep:  # "Use anyway" outranks a true class that was named before
            roles = replace(roles, truth=None)
        self.source = replace(self.source, roles=roles)

    def change_scene(self, **changes: Any) -> None:
        if self.scene and (changed := replace(self.scene, **changes)) != self.scene:
            self.scene, self.source, self.is_complete = changed, _NOT_SAMPLED, False

    def table(self, part: str = "file") -> Table:
        """`part` is "file" or "unlabeled"."""
        file: File = getattr(self.source, part)
        return self.remember(part, file, file.table)

    def joined(self) -> Table:
        """All rows, of one file or two."""
        if self.source.unlabeled is None:
            return self.table()
        files = self.source.file, self.source.unlabeled
        return self.remember(
            "joined", files, lambda: join_tables(self.table(), self.table("unlabeled"))[0]
        )

    def dataset(self) -> Dataset:
        source = self.source
        if self.scene:
            return self.remember("dataset", source, source.dataset)
        second = self.table("unlabeled") if source.unlabeled else None
        return self.remember(
            "dataset", source, lambda: build_dataset(self.table(), source.roles, second)
        )

    def forget_missing_columns(self) -> None:
        """Reading a file another way can rename its columns, and the roles then start again."""
        before, self._columns = self._columns, set(self.joined().frame)
        if not self.source.roles.columns() <= self._columns:
            self.source = replace(self.source, roles=Roles())
        elif before not in (None, self._columns):
            self.set_roles(positives_only=False)  # one of the new columns may be a label


def current_draft() -> Draft | None:
    """What was picked on this page, or else the data of the open analysis."""
    if draft := _held_draft():
        return draft
    source, dataset = session.source(), session.dataset()
    if isinstance(source, MapSource):
        draft = Draft(source, _open_analysis(), source, scene=source.given)
        draft.remember("dataset", source, lambda: dataset)
    elif source and dataset:
        # What was only guessed stays a guess, so that it gives way when the user says otherwise.
        unset = [role for role in _GUESSED if getattr(source.roles, role) is None]
        guessed: dict[str, Any] = dict.fromkeys(unset)
        saved = replace(source, roles=replace(dataset.roles, **guessed))
        draft = Draft(saved, _open_analysis(), saved)
        draft.remember("dataset", saved, lambda: dataset)  # as it is searched, not built anew
    st.session_state[_DRAFT] = draft
    return draft


def start_draft(source: Source | None, credit: str = "") -> None:
    st.session_state[_DRAFT] = source and Draft(source, _open_analysis(), credit=credit)


def start_scene_draft(scene: MapInput, credit: str = "") -> None:
    draft = Draft(_NOT_SAMPLED, _open_analysis(), credit=credit, scene=scene)
    st.session_state[_DRAFT] = draft if scene.rasters or scene.shapes else None


def save_and_search(draft: Draft) -> None:
    _save(draft)
    session.go("search")


def take_up_draft() -> None:
    """The Search page is about what Data shows, however the user came to it."""
    draft = _held_draft()
    if draft is None or not draft.is_new:
        return
    if draft.is_complete:
        with st.spinner("Checking the columns…"), suppress(OccError):  # Data says what is wrong
            _save(draft)
            st.rerun()
    _offer_draft(draft, "Your new data is not ready to be searched yet.", "Finish on Data", "data")
    st.stop()


def draft_notice() -> None:
    """For a page of results, which are not those of what Data now shows."""
    if (draft := _held_draft()) and draft.is_new and draft.analysis:
        text = "You have changed the data on Data. This page still shows the earlier data."
        _offer_draft(draft, text, "Search the new data", "search")


def _offer_draft(draft: Draft, text: str, label: str, page: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(f":material/edit_note: {text}", width="stretch")
        if st.button(label, type="primary"):
            session.go(page)
        if draft.analysis:
            st.button("Keep the earlier data", on_click=start_draft, args=(None,))


def _save(draft: Draft) -> None:
    """An analysis's data never changes, so any change starts a new one."""
    if draft.is_new:
        create = partial(session.store().create, draft.source, dataset=draft.dataset())
        with draft.saving:  # the second click of a double click finds what the first one made
            analysis = draft.remember("analysis", draft.source, create)
        session.open_analysis(analysis)
    start_draft(None)


def _held_draft() -> Draft | None:
    draft: Draft | None = st.session_state.get(_DRAFT)
    return draft if draft and draft.analysis == _open_analysis() else None


def _open_analysis() -> str | None:
    analysis = session.analysis()
    return analysis.id if analysis else None
