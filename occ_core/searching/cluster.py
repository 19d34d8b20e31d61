"""Running a search's tasks on a Dask cluster."""

from collections.abc import Generator, Sequence
from concurrent.futures import CancelledError
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from occ_core import __version__
from occ_core.errors import OccError
from occ_core.numerics.cluster import await_workers, connected, prepare_workers
from occ_core.searching.splits import SearchData
from occ_core.searching.tasks import Task, TaskResult, run_task

if TYPE_CHECKING:
    from distributed import Client, Future

_ATTEMPTS = 3

Outcomes = Generator[tuple[Task, TaskResult], None, None]


def run_on_cluster(data: SearchData, tasks: Sequence[Task], address: str) -> Outcomes:
    """Yield each task as it finishes. Closing this cancels the rest."""
    waiting = {task.key: task for task in tasks}
    with connected(address) as client:
        # Dask reruns a dead worker's tasks itself. It cannot replace the data if every worker
        # that held it has died, so the data is then sent again.
        for _ in range(_ATTEMPTS):
            for task, result in _attempt(client, data, list(waiting.values())):
                del waiting[task.key]
                yield task, result
            if not waiting:
                return
    raise OccError("The Dask cluster keeps losing its workers or its scheduler.")


def _attempt(client: "Client", data: SearchData, tasks: list[Task]) -> Outcomes:
    """Yield the tasks that finish, until all have or the cluster has lost the data."""
    prepare_workers(client, run_task.__module__, __version__)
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
            await_workers(client)
        except CancelledError:
            client.cancel(list(running))
            return
