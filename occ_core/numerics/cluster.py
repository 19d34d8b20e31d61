"""Connecting to a Dask cluster, with a plain message for each way that it can fail."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

from occ_core.errors import OccError

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 10
SECONDS_WITHOUT_WORKERS = 60


@contextmanager
def connected(address: str) -> Iterator["Client"]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise OccError("A cluster needs Dask: pip install 'occ-workbench[dask]'.") from error

    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OccError(f"The Dask scheduler at {address} cannot be reached: {error}") from error
    try:
        with client:
            yield client
    except KilledWorker as error:
        raise OccError(
            "Dask workers keep dying on this work. Check that they have enough memory."
        ) from error
    except OSError as error:
        raise OccError(f"The connection to the Dask cluster was lost: {error}") from error


def await_workers(client: "Client") -> None:
    deadline = time.monotonic() + SECONDS_WITHOUT_WORKERS
    while client.status != "running" or not client.nthreads():
        if client.status == "closed":
            raise ConnectionError("its scheduler has gone")
        if time.monotonic() > deadline:
            raise OccError("The Dask scheduler has no workers.")
        time.sleep(0.2)


def prepare_workers(client: "Client", module: str, version: str) -> None:
    """Have all workers load `module` at the same time, which is slow, and check their version."""

    def installed() -> (
        str
    ):  # nested, so that it is sent as code and runs where we are not installed
        import_module(module)
        return str(import_module("occ_core").__version__)

    await_workers(client)
    if any(found != version for found in client.run(installed, on_error="return").values()):
        raise OccError(f"Every Dask worker needs OCC Workbench {version} installed.")
