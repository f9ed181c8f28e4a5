import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_profile(tmp_path_factory, monkeypatch):
    """No test reads or writes the real preferences, log or unsaved work, on any platform."""
    home = tmp_path_factory.mktemp("profile")
    monkeypatch.setenv("REGRESSION_LAB_HOME", str(home))
    return home
