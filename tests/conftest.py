import pytest


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test touches the user's own analyses."""
    monkeypatch.setenv("OCC_HOME", str(tmp_path_factory.mktemp("home")))
