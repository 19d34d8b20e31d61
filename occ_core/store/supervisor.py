"""Keeping a worker process alive for exactly as long as the server."""

import logging
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread

import occ_core
from occ_core.errors import OccError
from occ_core.store.jobs import JobQueue

_log = logging.getLogger(__name__)

# A worker that dies this often in a row, each time within this many seconds, cannot start.
_ATTEMPTS = 3
_SHORT_LIFE = 60


class Supervisor:
    """A context manager: starts a worker, replaces it when it dies, and ends it on exit."""

    def __init__(self, home: Path) -> None:
        self._queue = JobQueue(home)
        self._closing = Event()
        self._starting = Lock()
        self._watcher = Thread(target=self._watch, daemon=True)

    def __enter__(self) -> "Supervisor":
        with suppress(OccError):  # a full disk must not keep the server from starting
            self._queue.resume_interrupted()
        self.process = self._start()
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._starting:
            self._closing.set()
            # Safe at any moment: all the worker's writes are atomic, and the next start resumes.
            self.process.kill()
        self._watcher.join()

    def _start(self) -> subprocess.Popen[bytes]:
        # An uninstalled checkout is found through the path, and -P keeps the current folder out.
        path = [str(Path(occ_core.__file__).parents[1]), os.environ.get("PYTHONPATH")]
        arguments = [str(self._queue.home), str(os.getpid())]
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "occ_core.store.worker", *arguments],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, path))},
            stdin=subprocess.DEVNULL,
            # Ctrl-C is for the server, or it would look like a crash. The flag is for Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def _watch(self) -> None:
        early_deaths = 0
        while True:
            started = time.monotonic()
            code = self.process.wait()
            # A service manager signals server and worker together: that is no failure either.
            if self._closing.wait(1):
                return
            _log.warning("The search worker ended with code %s. Starting another.", code)
            early_deaths = early_deaths + 1 if time.monotonic() - started < _SHORT_LIFE else 0
            with suppress(OccError):
                self._queue.fail_abandoned(waiting_too=early_deaths >= _ATTEMPTS)
            with self._starting:
                if self._closing.is_set():
                    return
                self.process = self._start()
