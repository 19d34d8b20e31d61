"""The system's Firefox, driven through WebDriver BiDi, as Playwright needs a build of its own."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.browser.servers import free_port, wait_for

# Firefox calls home unless it cannot look up any name.
PREFERENCES = 'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n'


class Tab:
    def __init__(self, socket):
        self._socket, self._numbers = socket, count()
        self._call("session.new", capabilities={})
        self._context = self._call("browsingContext.create", type="tab")["context"]
        size = {"width": 1280, "height": 900}
        self._call("browsingContext.setViewport", context=self._context, viewport=size)

    def goto(self, url):
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def evaluate(self, expression):
        answer = self._call(
            "script.evaluate",
            expression=f"JSON.stringify(({expression}) ?? null)",
            target={"context": self._context},
            awaitPromise=False,
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def mouse(self, *actions):
        source = {"type": "pointer", "id": "mouse", "actions": actions}
        self._call("input.performActions", context=self._context, actions=[source])

    def _call(self, method, **parameters):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        answer = json.loads(self._socket.recv(timeout=300))
        assert (answer["type"], answer["id"]) == ("success", number), answer
        return answer["result"]


@contextmanager
def firefox_tab(profile):
    (profile / "user.js").write_text(PREFERENCES)
    port, log = free_port(), profile / "log"
    program = shutil.which("firefox-esr") or "firefox"
    command = [program, "--headless", "--profile", profile, f"--remote-debugging-port={port}"]
    with log.open("wb") as output, subprocess.Popen(command, stderr=output) as firefox:
        try:
            wait_for(lambda: b"BiDi listening" in log.read_bytes() or firefox.poll() is not None)
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None, open_timeout=120) as socket:
                yield Tab(socket)
        finally:
            firefox.terminate()
