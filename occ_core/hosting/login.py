"""The way in with personal logins: Streamlit's OIDC flow, and a list of who is allowed.

`st.login` guards only the script. To guard uploads and downloads too, the gate sends visitors to
the same login routes and reads the same cookie before any script runs.
"""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import Message

from occ_core.errors import OccError
from occ_core.hosting import entry_pages, streamlit_login
from occ_core.hosting.logouts import Logouts, login_id
from occ_core.hosting.streamlit_login import CALLBACK, LOGOUT, START
from occ_core.store.database import default_home

# The provider sends everyone back to the first page. Meanwhile, these keep the link that the
# visitor came with, and why the login failed if it did.
RETURN_COOKIE, FAILURE_COOKIE = "occ_return", "occ_failure"
_RETURN_SECONDS, _FAILURE_SECONDS = 3600, 60
# A page of ours and its query. Nothing that matches can name another site.
_PLACE = re.compile(r"/\w*\?[!-~]*", re.ASCII)


class LoginAccess:
    def __init__(self, auth: Mapping[str, Any], allowed: str, trust_email: bool = False) -> None:
        self._secret = str(auth.get("cookie_secret", ""))
        self._allowed = {entry.lstrip("@") for entry in allowed.lower().replace(",", " ").split()}
        self._trust_email = trust_email
        self._logouts = Logouts(default_home() / "logouts", streamlit_login.COOKIE_SECONDS)
        named = (name for name in auth if isinstance(auth[name], Mapping))
        self.provider = "default" if "client_id" in auth else next(named, "default")
        if not self._allowed:
            raise OccError("With logins, OCC_ALLOWED must list the allowed addresses or domains.")
        if len(self._secret) < 16:
            raise OccError("The cookie_secret under [auth] must be 16 or more random characters.")

    def describe(self) -> str:
        return f"Visitors log in. Allowed: {', '.join(sorted(self._allowed))}"

    def claims(self, connection: HTTPConnection) -> dict[str, Any]:
        return streamlit_login.claims_in(connection.cookies, self._secret)

    def user_of(self, claims: Mapping[str, Any]) -> str:
        """The address that these claims prove, if it is allowed."""
        if not self._is_logged_in(claims):
            raise OccError("You are logged out. Refresh the page to log in.")
        email = claims.get("email")
        if not isinstance(email, str) or "@" not in email:
            raise OccError(
                "Your login came without an e-mail address. The login provider must put the "
                "email claim in the ID token: tell whoever runs this server."
            )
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
        path, claims = entry_pages.inner_path(connection), self.claims(connection)
        if path in (START, CALLBACK, LOGOUT) and connection.scope.get("method") == "GET":
            if path == LOGOUT and claims:
                self._logouts.add(claims)
            return None
        refusal = self._refusal(connection, claims)
        if entry_pages.is_form(connection):
            # Without a refusal, the visitor has logged in from another tab meanwhile.
            return self._start_login(connection) if refusal else entry_pages.reload(connection)
        if path == "/" and RETURN_COOKIE in connection.cookies:
            return _back_to_link(connection, failed=not self._is_logged_in(claims))
        if path == "/login-id" and not refusal:  # open tabs ask, to notice a logout
            return PlainTextResponse(login_id(claims), headers={"Cache-Control": "no-store"})
        return refusal

    def explain_failure(self, connection: HTTPConnection, start: Message) -> None:
        """Amend the start of a response of Streamlit's, which tells only its log what failed."""
        path = entry_pages.inner_path(connection)
        if RETURN_COOKIE not in connection.cookies:  # no login is under way
            return
        if path == START and start["status"] >= 400:
            reason = "This server cannot reach the login provider."
            start["status"] = 303
            start["headers"].append((b"location", f"{entry_pages.base_path()}/".encode()))
        elif path == CALLBACK:
            reason = _callback_failure(connection.query_params)  # dropped if the login succeeded
        else:
            return
        cookie = entry_pages.set_cookie(
            Response(), connection, FAILURE_COOKIE, quote(reason), _FAILURE_SECONDS
        )
        start["headers"].append((b"set-cookie", cookie.headers["set-cookie"].encode()))

    def _is_logged_in(self, claims: Mapping[str, Any]) -> bool:
        return bool(claims.get("is_logged_in")) and claims not in self._logouts

    def _refusal(self, connection: HTTPConnection, claims: Mapping[str, Any]) -> Response | None:
        if not self._is_logged_in(claims):
            text = "Log in to open your analyses and those shared with you."
            if reason := connection.cookies.get(FAILURE_COOKIE):
                text = f"The login failed. {unquote(reason)}"
            return entry_pages.page(401, text, "Log in")
        try:
            self.user_of(claims)
        except OccError as error:
            return entry_pages.page(403, str(error), "Log in with another account")
        return None

    def _start_login(self, connection: HTTPConnection) -> Response:
        response = RedirectResponse(streamlit_login.start_address(self.provider), 303)
        place = f"{entry_pages.inner_path(connection)}?{entry_pages.query_of(connection)}"
        return entry_pages.set_cookie(response, connection, RETURN_COOKIE, place, _RETURN_SECONDS)


def _back_to_link(connection: HTTPConnection, failed: bool) -> Response:
    place = connection.cookies[RETURN_COOKIE]
    place = place.removesuffix("?") if _PLACE.fullmatch(place) else "/"
    response = RedirectResponse(entry_pages.base_path() + place, 303)
    if not failed:
        entry_pages.set_cookie(response, connection, FAILURE_COOKIE, "", 0)
    return entry_pages.set_cookie(response, connection, RETURN_COOKIE, "", 0)


def _callback_failure(query: Mapping[str, str]) -> str:
    if "error" in query:
        # Cut short, so that it fits in a cookie.
        return (
            f"The login provider said: {(query.get('error_description') or query['error'])[:300]}"
        )
    return (
        "The login provider's answer was out of date or could not be verified. If this happens "
        "again, tell whoever runs this server: its log has the details."
    )
