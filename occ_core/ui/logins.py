"""Keeping an open tab in step with the browser's login."""

import streamlit as st

from occ_core.hosting.access import login_access
from occ_core.hosting.entry_pages import base_path
from occ_core.hosting.logouts import login_id
from occ_core.ui.charts import web_file

_HIDDEN = ".st-key-login-watch { display: none }"


def watch_login() -> None:
    """Reload the tab when its login ends. The gate already refuses it; this clears its screen."""
    if login_access():
        watch = st.components.v2.component(
            "occ_login", css=_HIDDEN, js=web_file("login.js"), isolate_styles=False
        )
        data = {"login": login_id(st.user), "address": f"{base_path()}/login-id"}
        watch(key="login-watch", data=data)
