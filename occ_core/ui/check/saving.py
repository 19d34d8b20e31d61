"""The route that takes each answer from the browser.

It needs no run of the page, so an answer is saved even if the user leaves at once, and the browser
can send it again after a restart of the server.
"""

import json

from itsdangerous import BadData, URLSafeSerializer
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from occ_core.checking.answers import VERDICTS
from occ_core.checking.sheets import Reply
from occ_core.errors import OccError
from occ_core.hosting import entry_pages
from occ_core.hosting.access import user_of_request
from occ_core.hosting.secret import signing_secret
from occ_core.store.analyses import Store
from occ_core.store.database import default_home

MAX_BYTES = 50_000  # room for the longest note in any alphabet


def saving_address(analysis: str, user: str | None) -> str:
    """Signed, so that no other site can guess where to post."""
    return f"{entry_pages.base_path()}/answer/{_signer().dumps([analysis, user])}"


def _signer() -> URLSafeSerializer:
    return URLSafeSerializer(signing_secret(default_home()), salt="answer")


async def _serve(request: Request) -> JSONResponse:
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > MAX_BYTES:
            return JSONResponse({"error": "This note is too long."}, 413)
    try:
        return JSONResponse(await run_in_threadpool(_save, request, body))
    except OccError as error:
        return JSONResponse({"error": str(error)}, 403)


def _save(request: Request, body: bytes) -> dict[str, int | None]:
    """The verdict that the store now holds for the row, and the revision that has it."""
    try:
        analysis, user = _signer().loads(request.path_params["place"])
        sent = json.loads(body)
        row, verdict, seen = sent["row"], sent["verdict"], sent["seen"]
        note = sent["note"].encode(errors="replace").decode()  # a browser may cut an emoji in two
        if type(row) is not int or not 0 <= row < 2**31 or verdict not in (None, *VERDICTS):
            raise ValueError("No such row or verdict.")
    except (BadData, ValueError, KeyError, TypeError, AttributeError):
        raise OccError("This page is out of date. Refresh it.") from None
    store = Store(user=user_of_request(request))
    if user != store.user:
        raise OccError("This round was dealt to another user.")
    saved = store.answer_log(analysis).save_on_screen(Reply(row, verdict, note), seen)
    return {"verdict": saved.answer.verdict, "revision": store.get(analysis).answers_revision}


ROUTE = Route("/{base:path}answer/{place}", _serve, methods=["POST"])
