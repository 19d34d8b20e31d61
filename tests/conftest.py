import pytest
from hypothesis import settings

# The same examples on every run, however slow the machine.
settings.register_profile("seeded", deadline=None, derandomize=True)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test touches the user's own analyses."""
    monkeypatch.setenv("OCC_HOME", str(tmp_path_factory.mktemp("home")))
