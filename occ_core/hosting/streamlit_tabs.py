"""What we need of browser tabs, and Streamlit documents no way to do.

Check this file, like streamlit_login.py, before raising the cap on Streamlit in pyproject.toml.
"""

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


def this_tab() -> str:
    context = get_script_run_ctx()
    assert context is not None
    return context.session_id


def is_open(tab: str) -> bool:
    return runtime.get_instance().is_active_session(tab)


def forget_fragments() -> None:
    """Make this tab ignore requests to rerun the fragments that it has drawn so far."""
    context = get_script_run_ctx()
    assert context is not None
    context.fragment_storage.clear()
