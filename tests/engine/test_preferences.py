import pytest
from msgspec.structs import replace

from engine.files.preferences import Preferences, load_preferences, update_preferences, with_recent
from engine.messages import Refusal


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("REGRESSION_LAB_HOME", str(tmp_path / "new"))
    return tmp_path / "new"


def test_changes_from_two_windows_both_last():
    assert load_preferences() == Preferences()
    update_preferences(lambda old: replace(old, language="ko", lesson_progress={"ols": (0, 2)}))
    both = update_preferences(lambda old: replace(old, dark=True))
    assert both == load_preferences()
    assert both == Preferences(language="ko", dark=True, lesson_progress={"ols": (0, 2)})


@pytest.mark.parametrize(
    "content",
    [b"", b"[]", b'{"text_scale": 9}', b'{"language": "../x"}', b'{"recent": ["\xff"]}'],
)
def test_a_damaged_file_gives_the_defaults(folder, content):
    folder.mkdir()
    (folder / "preferences.json").write_bytes(content)
    assert load_preferences() == Preferences()


def test_a_folder_that_cannot_be_made_is_refused(folder):
    folder.touch()
    with pytest.raises(Refusal):
        update_preferences(lambda old: old)
    assert load_preferences() == Preferences()


def test_recent_files_are_few_distinct_and_newest_first(tmp_path):
    chosen = Preferences()
    for name in [*range(20), 15]:
        chosen = with_recent(chosen, tmp_path / str(name))
    names = [15, 19, 18, 17, 16, 14, 13, 12, 11, 10]
    assert chosen.recent == tuple(str(tmp_path / str(name)) for name in names)
