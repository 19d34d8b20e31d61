"""The process that runs queued searches. It ends when the server that started it does."""

import logging
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread

import psutil

from occ_core.store.jobs import JobQueue

POLL_SECONDS = 0.05
WATCH_SECONDS = 0.2  # well under the time that a new server takes to start


def _end_with(server_id: int) -> None:
    # Waiting for a pipe to close would be simpler, but on Windows a thread that is blocked on
    # standard input hangs the import of SciPy (NumPy's issue 24290).
    with suppress(psutil.NoSuchProcess):
        server = psutil.Process(server_id)
        while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
            time.sleep(WATCH_SECONDS)
    os._exit(0)


def main(home: Path, server_id: int) -> None:
    Thread(target=_end_with, args=[server_id], daemon=True).start()
    logging.basicConfig(format="%(asctime)s search worker: %(message)s")
    queue, scheduler = JobQueue(home), os.environ.get("OCC_SCHEDULER") or None
    with queue.warming_up():
        # Imported here, so that users who wait for the imports are told so.
        from occ_core.searching.warmup import warm_up
        from occ_core.store.execution import sweep, work_off

        sweep(home)
        work_off(queue, scheduler)  # what is waiting already loads only the routines it needs
        try:
            warm_up()
        except Exception:
            logging.exception("Warming up failed. Searches will compile what they need.")
    while True:
        work_off(queue, scheduler)
        time.sleep(POLL_SECONDS)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
