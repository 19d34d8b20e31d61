"""The whole dashboard under AppTest, which needs no browser."""

from streamlit.testing.v1 import AppTest

from tests.browser.servers import ROOT

# `AppTest.from_file` draws nothing of an `st.App`. Pages are found beside the main script.
SCRIPT = """
from streamlit.runtime.scriptrunner import get_script_run_ctx
import app
get_script_run_ctx().main_script_path = app.__file__
app.main()
"""


def open_page(page, **address):
    app = AppTest.from_string(SCRIPT, default_timeout=180)
    app.query_params.update(address)
    return turn_to(app, page)


def turn_to(app, page):
    """As a click in the navigation bar does."""
    return run(app.switch_page(str(ROOT / "pages" / f"{page}.py")))


def run(app):
    app = app.run()
    assert not app.exception
    return app


def labeled(elements, label):
    return next(element for element in elements if element.label.startswith(label))


def click(app, label):
    return run(labeled(app.button, label).click())


def words(app):
    """All the text on the page."""
    kinds = app.subheader, app.markdown, app.caption, app.info, app.success, app.warning, app.error
    return "\n".join(element.value for kind in kinds for element in kind).replace("\\", "")
