"""What happens around the dashboard's life: the worker, the welcome, and the browser."""

import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Thread

import streamlit as st

from occ_core.hosting.access import current_access
from occ_core.hosting.deliveries import discard_deliveries
from occ_core.hosting.entry_pages import base_path
from occ_core.store.database import default_home
from occ_core.store.supervisor import Supervisor


def _url() -> str:
    host = st.get_option("server.address")
    if host in (None, "", "0.0.0.0", "::"):
        host = "localhost"
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    host = f"[{host}]" if ":" in host else host
    return f"{scheme}://{host}:{st.get_option('server.port')}{base_path()}/"


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    with Supervisor(default_home()):
        lines = [f"OCC Workbench is at {_url()}", f"Analyses are kept in {default_home()}"]
        print("", *lines, current_access().describe(), "", sep="\n", flush=True)
        if not st.get_option("server.headless"):
            Thread(target=webbrowser.open, args=[_url()], daemon=True).start()
        yield
    discard_deliveries()
