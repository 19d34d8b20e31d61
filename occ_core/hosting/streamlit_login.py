"""The parts of Streamlit's login that it does not document.

This file is loaded only on a server with logins. Check it before raising the cap on Streamlit in
pyproject.toml.
"""

import json
from collections.abc import Mapping
from typing import Any

from streamlit.auth_util import get_cookie_with_chunks, validate_auth_credentials
from streamlit.errors import StreamlitAuthError
from streamlit.user_info import generate_login_redirect_url
from streamlit.web.server.starlette.starlette_app_utils import decode_signed_value
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

from occ_core.errors import OccError

START, CALLBACK, LOGOUT = "/auth/login", "/oauth2callback", "/auth/logout"
COOKIE_SECONDS = 31 * 24 * 3600  # how long Streamlit honours a login's cookie


def check_settings(provider: str) -> None:
    try:
        validate_auth_credentials(provider)
    except StreamlitAuthError as error:
        raise OccError(" ".join(str(error).split())) from error


def start_address(provider: str) -> str:
    return generate_login_redirect_url(provider)


def claims_in(cookies: Mapping[str, str], secret: str) -> dict[str, Any]:
    """What the provider said of the user; empty without a valid cookie."""

    def signed(name: str) -> bytes | None:
        return decode_signed_value(secret, name, cookies.get(name, ""))

    return dict(json.loads(get_cookie_with_chunks(signed, USER_COOKIE_NAME) or "{}"))
