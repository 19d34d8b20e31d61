"""Random secrets that the server keeps in its store's folder, so that they last over restarts."""

import secrets
from functools import cache
from pathlib import Path

from occ_core.errors import OccError
from occ_core.store.database import explaining_full_disk


def kept_secret(path: Path) -> str:
    with explaining_full_disk():
        if not (path.exists() and path.read_text().strip()):
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(24))
    return path.read_text().strip()


@cache
def signing_secret(home: Path) -> str:
    """What the server signs its cookies and the addresses of downloads with."""
    try:
        return kept_secret(home / "cookie-secret")
    except OccError:
        # On a full disk the server must still start, so that analyses can be deleted. What it
        # signs then lasts only until it stops.
        return secrets.token_urlsafe(24)
