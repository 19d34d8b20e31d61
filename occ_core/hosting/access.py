"""Which of the three ways in applies, and the one that needs no login."""

import ipaddress
import os
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Protocol

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import Response
from streamlit.errors import StreamlitSecretNotFoundError

from occ_core.errors import OccError
from occ_core.hosting import entry_pages
from occ_core.hosting.key import BROWSER_COOKIE, KeyAccess
from occ_core.store.database import default_home

if TYPE_CHECKING:
    from occ_core.hosting.login import LoginAccess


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
def login_access() -> "LoginAccess | None":
    """None unless Streamlit's secrets have an [auth] section."""
    try:
        auth = st.secrets.get("auth")
    except StreamlitSecretNotFoundError as error:
        if error.error_id == "no-secrets-found":
            return None
        # A typing error must not turn the login off.
        raise OccError(f"Streamlit's secrets cannot be read. {error}") from error
    if auth is None:
        return None
    # Imported only now, so that a change in Streamlit's internals cannot stop other servers.
    from occ_core.hosting import login, streamlit_login

    trust_email = os.environ.get("OCC_TRUST_EMAIL") == "1"
    access = login.LoginAccess(auth, os.environ.get("OCC_ALLOWED", ""), trust_email)
    streamlit_login.check_settings(access.provider)
    return access


@cache
def current_access() -> Access:
    if login := login_access():
        return login
    key = os.environ.get("OCC_ACCESS_KEY", "").strip()
    # A list of users without logins means that the secrets went missing, not that all may enter.
    if key or "OCC_ALLOWED" in os.environ or not is_loopback(st.get_option("server.address")):
        return KeyAccess(default_home(), key)
    return LocalAccess()


def current_user() -> str | None:
    """The address of whoever this script runs for; None on a server without logins."""
    login = login_access()
    return login.user_of(st.user) if login else None


def user_of_request(connection: HTTPConnection) -> str | None:
    """The address of whoever sent the request; None on a server without logins."""
    login = login_access()
    return login.user_of(login.claims(connection)) if login else None


def browser_of(cookies: Mapping[str, str]) -> str | None:
    """Which of the visitors who share a key this is; None on any other kind of server."""
    browser = cookies.get(BROWSER_COOKIE)
    return browser if browser and isinstance(current_access(), KeyAccess) else None
