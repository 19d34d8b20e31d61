"""On the Data page: what the shapes mean, how they are read, and what the bands are."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from occ_core.data.labels import Classes
from occ_core.data.wording import listed
from occ_core.errors import OccError
from occ_core.geo.building import RECORDS_OFFER, offers_records
from occ_core.geo.classes import Kinds, likely_label
from occ_core.geo.point_tables import NoCoordinatesError
from occ_core.geo.scene import Scene
from occ_core.geo.shapes import SeveralLayersError, Shapes, read_shapes, table_among
from occ_core.geo.source import MapInput, MapOptions, MapSource
from occ_core.ui.data.draft import Draft
from occ_core.ui.data.labels import ASK, MAX_CHOICES, NO_LABEL
from occ_core.ui.data.reading import reading_options
from occ_core.ui.text import help_for, plain
from occ_core.ui.widgets import bound

NO_CLASSES: dict[str, Any] = {"positive": (), "negative": (), "area": (), "background": "area"}
BACKGROUNDS = {"area": "The whole area", "records": "The sites of all records"}


def ask_classes(draft: Draft) -> bool:
    """Which shapes are the positives. Says whether that is settled."""
    first, second, third, fourth = st.columns(4)
    with first:
        shapes = _shapes(draft)
    if shapes is None:
        return False
    label = _ask_label(draft, shapes, first)
    if not label:
        return label == NO_LABEL
    classes = draft.remember(
        "classes", (shapes, label), lambda: Classes.of(shapes.attributes[label])
    )
    for place, name, title, hint in [
        (second, "positive", "Positive value", "The class to map. Other shapes are not used."),
        (third, "negative", "Known negatives (optional)", help_for("negative")),
        (fourth, "area", "Area of interest (optional)", "Polygons that bound what is mapped."),
    ]:
        chosen = list(getattr(_options(draft), name))
        place.multiselect(
            title,
            list(dict.fromkeys([*list(classes.counts)[:MAX_CHOICES], *chosen])),
            format_func=lambda value: f"{value} ({classes.counts.get(value, 0):,})",
            placeholder="Choose one or more" if name == "positive" else "None",
            help=hint,
            **_bound(draft, name, chosen, tuple),
        )
    options = _options(draft)
    if not options.positive:
        st.info("Which value marks the class that you want to map?", icon=ASK)
        return False
    if options.background == "records" or offers_records(
        shapes, Kinds.of(shapes.attributes, options)
    ):
        st.radio(
            "Compare the positives with",
            BACKGROUNDS,
            format_func=BACKGROUNDS.__getitem__,
            captions=["For land cover, and to measure an area.", "For a species' habitat."],
            horizontal=True,
            help=RECORDS_OFFER,
            **_bound(draft, "background", options.background, str),
        )
    return True


def ask_reading(draft: Draft) -> None:
    given = _given(draft)
    st.text_input(
        "Coordinate system of the shapes",
        placeholder="As the file says",
        help="A code such as EPSG:4326 (longitude and latitude) or EPSG:32633 (a UTM zone).",
        width=300,
        **_bound(draft, "crs", given.options.crs or "", lambda text: text.strip() or None),
    )
    if table := draft.remember("table file", given.shapes, lambda: table_among(given.shapes)):
        reading = reading_options(table, draft.key("reading"))
        if reading != table.options:
            draft.change_scene(shapes=tuple(replace(f, options=reading) for f in given.shapes))
            table = replace(table, options=reading)
        names = draft.remember("columns", table, lambda: table.table().frame.columns.tolist())
        with st.container(horizontal=True):
            x, y = (
                st.selectbox(
                    title,
                    names,
                    names.index(name) if name in names else None,
                    placeholder="Detect",
                    key=draft.key(title, *names),
                )
                for title, name in zip(
                    ("Longitude or x", "Latitude or y"),
                    given.options.coordinates or (None, None),
                    strict=True,
                )
            )
        _change(draft, coordinates=(x, y) if x and y else None)


def ask_bands(draft: Draft, source: MapSource | None) -> None:
    given, names = _given(draft), []
    with suppress(OccError):  # the outcome above says why
        names = draft.remember("bands", given.rasters, lambda: Scene.of(given.rasters).names)
    options = given.options
    codes = (source.given.options if source else options).categorical or ()
    first, second, third, fourth = st.columns(4)
    first.multiselect(
        "Categorical bands",
        names,
        placeholder="None",
        help="Bands whose numbers are codes, such as soil types.",
        **_bound(draft, "categorical", [name for name in codes if name in names], tuple),
    )
    second.multiselect(
        "Leave out",
        names,
        placeholder="None",
        **_bound(draft, "ignore", [name for name in options.ignore if name in names], tuple),
    )
    third.number_input(
        "Also means no data",
        value=None,
        format="%g",
        placeholder="Nothing",
        help="A value that the files do not declare, such as 0 around a satellite image.",
        **_bound(draft, "nodata", options.nodata, lambda value: value),
    )
    fourth.number_input(
        "Side of a fold's blocks",
        min_value=0.0,
        value=None,
        format="%g",
        placeholder="From the data",
        help="In the unit of the scene's coordinates. Without it, each polygon stays in one fold, "
        "and points get blocks that are sized from the data.",
        **_bound(draft, "block_size", options.block_size, lambda value: value or None),
    )


def _shapes(draft: Draft) -> Shapes | None:
    """None while the layer or the coordinates are still to be named."""
    given = _given(draft)

    def read(layer: str | None) -> Shapes | SeveralLayersError:
        options = replace(given.options, layer=layer)

        def attempt() -> Shapes | SeveralLayersError:
            try:
                return read_shapes(given.shapes, options)
            except SeveralLayersError as error:
                return error

        inputs = given.shapes, layer, options.crs, options.coordinates
        return draft.remember("layer" if layer else "shapes", inputs, attempt)

    try:
        shapes = read(None)
    except NoCoordinatesError as error:
        raise OccError(f"{error} Choose them under How the shapes are read.") from error
    if isinstance(shapes, SeveralLayersError):
        layer = st.selectbox(
            "Layer",
            shapes.layers,
            None,
            placeholder="Choose one",
            **bound(
                draft.key("layer"),
                given.options.layer,
                lambda name: _change(
                    draft, layer=name, label=None, positives_only=False, **NO_CLASSES
                ),
            ),
        )
        shapes = read(layer)
    return shapes if isinstance(shapes, Shapes) else None


def _ask_label(draft: Draft, shapes: Shapes, place: Any) -> str | None:
    """The class column or NO_LABEL. None while it is in doubt and the user has not chosen."""

    def use(label: str | None) -> None:
        obvious = Classes.of(shapes.attributes[label]).obvious_positive() if label else ()
        classes = NO_CLASSES | {"positive": obvious}
        _change(draft, label=label or None, positives_only=label == NO_LABEL, **classes)

    def chosen() -> str | None:
        options = _options(draft)
        label = NO_LABEL if options.positives_only else options.label
        return label if label in names else None

    candidates, obvious = draft.remember("labels", shapes, lambda: likely_label(shapes.attributes))
    names = list(dict.fromkeys([*candidates, NO_LABEL, *shapes.attributes.columns]))
    if chosen() is None and (obvious or not candidates):
        use(obvious or NO_LABEL)
    label = place.selectbox(
        "Class column",
        names,
        None,
        format_func=lambda name: name or "None: every shape is a positive",
        placeholder="Choose a column, or none",
        help="The column of the shapes that says what each one is.",
        **bound(draft.key("label", *names), chosen(), use),
    )
    if label is None:
        question = f"Which column holds the class? It could be {listed(candidates)}. "
        st.info(plain(f"{question}Choose “None” if every shape is a positive."), icon=ASK)
    return chosen()


def _given(draft: Draft) -> MapInput:
    assert draft.scene is not None
    return draft.scene


def _options(draft: Draft) -> MapOptions:
    return _given(draft).options


def _change(draft: Draft, **changes: Any) -> None:
    draft.change_scene(options=replace(_options(draft), **changes))


def _bound(draft: Draft, name: str, value: Any, convert: Any) -> dict[str, Any]:
    """Arguments for a widget that shows and sets one option."""
    return bound(draft.key(name), value, lambda new: _change(draft, **{name: convert(new)}))
