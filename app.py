"""The dashboard: its navigation, its access gate, and what a user sees of an error."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from occ_core.errors import OccError
from occ_core.hosting.gate import Gate
from occ_core.hosting.server import lifespan
from occ_core.ui import downloads, session
from occ_core.ui.analyses import dead_link, notices
from occ_core.ui.charts import ROUTES
from occ_core.ui.check import saving
from occ_core.ui.logins import watch_login
from occ_core.ui.search_watch import watching_search
from occ_core.ui.text import APOLOGY, message, showing_refusals

# Each page's title, by the name of its file in pages/, which is also its address.
STEPS = {"data": "Data", "search": "Search", "front": "Answer", "check": "Check", "apply": "Apply"}
DETAILS = {"inspect": "Inspect", "models": "Models", "methods": "Methods"}
# These pages say nothing of the open search, so a notice tells them when it ends.
APART_FROM_SEARCH = ("Data", "Analyses", "Methods")


def show_error(error: Exception) -> bool:
    """Streamlit calls this for any uncaught error, after logging its traceback."""
    if isinstance(error, OccError):
        st.error(message(error))
    else:
        st.error(APOLOGY)
    return True


def has_map() -> bool:
    """Whether the rows of the open analysis have places."""
    try:
        dataset = session.dataset()
    except OccError:  # the page will say why
        return False
    return dataset is not None and dataset.coordinates is not None


def navigation() -> st.Page:
    """The steps in their order, then the saved analyses, and a menu of the pages for experts."""

    def page(name: str, title: str, icon: str | None = None, listed: bool = True) -> st.Page:
        return st.Page(
            Path(__file__).parent / "pages" / f"{name}.py",
            title=title,
            icon=icon and f":material/{icon}:",
            visibility="visible" if listed else "hidden",
        )

    bar = [page(*step, f"counter_{place}") for place, step in enumerate(STEPS.items(), 1)]
    bar += [page("map", "Map", "map", has_map()), page("analyses", "Analyses", "folder_open")]
    details = [page(name, title) for name, title in DETAILS.items()]
    return st.navigation({"": bar, "Details": details}, position="top")


def main() -> None:
    st.set_page_config(page_title="OCC Workbench", page_icon="🎯", layout="wide")
    page = navigation()
    watch_login()
    try:
        session.restore()
    except OccError as error:
        dead_link(error)
    with showing_refusals(), watching_search(page.title not in APART_FROM_SEARCH):
        notices()
        page.run()


# With a plain script, a deep link on a cold server would run its page without this file.
app = st.App(
    main,
    routes=[*ROUTES, downloads.ROUTE, saving.ROUTE],
    lifespan=lifespan,
    middleware=[Middleware(Gate)],
    on_script_error=show_error,
)
