"""The way in for a team that shares one access key."""

import hashlib
import hmac
import secrets
from pathlib import Path
from urllib.parse import parse_qs

from cachetools import TTLCache
from itsdangerous import TimestampSigner
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response

from occ_core.hosting import entry_pages
from occ_core.hosting.secret import kept_secret, signing_secret

COOKIE = "occ_access"
COOKIE_SECONDS = 30 * 24 * 3600
# Tells apart the visitors who share the key. It lets nobody in.
BROWSER_COOKIE = "occ_browser"
BROWSER_SECONDS = 400 * 24 * 3600  # the longest that browsers keep a cookie
MAX_MISSES = 10
PAUSE_SECONDS = 60
_MAX_FORM_BYTES = 4096
_FIELD = (
    '<label for="key">Access key</label>'
    '<input id="key" name="key" type="password" autocomplete="current-password" autofocus required>'
)


class KeyAccess:
    def __init__(self, home: Path, key: str | None) -> None:
        self._generated = not key
        self._key = key or kept_secret(home / "access-key")
        # The cookie holds no key, and ends with it. Without the server's own secret in the
        # signature, made-up cookies would be a way to guess keys at full speed.
        self._signer = TimestampSigner(
            self._key, signing_secret(home), digest_method=hashlib.sha256
        )
        self._misses: TTLCache[str, int] = TTLCache(10_000, PAUSE_SECONDS)

    def describe(self) -> str:
        if self._generated:
            return f"Access key: {self._key}"
        return "Visitors need the key in OCC_ACCESS_KEY."

    async def intercept(self, connection: HTTPConnection) -> Response | None:
        if isinstance(connection, Request) and entry_pages.is_form(connection):
            return await self._check(connection)
        if self._signer.validate(connection.cookies.get(COOKIE, ""), COOKIE_SECONDS):
            return None
        return _form(401, "Ask whoever runs this server for its key.")

    async def _check(self, request: Request) -> Response:
        body = b""
        async for chunk in request.stream():
            body += chunk
            if len(body) > _MAX_FORM_BYTES:
                return _form(413, "That is too long to be the key.")
        visitor = request.client.host if request.client else ""
        misses = self._misses.get(visitor, 0)
        if misses >= MAX_MISSES:
            return _form(429, "Too many wrong keys. Wait a minute, then try again.")
        given = parse_qs(body.decode(errors="replace")).get("key", [""])[0].strip()
        if not hmac.compare_digest(given.encode(), self._key.encode()):
            self._misses[visitor] = misses + 1
            return _form(401, "That is not the key.")
        response = entry_pages.reload(request)
        ticket = self._signer.sign("in").decode()
        entry_pages.set_cookie(response, request, COOKIE, ticket, COOKIE_SECONDS)
        browser = request.cookies.get(BROWSER_COOKIE) or secrets.token_hex(16)
        return entry_pages.set_cookie(response, request, BROWSER_COOKIE, browser, BROWSER_SECONDS)


def _form(status: int, message: str) -> Response:
    return entry_pages.page(status, message, "Open", _FIELD)
