"""Which of the three ways in applies, and the one that needs no login."""

import ipaddress
import os
from functools import cache
from typing import Protocol

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import Response

from occ_core.hosting import entry_pages
from occ_core.hosting.key import KeyAccess
from occ_core.hosting.login import login_access
from occ_core.store.database import default_home


class Access(Protocol):
    def describe(self) -> str:
        """A line for the terminal at start-up."""

    async def intercept(self, connection: HTTPConnection) -> Response | None:
        """The answer to give in the dashboard's place, or None to let the request in."""


def is_loopback(host: str | None) -> bool:
    if host == "localhost":
        return True
    try:
        return ipaddress.ip_address((host or "").removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False


class LocalAccess:
    def describe(self) -> str:
        return "Only this computer can connect."

    async def intercept(self, connection: HTTPConnection) -> Response | None:
        # The Host header gives away a web page whose name has been pointed at this computer. The
        # two ends give away a proxy, or a server that listens more widely than it was configured.
        name = connection.headers.get("host", "").lower()
        host = name[1:].partition("]")[0] if name.startswith("[") else name.partition(":")[0]
        ends = [connection.scope.get(end) or [None] for end in ("client", "server")]
        if is_loopback(host) and all(is_loopback(end[0]) for end in ends):
            return None
        return entry_pages.page(
            403,
            "This dashboard answers only on its own computer, at localhost. To reach it under "
            "another name or through a proxy, start it with OCC_ACCESS_KEY set.",
        )


@cache
def current_access() -> Access:
    if login := login_access():
        return login
    key = os.environ.get("OCC_ACCESS_KEY", "").strip()
    # A list of users without logins means that the secrets went missing, not that all may enter.
    if key or "OCC_ALLOWED" in os.environ or not is_loopback(st.get_option("server.address")):
        return KeyAccess(default_home(), key)
    return LocalAccess()


def user_of_request(connection: HTTPConnection) -> str | None:
    """The address of whoever sent the request; None on a server without logins."""
    login = login_access()
    return login.user_of(login.claims(connection)) if login else None
