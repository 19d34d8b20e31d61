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
from occ_core.ui.logins import watch_login
from occ_core.ui.text import APOLOGY, message, showing_refusals

PAGES = ("data", "search", "front", "models", "inspect", "apply", "methods", "analyses")


def show_error(error: Exception) -> bool:
    """Streamlit calls this for any uncaught error, after logging its traceback."""
    if isinstance(error, OccError):
        st.error(message(error))
    else:
        st.error(APOLOGY)
    return True


def main() -> None:
    st.set_page_config(page_title="OCC Workbench", page_icon="🎯", layout="wide")
    folder = Path(__file__).parent / "pages"
    pages = [st.Page(folder / f"{name}.py", title=name.capitalize()) for name in PAGES]
    page = st.navigation(pages, position="top")
    watch_login()
    try:
        session.restore()
    except OccError as error:
        dead_link(error)
    with showing_refusals():
        notices()
        page.run()


# With a plain script, a deep link on a cold server would run its page without this file.
app = st.App(
    main,
    routes=[*ROUTES, downloads.ROUTE],
    lifespan=lifespan,
    middleware=[Middleware(Gate)],
    on_script_error=show_error,
)
