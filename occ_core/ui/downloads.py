"""Offering a file on a page, and serving it from a route of our own.

    @downloadable
    def front_table(download: Download, digits: int) -> None:
        download.current.candidates.front.round(digits).to_csv(download.path)

    download_button("Front", front_table, "marsh-front.csv", digits=3)

The button holds a signed address that names the user, the analysis, the search, the view, the
function and its options. Nothing is written or kept until it is clicked, so it works after a
restart too. The user, and their right to the analysis, are checked on every request.
"""

import asyncio
import logging
import pkgutil
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import streamlit as st
from itsdangerous import BadData, URLSafeSerializer
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from occ_core import ui
from occ_core.errors import OccError
from occ_core.hosting import entry_pages
from occ_core.hosting.access import browser_of, user_of_request
from occ_core.hosting.deliveries import Progress, cancel_delivery, delivery
from occ_core.hosting.secret import signing_secret
from occ_core.store.analyses import Store
from occ_core.store.database import default_home
from occ_core.store.records import View
from occ_core.ui import session
from occ_core.ui.charts import web_file
from occ_core.ui.current import CurrentResult, viewed
from occ_core.ui.text import APOLOGY

# How long the button's question "is it ready?" is kept waiting before it is told the progress.
_PROGRESS_SECONDS = 1


@dataclass(frozen=True)
class Download:
    """What a downloadable function is given. It runs outside any session, so it cannot use `st`."""

    path: Path  # where to write; it has the ending of the file's name
    progress: Progress  # a slow function may call this with the share that is done
    store: Store  # as the user who asks may see it
    analysis: str
    search: int | None
    view: View
    held: Any
    query: dict[str, str]  # what the browser added to the address. It is not signed: check it.

    @cached_property
    def current(self) -> CurrentResult:
        """The result and the choice that the page showed."""
        search = self.store.search(self.analysis, self.search)
        result = self.store.result(self.analysis, self.search)
        if search is None or result is None:
            raise OccError("This search has no result.")
        return viewed(self.store, search, result, self.view)


@dataclass
class _Held:
    """A value that exists only in one session. It is freed with that session."""

    value: Any = None
    id: str = field(default_factory=secrets.token_hex)


Writer = TypeVar("Writer", bound=Callable[..., None])
_writers: dict[str, Callable[..., None]] = {}
_held: WeakValueDictionary[str, _Held] = WeakValueDictionary()


def downloadable(write: Writer) -> Writer:
    """Marks a top-level function, anywhere in `occ_core.ui`, that writes `download.path`."""
    _writers[_kind(write)] = write
    return write


def download_button(
    label: str,
    write: Callable[..., None],
    file_name: str,
    *,
    analysis: str | None = None,
    held: Any = None,
    primary: bool = False,
    help: str = "",
    **options: Any,
) -> None:
    """A button whose file is written by `write(download, **options)`. Options are JSON values.

    The file is about what the tab shows, unless `analysis` names another analysis. `held` hands
    over what cannot be rebuilt from the store, such as an upload; it lasts as long as the session.
    """
    key = f"download-{_kind(write)}-{analysis}-{label}"
    address = address_of(write, file_name, analysis=analysis, held=held, holder=key, **options)
    html, css, js = (web_file(f"download.{ending}") for ending in ("html", "css", "js"))
    button = st.components.v2.component("occ_download", html=html, css=css, js=js)
    data = {"label": label, "address": address, "primary": primary, "help": help}
    button(key=key.replace("__", "_"), data=data, width="content")


def address_of(
    write: Callable[..., None],
    file_name: str,
    *,
    analysis: str | None = None,
    held: Any = None,
    holder: str = "",
    **options: Any,
) -> str:
    """Where the button's file is served. A component can fetch its data there as well."""
    shown = None if analysis else session.search()
    order = {
        "user": session.store().user,
        "kind": _kind(write),
        "name": file_name,
        "analysis": analysis or st.query_params["analysis"],
        "search": shown.number if shown else None,
        "view": session.view() if shown else {},
        "options": options,
        "held": None if held is None else _hold(holder or _kind(write), held),
    }
    return f"{entry_pages.base_path()}/download/{_signer().dumps(order)}"


def _kind(write: Callable[..., None]) -> str:
    return f"{write.__module__.removeprefix('occ_core.ui.')}.{write.__name__}"


def _hold(key: str, value: Any) -> str:
    held: _Held = st.session_state.setdefault(f"held-{key}", _Held())
    held.value, _held[held.id] = value, held
    return held.id


def _signer() -> URLSafeSerializer:
    return URLSafeSerializer(signing_secret(default_home()), salt="download")


async def _serve(request: Request) -> Response:
    """The button asks for JSON until the file is ready, then lets the browser fetch it.

    Both come under one address, which the button makes unique to the click.
    """
    asks_if_ready = request.headers.get("accept") == "application/json"
    try:
        name, write = await run_in_threadpool(_checked, request)
        if request.method == "DELETE":
            cancel_delivery(str(request.url))
            return JSONResponse({})
        file = delivery(str(request.url), name, write)
        if not asks_if_ready:
            file.claim()
        try:
            await asyncio.wait_for(file.wait(), _PROGRESS_SECONDS if asks_if_ready else None)
        except TimeoutError:
            return JSONResponse({"progress": file.share_done}, 202)
        await run_in_threadpool(_checked, request)  # the right may have ended meanwhile
        return JSONResponse({}) if asks_if_ready else file.response()
    except OccError as error:
        status, text = 403, str(error)
    except Exception:
        logging.exception("A download failed.")
        status, text = 500, APOLOGY
    return (
        JSONResponse({"error": text}, status) if asks_if_ready else entry_pages.page(status, text)
    )


def _checked(request: Request) -> tuple[str, Callable[[Path, Progress], None]]:
    """The file's name and how to write it, if this user may have it."""
    _import_writers()
    try:
        order = _signer().loads(request.path_params["order"])
        writer = _writers[order["kind"]]
    except (BadData, KeyError):
        raise OccError("This download is out of date. Refresh the page and try again.") from None
    store = Store(user=user_of_request(request), browser=browser_of(request.cookies))
    if order["user"] != store.user:
        raise OccError("This download was offered to another user.")
    analysis = store.get(order["analysis"]).id

    def write(path: Path, progress: Progress) -> None:
        held = _held.get(order["held"]) if order["held"] else _Held()
        if held is None:
            raise OccError(
                "The server no longer has the file or the test from this page. Refresh the page, "
                "then add it again."
            )
        query = dict(request.query_params)
        place = analysis, order["search"], order["view"]
        writer(Download(path, progress, store, *place, held.value, query), **order["options"])

    return order["name"], write


@cache
def _import_writers() -> None:
    """After a restart, a download can be asked for before any page has imported its function."""
    for module in pkgutil.walk_packages(ui.__path__, "occ_core.ui."):
        import_module(module.name)


ROUTE = Route("/{base:path}download/{order}", _serve, methods=["GET", "DELETE"])
