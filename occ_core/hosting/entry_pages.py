"""The small pages that a visitor sees before being let in. They load nothing else."""

from html import escape

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>OCC Workbench</title>
<style>
  :root {{ color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }}
  main {{ max-width: 24rem; margin: 20vh auto; padding: 0 1rem }}
  form {{ display: grid; gap: .6rem }}
  input, button {{ font: inherit; padding: .5rem; border-radius: .5rem; border: 1px solid #999 }}
  button {{ background: #1f66b8; border: 0; color: white; cursor: pointer }}
</style>
<main><h1>OCC Workbench</h1><p>{message}</p>{form}</main>
</html>"""


def page(status: int, message: str, button: str = "", fields: str = "") -> Response:
    """A message, and a form that posts to the same address: so a link outlasts the login."""
    form = f'<form method="post">{fields}<button>{escape(button)}</button></form>' if button else ""
    html = _PAGE.format(message=escape(message), form=form)
    return HTMLResponse(html, status, {"Cache-Control": "no-store"})


def reload(connection: HTTPConnection) -> Response:
    """A bare query leads back to this very page, and can never lead to another site."""
    return RedirectResponse(f"?{query_of(connection)}", 303)


def base_path() -> str:
    """The sub-path that the dashboard is served under: "" or "/name"."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def inner_path(connection: HTTPConnection) -> str:
    """The request's path below the sub-path."""
    return str(connection.scope["path"]).removeprefix(base_path()) or "/"


def query_of(connection: HTTPConnection) -> str:
    return str(connection.scope["query_string"].decode("latin-1"))


def is_form(connection: HTTPConnection) -> bool:
    """Whether an entry page's form was sent. Streamlit takes no POST outside `_stcore`."""
    return connection.scope.get("method") == "POST" and "/_stcore/" not in inner_path(connection)


def set_cookie(
    response: Response, connection: HTTPConnection, name: str, value: str, seconds: int
) -> Response:
    # The origin knows of TLS even when a proxy ends it and does not say so.
    secure = connection.scope["scheme"] == "https" or connection.headers.get(
        "origin", ""
    ).startswith("https:")
    response.set_cookie(
        name, value, seconds, path=base_path() or "/", secure=secure, httponly=True, samesite="lax"
    )
    return response
