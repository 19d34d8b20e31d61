"""The process that runs queued searches. It ends when its standard input closes."""

import logging
import os
import sys
import time
from pathlib import Path
from threading import Thread

from occ_core.store.jobs import JobQueue

POLL_SECONDS = 0.05


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main(home: Path) -> None:
    Thread(target=_end_with_parent, daemon=True).start()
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
    main(Path(sys.argv[1]))
