"""The settings of a search, and what it would cost."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from occ_core.data.dataset import Dataset
from occ_core.data.wording import counted, duration
from occ_core.errors import OccError
from occ_core.models.catalogue import METHODS
from occ_core.models.catalogue.entry import SCALING, SEED, Method, Params
from occ_core.searching.grids import expand
from occ_core.searching.plan import make_plan
from occ_core.searching.presets import PRESETS
from occ_core.searching.settings import MAX_FOLDS, Settings
from occ_core.selection.guarantee import positives_needed
from occ_core.store.records import Search
from occ_core.ui import session
from occ_core.ui.parameters import values_input
from occ_core.ui.text import help_for, plain


@dataclass(frozen=True)
class Outline:
    """What the page needs of a plan, without the prepared data that a plan holds."""

    grid: dict[str, list[Params]]
    fits: int
    seconds: float
    notes: list[str]

    def cost(self, settings: Settings) -> str:
        models = sum(map(len, self.grid.values()))
        fits = f"{self.fits:,} fits on {self.fits // models} folds"
        line = f"{counted(models, 'model')} · {fits} · roughly {duration(self.seconds)}"
        is_preset = settings == Settings(settings.preset)
        return line if is_preset else f"{line} · as changed under Methods and settings"


def outline_of(analysis: str, dataset: Dataset, settings: Settings) -> Outline:
    return _outline(analysis, repr(settings), dataset, settings)


@st.cache_resource(max_entries=64, ttl="1h", show_spinner="Sizing up the search")
def _outline(analysis: str, request: str, _dataset: Dataset, _settings: Settings) -> Outline:
    plan = make_plan(_dataset, _settings)
    return Outline(plan.grid, plan.fits, plan.seconds(), plan.notes)


def last_settings(search: Search | None) -> Settings:
    """What the form starts from: the settings of this search, or of the one that it extends."""
    while search and "base" in search.request:
        search = session.store().search(search.analysis, search.request["base"])
    return Settings.from_state(search.request["settings"]) if search else Settings()


def preset_input(start: Settings, key: str) -> Settings:
    """`start`, or the plain settings of another preset if the user picks one."""
    preset = st.segmented_control(
        "Preset",
        PRESETS,
        default=start.preset,
        required=True,
        format_func=lambda name: PRESETS[name].title,
        key=f"preset-{key}",
        persist_state="session",
    )
    st.caption(plain(PRESETS[preset].description))
    return start if preset == start.preset else Settings(preset)


def settings_form(analysis: str, dataset: Dataset, start: Settings, key: str) -> Settings:
    """Left as it is, the form asks for the same search as `start`."""
    preset, typed = start.preset, start.grid or {}

    def kept(name: str) -> dict[str, Any]:
        return {"key": f"{name}-{key}-{preset}", "persist_state": "session"}

    settings = _general_inputs(dataset, start, kept)
    usual = list(outline_of(analysis, dataset, Settings(preset)).grid)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = {name: method.title for name, method in METHODS.items()}
        named = start.named_methods or usual
        methods = st.multiselect(
            "Methods", METHODS, named, format_func=titles.__getitem__, **kept("methods")
        )
        _catalogue_button()
    grid, mistakes = {}, list[str]()
    for method in map(METHODS.__getitem__, methods):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(method.title)}**", width=230)
            st.caption(plain(method.description), width="stretch")
            edited = st.toggle("Edit grid", method.name in typed, **kept(f"edit-{method.name}"))
        if edited:
            name = method.name
            if name in typed:
                models = [spec.params for spec in expand(name, typed[name])]
            else:
                models = outline_of(analysis, dataset, Settings(preset, [name])).grid[name]
            grid[name] = _grid_inputs(method, models, kept(f"grid-{name}")["key"], mistakes)
    if mistakes:
        raise OccError(mistakes[0])
    if set(methods) == set(usual) and not grid:
        return settings
    return replace(
        settings, methods=methods, grid=grid or None, ensembles=settings.builds_ensembles
    )


def _catalogue_button() -> None:
    lines = (f"**{plain(each.title)}.** {plain(each.description)}" for each in METHODS.values())
    popover = st.popover("All methods", icon=":material/menu_book:", on_change="rerun")
    if popover.open:
        popover.markdown("\n\n".join(lines))


def _general_inputs(
    dataset: Dataset, start: Settings, kept: Callable[[str], dict[str, Any]]
) -> Settings:
    usual, given = Settings(start.preset), dataset.folds is not None
    # Not as the box's `value`, for a box that has one cannot be emptied.
    st.session_state.setdefault(kept("folds")["key"], start.folds)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        folds = st.number_input(
            "Folds",
            2,
            MAX_FOLDS,
            None,
            placeholder="From your fold column" if given else "The preset’s",
            disabled=given,
            help=help_for("folds"),
            **kept("folds"),
        )
        reserve = st.number_input(
            "Positives to reserve",
            0,
            dataset.positives,
            start.reserve,
            help=f"{help_for('guarantee')} To promise 90% recall with 95% confidence takes "
            f"{positives_needed(0.9)} reserved positives.",
            **kept("reserve"),
        )
        seed = st.number_input(
            "Seed",
            0,
            2**32 - 1,
            start.seed,
            help="The same seed gives the same result.",
            **kept("seed"),
        )
        ensembles = st.toggle(
            "Ensembles",
            start.builds_ensembles,
            help="Also try blends of the best models, which takes no further fits.",
            **kept("ensembles"),
        )
    return replace(
        usual,
        folds=folds,
        reserve=reserve or 0,
        seed=seed or 0,
        ensembles=None if ensembles == usual.builds_ensembles else ensembles,
    )


def _grid_inputs(
    method: Method, models: list[Params], key: str, mistakes: list[str]
) -> dict[str, list[Any]]:
    """A mistake is noted and not raised, so that the rest of the form stays on the page."""
    # Each scaling has values of its own, which would make no sense combined.
    scalings = list(dict.fromkeys(m.get(SCALING.name) for m in models))
    models = [m for m in models if m.get(SCALING.name) == scalings[0]]
    dropped = "".join(f" This also replaces the grid for {name} scaling." for name in scalings[1:])
    grid: dict[str, list[Any]] = {}
    with st.container(border=True):
        st.caption(
            "Every combination is tried. Separate values with commas; decimals take a point."
            + dropped
        )
        cells = st.grid(2)
        for parameter in (*method.parameters, SCALING):
            if parameter.name == SEED.name:
                continue
            values = {
                repr(m[parameter.name]): m[parameter.name] for m in models if parameter.name in m
            }
            try:
                with cells.container():
                    typed = values_input(parameter, [*values.values()], f"{key}-{parameter.name}")
                grid |= {parameter.name: typed} if typed else {}
            except OccError as error:
                mistakes.append(f"{method.title}: {error}")
    return grid
