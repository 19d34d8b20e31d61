"""The gate of real servers, as a program that is not a browser meets it."""

import select
import socket
import stat
import subprocess

import httpx
import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser.servers import Server

PATHS = [
    "/",
    "/front?analysis=1",
    "/index.html",
    "/favicon.png",
    "/plotly.min.js",
    "/media/1.csv",
    "/_stcore/host-config",
    "/_stcore/metrics",
    "/_stcore/health/x",
    "/media/_stcore/health",
    "/auth/login",
]


@pytest.fixture(scope="module")
def offline():
    """An environment that sends a server's web requests to a socket of ours, which gets none."""
    with socket.create_server(("127.0.0.1", 0)) as trap:
        proxy = f"http://127.0.0.1:{trap.getsockname()[1]}"
        yield {"http_proxy": proxy, "https_proxy": proxy}
        assert not select.select([trap], [], [], 0)[0], "The server tried to reach the web."


@pytest.fixture(scope="module")
def local(tmp_path_factory, offline):
    with Server(tmp_path_factory.mktemp("local"), offline) as server:
        yield server


@pytest.fixture(scope="module")
def public(tmp_path_factory, offline):
    flags = ["--server.address=0.0.0.0"]
    with Server(tmp_path_factory.mktemp("public"), offline, flags) as server:
        server.key = server.log().split("Access key: ")[1].split()[0]
        yield server


def visitor(server, **headers):
    return httpx.Client(base_url=server.url, headers=headers, trust_env=False, timeout=120)


def socket_opens(server, host=None, **headers):
    """The connection always goes to the server; `host` is only what the request claims."""
    with socket.create_connection(("127.0.0.1", server.port)) as line:
        url = f"ws://{host or f'127.0.0.1:{server.port}'}/_stcore/stream"
        try:
            with connect(url, sock=line, additional_headers=headers, open_timeout=120):
                return True
        except InvalidStatus:
            return False


def test_by_default_only_loopback_is_listened_on_and_needs_no_key(local):
    listening = psutil.Process(local.process.pid).net_connections()
    assert {c.laddr.ip for c in listening if c.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    for host in (f"localhost:{local.port}", f"[::1]:{local.port}", "127.0.0.1"):
        assert visitor(local, host=host).get("/").status_code == 200
    assert socket_opens(local, origin=local.url)


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "127.0.0.1.example"])
def test_loopback_refuses_other_host_names(local, host):
    assert visitor(local, host=host).get("/").status_code == 403
    assert not socket_opens(local, host, origin=f"http://{host}")


def test_loopback_refuses_a_visitor_that_a_proxy_brings_from_elsewhere(local):
    response = visitor(local, **{"x-forwarded-for": "192.0.2.7"}).get("/")
    assert response.status_code == 403 and "OCC_ACCESS_KEY" in response.text


@pytest.mark.parametrize("origin", ["http://other.example", "http://127.0.0.1:1", "null"])
def test_other_sites_cannot_open_the_socket_or_upload(local, origin):
    assert not socket_opens(local, origin=origin)
    response = visitor(local, origin=origin).put("/_stcore/upload_file/a/b")
    assert response.status_code == 403 and "another site" in response.text


def test_a_proxy_may_drop_the_port_from_the_host(local):
    assert socket_opens(local, "localhost", origin="http://localhost:8080")


def test_without_the_key_nothing_is_served_but_the_health_check(public):
    stranger = visitor(public)
    for path in PATHS:
        response = stranger.get(path)
        assert response.status_code == 401 and "Access key" in response.text, path
    assert stranger.put("/_stcore/upload_file/a/b").status_code == 401
    assert stranger.get(f"/?key={public.key}").status_code == 401
    assert not socket_opens(public, origin=public.url)
    assert stranger.get("/_stcore/health").text == "ok"


def test_the_key_earns_a_cookie_that_opens_everything(public):
    member = visitor(public, host="occ.lab.example", origin="https://occ.lab.example")
    response = member.post("/front?analysis=1&model=2", data={"key": public.key})
    assert (response.status_code, response.headers["location"]) == (303, "?analysis=1&model=2")
    cookie, *flags = response.headers.get_list("set-cookie")[0].split("; ")
    assert {"HttpOnly", "SameSite=lax", "Secure"} <= set(flags) and public.key not in cookie

    page = visitor(public, cookie=cookie).get("/front")
    assert page.status_code == 200 and page.headers["referrer-policy"] == "same-origin"
    assert socket_opens(public, "occ.lab.example", origin="https://occ.lab.example", cookie=cookie)
    assert not socket_opens(public, origin="https://other.example", cookie=cookie)
    for wrong in (cookie[:-4], "occ_access=in", f"occ_access={public.key}"):
        assert visitor(public, cookie=wrong).get("/").status_code == 401


def test_wrong_keys_are_slowed_down_for_that_visitor_only(public):
    guesser = visitor(public, **{"x-forwarded-for": "192.0.2.7"})
    assert guesser.post("/", content=b"key=" + b"x" * 9000).status_code == 413
    guesses = [b"", b"\xff", b"key=%C3%A9", *(b"key=%d" % n for n in range(7))]
    assert {guesser.post("/", content=guess).status_code for guess in guesses} == {401}
    assert guesser.post("/", data={"key": public.key}).status_code == 429
    assert visitor(public).post("/", data={"key": public.key}).status_code == 303


def test_the_generated_key_is_kept_from_other_accounts(public):
    assert len(public.key) >= 32
    for name in ("access-key", "cookie-secret"):
        assert stat.S_IMODE((public.home / name).stat().st_mode) == 0o600


def test_a_key_that_is_set_holds_on_loopback_and_a_new_one_ends_old_cookies(public, tmp_path):
    member = visitor(public)
    member.post("/", data={"key": public.key})
    env = {"OCC_ACCESS_KEY": "a new kéy", "OCC_HOME": str(public.home)}
    with Server(tmp_path, env) as server:
        assert member.get(server.url).status_code == 401
        assert member.post(server.url, data={"key": "a new kéy"}).status_code == 303
        assert member.get(server.url).status_code == 200
    assert "kéy" not in server.log()


@pytest.mark.parametrize(
    ("secrets", "cause"),
    [("[auth\n", "secrets cannot be read"), ("[auth]\nclient_id = 'x'\n", "OCC_ALLOWED")],
)
def test_a_broken_login_set_up_stops_the_server(tmp_path, secrets, cause):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text(secrets)
    server = Server(tmp_path)
    ended = subprocess.run(
        server.command, cwd=tmp_path, env=server.env, capture_output=True, text=True, timeout=120
    )
    assert ended.returncode and cause in ended.stderr and "Traceback" not in ended.stderr
