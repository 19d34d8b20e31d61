"""Writing a file whole or not at all."""

import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from occ_core.errors import OccError

ABANDONED_SECONDS = 600  # a file that is being written changes far more often


@contextmanager
def atomic_write(path: str | Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once the block has ended without an error."""
    path = Path(path).resolve()
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with partial.open("xb") as file:
            with suppress(FileNotFoundError):
                partial.chmod(path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def user_output(target: str | Path | IO[bytes]) -> Iterator[IO[bytes]]:
    """The same for wherever the user asks to write, with a plain message if that fails."""
    if not isinstance(target, str | Path):
        yield target
        return
    path = Path(target)
    with _failure_reported(path):
        if _is_device(path):
            with path.open("wb") as file:
                yield file
            return
        _remove_leftovers(path.parent)
        # The system deletes this file if the program is killed during a long job.
        with tempfile.TemporaryFile(dir=path.resolve().parent) as draft:
            yield draft
            draft.seek(0)
            with atomic_write(path) as file:
                shutil.copyfileobj(draft, file)


def check_writable(path: Path) -> None:
    """Raise now what `user_output` would raise after the work is done."""
    with _failure_reported(path):
        if not _is_device(path):
            tempfile.TemporaryFile(dir=path.resolve().parent).close()
            with suppress(FileNotFoundError):
                path.open("r+b").close()


def _is_device(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, must not be replaced."""
    return path.exists() and not (path.is_file() or path.is_dir())


def _remove_leftovers(folder: Path) -> None:
    """Delete what programs left behind that were killed in the moment of copying."""
    for partial in folder.glob(f".{'[0-9a-f]' * 16}.partial"):
        with suppress(OSError):
            if time.time() - partial.stat().st_mtime > ABANDONED_SECONDS:
                partial.unlink()


@contextmanager
def _failure_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_locked = isinstance(error, PermissionError) and path.is_file()
        hint = " If it is open in another program, such as Excel, close it." if is_locked else ""
        raise OccError(f"Cannot write '{path}': {error.strerror or error}.{hint}") from error
