"""The process that runs queued searches. It ends when its standard input closes."""

import logging
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread

from occ_core.errors import OccError
from occ_core.store.jobs import JobQueue

POLL_SECONDS = 0.05


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main(home: Path) -> None:
    Thread(target=_end_with_parent, daemon=True).start()
    logging.basicConfig(format="%(asctime)s search worker: %(message)s")
    queue = JobQueue(home)
    with queue.warming_up():
        # Imported here, so that users who wait for the imports are told so.
        from occ_core.searching.warmup import warm_up
        from occ_core.store.execution import execute, sweep

        sweep(home)
        warm_up()
    while True:
        # On a full disk nothing can be recorded; the status works out for itself what happened.
        with suppress(OccError), queue.next_search() as search:
            if search:
                execute(home, search, os.environ.get("OCC_SCHEDULER") or None)
        time.sleep(POLL_SECONDS)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
