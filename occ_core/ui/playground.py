"""The controls and the picture of the Methods page."""

import streamlit as st

from occ_core.data.shapes import SHAPES
from occ_core.errors import OccError
from occ_core.figures.playground import TrialPicture, picture_of, trial_figure
from occ_core.models.catalogue import METHODS
from occ_core.models.catalogue.entry import Method, Params
from occ_core.searching.trial import ToyExample, trial_of
from occ_core.searching.trial_controls import has_effect, narrowed, typical_values
from occ_core.ui.charts import chart
from occ_core.ui.parameters import value_input
from occ_core.ui.text import plain

# These change how a model is found rather than what it is, so they start out folded away.
FINE_PRINT = {"threshold_rule", "random_state", "restarts", "tol", "max_iter"}


def method_input() -> Method:
    name = st.selectbox(
        "Method",
        list(METHODS),
        format_func=lambda name: f"{METHODS[name].title} ({name})",
        key="playground method",
        persist_state="session",
    )
    method = METHODS[name]
    learns = "positives and unlabeled rows" if method.kind == "pu" else "positives"
    if method.kind != "pu" and method.uses_negatives:
        learns += " and any known negatives"
    st.caption(f"{plain(method.description)} It learns from {learns}.")
    return method


def example_input(method: Method) -> ToyExample:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        shape = st.selectbox(
            "Example", list(SHAPES), key="playground shape", persist_state="session"
        )
        positives = st.select_slider(
            "Positives",
            [10, 20, 50, 100, 200, 400],
            100,
            help="How many labeled rows the method gets.",
            key="playground positives",
            persist_state="session",
        )
        usable = method.uses_negatives or method.kind == "pu"
        negatives = st.toggle(
            "Known negatives",
            disabled=not usable,
            help="Label some rows just outside the shape. Not every method can use them.",
            key="playground negatives",
        )
        if st.button("New draw", help="Other random rows of the same shape."):
            st.session_state["playground draw"] = st.session_state.get("playground draw", 0) + 1
    return ToyExample(
        shape, positives, negatives and usable, st.session_state.get("playground draw", 0)
    )


def parameters_input(method: Method, example: ToyExample) -> Params:
    """A control for each parameter that matters. Returns the values that are not defaults."""
    defaults, typical = method.estimator().get_params(), typical_values(method, example)
    keys = {name: f"playground {method.name} {name}" for name in typical}
    settings = {name: st.session_state.get(key, defaults[name]) for name, key in keys.items()}
    idle = [name for name in keys if not has_effect(method, name, settings, example)]
    main = st.container()
    more = st.expander("More parameters") if FINE_PRINT & {*keys} - {*idle} else main
    params = {}
    for parameter in method.parameters:
        name = parameter.name
        offered = narrowed(method, parameter, typical[name], example)
        if name in idle or (offered.kind is str and len(offered.choices) + offered.optional < 2):
            continue
        with more if name in FINE_PRINT else main:
            value = value_input(offered, defaults[name], typical[name], keys[name])
        if value != defaults[name]:
            params[name] = value
    if idle:
        st.caption(plain(f"No effect with these settings, and so hidden: {', '.join(idle)}."))
    return params


@st.cache_resource(max_entries=32, show_spinner="Fitting. A method's first use also compiles it.")
def _picture(name: str, params: Params, example: ToyExample) -> TrialPicture:
    return picture_of(trial_of(name, params, example))


def trial_panel(method: Method, params: Params, example: ToyExample) -> None:
    try:
        picture = _picture(method.name, params, example)
    except OccError as error:
        st.warning(plain(str(error)))
        return
    with st.container(horizontal=True, gap="large"):
        st.markdown(
            f"Finds **{picture.trial.fresh_accepted:.0%}** of new positives",
            help="The share of further rows of this shape, unseen by the model, that it accepts.",
        )
        st.markdown(
            f"Accepts **{picture.area_accepted:.0%}** of the area",
            help="The share of the picture inside the line. For as many found, less is better.",
        )
    # Always one element, so that the chart below keeps its place.
    st.caption(_remark(method, params, example, picture) or "&nbsp;")
    alt = f"The boundary of {method.title} on the example {example.shape}"
    chart(trial_figure(picture), alt, key="playground", view=repr(example))
    arguments = "".join(f", {name}={value!r}" for name, value in params.items())
    st.code(f"occ.make({method.name!r}{arguments}).fit(X, y)", wrap_lines=True)


def _remark(method: Method, params: Params, example: ToyExample, picture: TrialPicture) -> str:
    """Why there is nothing to see, or nothing new."""
    scene, accepted = (method.name, example), picture.accepted
    last_scene, last_params, last_accepted = st.session_state.get("playground last", [None] * 3)
    st.session_state["playground last"] = scene, params, accepted
    if picture.area_accepted in (0, 1):
        verb = "accepts" if picture.area_accepted else "rejects"
        return f"**With these settings the model {verb} the whole picture, so there is no line.**"
    if scene == last_scene and params != last_params and (accepted == last_accepted).all():
        return "On these rows, that change leaves the boundary where it was."
    return ""
