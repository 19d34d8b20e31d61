import subprocess
import sys

from streamlit.testing.v1 import AppTest

from tests.browser.servers import Server, wait_for


def test_occ_serves_from_any_folder_and_opens_a_browser_on_a_desktop(tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    browser.chmod(0o755)
    (tmp_path / "app.py").write_text("raise SystemExit('Not the dashboard.')")
    desktop = {"STREAMLIT_SERVER_HEADLESS": "false", "BROWSER": str(browser), "HOME": str(tmp_path)}
    server = Server(tmp_path, desktop)
    launch = f"from occ_core.hosting.launch import launch; launch(port={server.port})"
    server.command = [sys.executable, "-c", launch]
    with server:
        assert wait_for(lambda: opened.exists() and opened.read_text()) == f"{server.url}/\n"
        health = [sys.executable, "-m", "occ_core.hosting.health", str(server.port)]
        assert subprocess.run(health).returncode == 0
    assert "Only this computer" in server.log()
    assert "mail" not in server.log() and "statistics" not in server.log()


def test_a_fault_of_ours_shows_as_an_apology():
    def script():
        import app

        app.show_error(KeyError("/secret/path"))

    [error] = AppTest.from_function(script, default_timeout=120).run().error
    assert "Sorry" in error.value and "secret" not in error.value
