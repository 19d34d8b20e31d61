"""A real dashboard process and a real Chromium, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

ROOT = Path(__file__).parents[2]

# Chromium calls home unless told not to; these leave it nothing but loopback.
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--enable-unsafe-swiftshader",
]


def launch_chromium(playwright):
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    return playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=300, pause=0.05):
    """Return the first true value of `condition()`. The deadline only guards against a hang."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "Gave up waiting."
        time.sleep(pause)
    return value


def answers(url):
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False).is_success
    return False


class Server:
    """`streamlit run app.py` on loopback. It runs in `folder`, which also holds its store."""

    def __init__(self, folder, env=None, flags=(), base="", port=None):
        self.folder = Path(folder)
        self.home = self.folder / "home"
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}{base}"
        self.command = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]
        self.command += [f"--server.port={self.port}", f"--server.baseUrlPath={base}", *flags]
        inherited = {name: text for name, text in os.environ.items() if not name.startswith("OCC_")}
        ours = {
            "OCC_HOME": str(self.home),
            "STREAMLIT_SERVER_HEADLESS": "true",
            "no_proxy": "127.0.0.1",
        }
        self.env = inherited | ours | (env or {})

    def start(self):
        with (self.folder / "server.log").open("ab") as log:
            self.process = subprocess.Popen(
                self.command, cwd=self.folder, env=self.env, stdout=log, stderr=log
            )
        health = f"{self.url}/_stcore/health"
        wait_for(lambda: self.process.poll() is not None or answers(health))
        assert self.process.poll() is None, self.log()
        return self

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def log(self):
        return (self.folder / "server.log").read_text()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
