"""What differs on Windows and on older servers, as far as it can be shown here."""

import os
import re
import subprocess
import sys

from occ_core.store.analyses import Store
from tests.browser.servers import ROOT, wait_for
from tests.store.scenes import QUICK, SOURCE

# Each needs a newer SQLite than 3.26, which Red Hat Enterprise Linux 8 has.
NEWER_SQL = re.compile(r"\bRETURNING\b|\biif\(|\bDROP COLUMN\b|\) STRICT\b|\bunixepoch\(")


def test_the_store_needs_no_recent_sqlite():
    sources = [path.read_text(encoding="utf-8") for path in (ROOT / "occ_core").rglob("*.py")]
    assert NEWER_SQL.findall("".join(sources)) == []


def test_the_worker_follows_the_servers_id_and_not_its_own_input():
    store = Store()
    store.submit(analysis_id := store.create(SOURCE), QUICK)
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as server:
        command = [sys.executable, "-m", "occ_core.store.worker", store.home, str(server.pid)]
        with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.DEVNULL) as worker:
            try:
                wait_for(lambda: not store.status(analysis_id).active or worker.poll() is not None)
            finally:
                server.kill()  # and not waited for: a dead process can keep its id
            assert worker.wait(120) == 0
    assert store.status(analysis_id).state == "done"


def test_output_can_be_sent_to_a_file_under_a_windows_code_page():
    def methods(encoding):
        command = [sys.executable, "-m", "occ_core.cli", "methods"]
        return subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": encoding})

    assert methods("cp1252") == methods("utf-8")


def test_a_server_without_logins_loads_no_login_code():
    script = (
        "import sys, app; from occ_core.hosting.access import current_access; current_access(); "
        "sys.exit('occ_core.hosting.streamlit_login' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0
