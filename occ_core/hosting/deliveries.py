"""Files that are being written for a download, or wait to be fetched.

Each is written on a thread of its own into a temporary folder and sent from there, so it need not
fit in memory, and no request has to stay open for as long as the writing takes.
"""

import asyncio
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread

from starlette.background import BackgroundTask
from starlette.responses import FileResponse

from occ_core.errors import OccError

# A browser asks for its file within seconds. After this long, its tab must have been closed.
UNCLAIMED_SECONDS = 300

Progress = Callable[[float], None]


class Delivery:
    """Starts `write(path, progress)` at once. Use it from the server's event loop only."""

    def __init__(self, key: str, name: str, write: Callable[[Path, Progress], None]) -> None:
        self.share_done, self.is_cancelled = 0.0, False
        self._key, self._name = key, name
        self._path = Path(tempfile.mkdtemp(prefix="occ-download-"), "file" + Path(name).suffix)
        self._error: Exception | None = None
        self._written = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        # A daemon, so that a file that takes minutes does not keep the server from stopping.
        Thread(target=self._write, args=[write], daemon=True).start()

    async def wait(self) -> None:
        """Return when the file is whole, or raise what writing it raised."""
        await self._written.wait()
        if self._error:
            self.discard()
            raise self._error

    def response(self) -> FileResponse:
        """Send the file once, then delete it."""
        # "identity" keeps the server from compressing it, which would hide its size.
        headers = {"Cache-Control": "private, no-store", "Content-Encoding": "identity"}
        then = BackgroundTask(self.discard)
        return FileResponse(self._path, headers=headers, filename=self._name, background=then)

    def discard(self) -> None:
        self.claim()
        shutil.rmtree(self._path.parent, ignore_errors=True)

    def claim(self) -> None:
        """Keep the file for this request. Another with the same key starts its own."""
        if _waiting.get(self._key) is self:
            del _waiting[self._key]

    def _write(self, write: Callable[[Path, Progress], None]) -> None:
        try:
            write(self._path, self._report)
        except Exception as error:
            self._error = error
        with suppress(RuntimeError):  # the server has stopped meanwhile
            self._loop.call_soon_threadsafe(self._finish)

    def _report(self, share: float) -> None:
        if self.is_cancelled:
            raise OccError("Cancelled.")
        self.share_done = float(share)

    def _finish(self) -> None:
        self._written.set()
        self._loop.call_later(UNCLAIMED_SECONDS, self.discard)


_waiting: dict[str, Delivery] = {}


def delivery(key: str, name: str, write: Callable[[Path, Progress], None]) -> Delivery:
    """The delivery that was started under `key`, or else a new one."""
    if key not in _waiting:
        _waiting[key] = Delivery(key, name, write)
    return _waiting[key]


def cancel_delivery(key: str) -> None:
    """Stops a writer when it next reports its progress."""
    if key in _waiting:
        _waiting[key].is_cancelled = True


def discard_deliveries() -> None:
    for each in list(_waiting.values()):
        each.discard()
