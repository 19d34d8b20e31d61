"""What a user installs is the wheel, so the main job must run from that alone."""

import subprocess
import sys
import zipfile

from playwright.sync_api import expect

from tests.browser.servers import ROOT, Server


def test_the_wheel_serves_the_dashboard_from_any_folder(tmp_path, page):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        names = set(wheel.namelist())
    sources = (path for path in (ROOT / "occ_core").rglob("*.*") if "__pycache__" not in path.parts)
    assert {path.relative_to(ROOT).as_posix() for path in sources} <= names

    server = Server(tmp_path, {"PYTHONPATH": str(tmp_path / "site")})
    server.command = [sys.executable, "-m", "occ_core.cli", "--port", str(server.port)]
    with server:
        page.goto(server.url)
        page.get_by_role("button", name="Landsat").click()
        expect(page.locator(".js-plotly-plot")).to_be_visible()
    where = [sys.executable, "-c", "from occ_core.hosting.launch import app_path as p; print(p())"]
    served = subprocess.check_output(where, cwd=tmp_path, env=server.env, text=True)
    assert served.startswith(str(tmp_path / "site"))
