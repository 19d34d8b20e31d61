"""Running a search's tasks on a Dask cluster."""

import time
from collections.abc import Generator, Sequence
from concurrent.futures import CancelledError
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from occ_core import __version__
from occ_core.errors import OccError
from occ_core.searching.splits import SearchData
from occ_core.searching.tasks import Task, TaskResult, run_task

if TYPE_CHECKING:
    from distributed import Client, Future

CONNECT_SECONDS = 10
SECONDS_WITHOUT_WORKERS = 60
_ATTEMPTS = 3

Outcomes = Generator[tuple[Task, TaskResult], None, None]


def run_on_cluster(data: SearchData, tasks: Sequence[Task], address: str) -> Outcomes:
    """Yield each task as it finishes. Closing this cancels the rest."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise OccError("A cluster needs Dask: pip install 'occ-workbench[dask]'.") from error

    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OccError(f"The Dask scheduler at {address} cannot be reached: {error}") from error
    waiting = {task.key: task for task in tasks}
    try:
        with client:
            # Dask reruns a dead worker's tasks itself. It cannot replace the data if every
            # worker that held it has died, so the data is then sent again.
            for _ in range(_ATTEMPTS):
                for task, result in _attempt(client, data, list(waiting.values())):
                    del waiting[task.key]
                    yield task, result
                if not waiting:
                    return
    except KilledWorker as error:
        raise OccError(
            "Dask workers keep dying on this search. Check that they have enough memory."
        ) from error
    except OSError as error:
        raise OccError(f"The connection to the Dask cluster was lost: {error}") from error
    raise OccError("The Dask cluster keeps losing its workers or its scheduler.")


def _attempt(client: "Client", data: SearchData, tasks: list[Task]) -> Outcomes:
    """Yield the tasks that finish, until all have or the cluster has lost the data."""
    _await_workers(client)
    _check_versions(client)
    # A worker fetches the data with its first task. Broadcast copies would be sent twice whenever
    # Dask's memory manager dropped them before the tasks arrived.
    [shared] = client.scatter([data], hash=False)
    # Earlier tasks go first, as they do on one machine.
    running = {
        client.submit(run_task, shared, task, pure=False, priority=-place): task
        for place, task in enumerate(tasks)
    }
    finished: SimpleQueue[Future] = SimpleQueue()
    for future in running:
        future.add_done_callback(finished.put)
    while running:
        try:
            future = finished.get(timeout=1)
            yield running.pop(future), future.result()
        except Empty:
            _await_workers(client)
        except CancelledError:
            client.cancel(list(running))
            return


def _await_workers(client: "Client") -> None:
    deadline = time.monotonic() + SECONDS_WITHOUT_WORKERS
    while client.status != "running" or not client.nthreads():
        if client.status == "closed":
            raise ConnectionError("its scheduler has gone")
        if time.monotonic() > deadline:
            raise OccError("The Dask scheduler has no workers.")
        time.sleep(0.2)


def _check_versions(client: "Client") -> None:
    def version() -> str:  # nested, so that it is sent as code and runs where we are not installed
        import occ_core.searching.tasks  # slow, so all workers load it at the same time

        return occ_core.__version__

    if any(found != __version__ for found in client.run(version, on_error="return").values()):
        raise OccError(f"Every Dask worker needs OCC Workbench {__version__} installed.")
