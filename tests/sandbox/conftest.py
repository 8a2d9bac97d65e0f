import pytest

from sandbox_game import saves


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """The user's data folder, in this process and those that it starts."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(saves, "user_data_path", lambda name, appauthor: tmp_path / name)
    return tmp_path / "npc-brain"
