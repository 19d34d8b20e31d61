"""Writing a file whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from occ_core.errors import OccError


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
    try:
        # A pipe or a device, such as /dev/stdout, must not be replaced.
        is_special = path.exists() and not path.is_file()
        with path.open("wb") if is_special else atomic_write(path) as file:
            yield file
    except OSError as error:
        raise OccError(f"Cannot write '{path}': {error.strerror}.") from error
