"""Starting the dashboard from the command line."""

import os
import runpy
import sys
from pathlib import Path

import occ_core


def app_path() -> Path:
    """app.py: inside the package in a wheel, beside it in a checkout."""
    package = Path(occ_core.__file__).parent
    packed = package / "_app" / "app.py"
    return packed if packed.exists() else package.parent / "app.py"


def launch(host: str | None = None, port: int | None = None, scheduler: str | None = None) -> None:
    """Serve until interrupted: by default on loopback, at the first free port from 8501."""
    if scheduler:
        os.environ["OCC_SCHEDULER"] = scheduler
    flags = {"server.address": host, "server.port": port}
    given = [f"--{name}={value}" for name, value in flags.items() if value is not None]
    sys.argv = ["streamlit", "run", str(app_path()), *given]
    runpy.run_module("streamlit", run_name="__main__")
