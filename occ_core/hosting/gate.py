"""The one check that every request passes: pages, files, uploads and the WebSocket alike."""

import re

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from occ_core.errors import OccError
from occ_core.hosting import entry_pages
from occ_core.hosting.access import current_access, login_access
from occ_core.hosting.secret import signing_secret
from occ_core.store.database import Database, default_home

_HEADERS = {
    # Addresses hold the ids of analyses, which are not for other sites to learn.
    "Referrer-Policy": "same-origin",
    "Content-Security-Policy": "frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
}
_REFUSED = 1008  # the WebSocket's code for "policy violation"


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._start(scope, receive, send)
        elif scope["type"] == "websocket":
            connection = HTTPConnection(scope)
            if await _intercept(connection):
                await send({"type": "websocket.close", "code": _REFUSED})
            else:
                await self.app(scope, _while_let_in(connection, receive), send)
        else:
            request = Request(scope, receive)
            answer = None if _is_health_check(request) else await _intercept(request)
            await (answer or self.app)(scope, receive, _with_headers(request, send))

    async def _start(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Refuse to start on a wrong set-up, with one line and no traceback."""
        try:
            Database(default_home())
            signing_secret(default_home())
            current_access()
        except OccError as error:
            await receive()
            await send({"type": "lifespan.startup.failed", "message": str(error)})
        else:
            await self.app(scope, receive, send)


def _is_health_check(request: Request) -> bool:
    path = f"{entry_pages.base_path()}/_stcore/health"
    return request.method in ("GET", "HEAD") and request.scope["path"] == path


async def _intercept(connection: HTTPConnection) -> Response | None:
    if connection.scope.get("method") not in ("GET", "HEAD") and not _settle_origin(connection):
        return entry_pages.page(
            403,
            "This request came from another site. If a proxy stands in front of the dashboard, "
            "it must pass on the Host header.",
        )
    return await current_access().intercept(connection)


def _settle_origin(connection: HTTPConnection) -> bool:
    """Whether a request comes from our own pages; if so, make its Host say the same.

    Streamlit must never see the two differ: it would then trust any port of this computer, and
    ask a web service for the computer's public address to compare the origin with.
    """
    if "origin" not in connection.headers:  # not a browser
        return True
    site, host = connection.headers["origin"].partition("://")[2], connection.headers.get("host")
    # Proxies often pass on the name without its port.
    if not site or host not in (site, re.sub(r":\d+$", "", site)):
        return False
    MutableHeaders(scope=connection.scope)["host"] = site
    return True


def _while_let_in(connection: HTTPConnection, receive: Receive) -> Receive:
    """Every click is a message on the WebSocket, which can outlast the login that opened it."""

    async def receive_if_let_in() -> Message:
        message = await receive()
        if message["type"] == "websocket.receive" and await current_access().intercept(connection):
            return {"type": "websocket.disconnect", "code": _REFUSED}
        return message

    return receive_if_let_in


def _with_headers(request: Request, send: Send) -> Send:
    async def send_with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update(_HEADERS)
            if login := login_access():
                login.explain_failure(request, message)
        await send(message)

    return send_with_headers
