"""The logins that have been ended.

Logging out only deletes the browser's cookie. Other tabs are connected with that cookie already,
and a copy of it would stay valid, so the server has to remember that it no longer counts.
"""

import hashlib
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any


def login_id(claims: Mapping[str, Any]) -> str:
    """Tells one login from every other, also of the same user: each has a nonce of its own."""
    parts = [claims.get(name) for name in ("iss", "sub", "nonce", "iat")]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


class Logouts:
    """Kept as one empty file each, for the `seconds` after which the cookie has expired anyway."""

    def __init__(self, folder: Path, seconds: float) -> None:
        self._folder = folder
        for path in folder.glob("*"):
            if time.time() - path.stat().st_mtime > seconds:
                path.unlink()
        self._ids = {path.name for path in folder.glob("*")}

    def __contains__(self, claims: Mapping[str, Any]) -> bool:
        return login_id(claims) in self._ids

    def add(self, claims: Mapping[str, Any]) -> None:
        self._ids.add(login_id(claims))
        with suppress(OSError):  # on a full disk, it holds until the server stops
            self._folder.mkdir(mode=0o700, exist_ok=True)
            (self._folder / login_id(claims)).touch()
