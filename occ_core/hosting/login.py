"""The way in with personal logins: Streamlit's OIDC flow, and a list of who is allowed.

`st.login` guards only the script. To guard uploads and downloads too, the gate sends visitors to
the same login routes and reads the same cookie before any script runs.
"""

import json
import os
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from streamlit.auth_util import get_cookie_with_chunks, validate_auth_credentials
from streamlit.errors import StreamlitAuthError, StreamlitSecretNotFoundError
from streamlit.user_info import generate_login_redirect_url
from streamlit.web.server.starlette.starlette_app_utils import decode_signed_value
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

from occ_core.errors import OccError
from occ_core.hosting import entry_pages

RETURN_COOKIE = "occ_return"
_LOGIN_PATHS = ("/auth/login", "/auth/logout", "/oauth2callback")
# A page of ours and its query. Nothing that matches can name another site.
_PLACE = re.compile(r"/\w*\?[!-~]*", re.ASCII)


class LoginAccess:
    def __init__(self, auth: Mapping[str, Any], allowed: str, trust_email: bool = False) -> None:
        self._secret = str(auth.get("cookie_secret", ""))
        self._allowed = {entry.lstrip("@") for entry in allowed.lower().replace(",", " ").split()}
        self._trust_email = trust_email
        named = (name for name in auth if isinstance(auth[name], Mapping))
        self.provider = "default" if "client_id" in auth else next(named, "default")
        if not self._allowed:
            raise OccError("With logins, OCC_ALLOWED must list the allowed addresses or domains.")
        if len(self._secret) < 16:
            raise OccError("The cookie_secret under [auth] must be 16 or more random characters.")

    def describe(self) -> str:
        return f"Visitors log in. Allowed: {', '.join(sorted(self._allowed))}"

    def user_of(self, claims: Mapping[str, Any]) -> str:
        """The address that these claims prove, if it is allowed."""
        email = claims.get("email")
        if not claims.get("is_logged_in") or not isinstance(email, str) or "@" not in email:
            raise OccError("Your login came without an e-mail address.")
        # Some providers let anyone type any address, so one that is not vouched for counts for
        # nothing.
        if claims.get("email_verified", self._trust_email) not in (True, "true"):
            raise OccError(f"Your login provider does not confirm that {email} is yours.")
        # Only ASCII is folded: some other letters have an ASCII one as their lower case.
        email = email.encode().lower().decode()
        if not self._allowed & {email, email.rpartition("@")[2]}:
            raise OccError(f"{email} is not on this server's list of users.")
        return email

    async def intercept(self, connection: HTTPConnection) -> Response | None:
        path = entry_pages.inner_path(connection)
        if path in _LOGIN_PATHS and connection.scope.get("method") == "GET":
            return None
        if entry_pages.is_form(connection):
            # The provider sends everyone back to the first page, so the link is kept meanwhile.
            response = RedirectResponse(generate_login_redirect_url(self.provider), 303)
            place = f"{path}?{entry_pages.query_of(connection)}"
            return entry_pages.set_cookie(response, connection, RETURN_COOKIE, place, 900)
        claims = self.claims(connection)
        if not claims:
            return entry_pages.page(
                401, "Log in to open your analyses and those shared with you.", "Log in"
            )
        try:
            self.user_of(claims)
        except OccError as error:
            return entry_pages.page(403, str(error), "Log in with another account")
        place = connection.cookies.get(RETURN_COOKIE, "")
        if path == "/" and _PLACE.fullmatch(place):
            response = RedirectResponse(entry_pages.base_path() + place.removesuffix("?"), 303)
            return entry_pages.set_cookie(response, connection, RETURN_COOKIE, "", 0)
        return None

    def claims(self, connection: HTTPConnection) -> dict[str, Any]:
        def signed(name: str) -> bytes | None:
            return decode_signed_value(self._secret, name, connection.cookies.get(name, ""))

        return dict(json.loads(get_cookie_with_chunks(signed, USER_COOKIE_NAME) or "{}"))


@cache
def login_access() -> LoginAccess | None:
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
    trust_email = os.environ.get("OCC_TRUST_EMAIL") == "1"
    access = LoginAccess(auth, os.environ.get("OCC_ALLOWED", ""), trust_email)
    try:
        validate_auth_credentials(access.provider)
    except StreamlitAuthError as error:
        raise OccError(" ".join(str(error).split())) from error
    return access


def current_user() -> str | None:
    """The address of whoever this script runs for; None on a server without logins."""
    access = login_access()
    return access.user_of(st.user) if access else None
