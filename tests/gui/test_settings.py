from pathlib import Path

import pytest

from cakeref.gui.settings import SettingsStore


def test_the_first_format_is_still_read():
    now = SettingsStore(Path(__file__).with_name("data") / "settings-1.json").now
    assert (now.language, now.theme, now.speak, now.names) == ("cs", "dark", True, {"red": "Žofie"})


def test_changes_last():
    assert SettingsStore().change(theme="dark") is None
    assert SettingsStore().now.theme == "dark"


@pytest.mark.parametrize(
    "content, cause",
    [
        (b'{"format": 2, "theme": 7}', "newer"),
        (b"{", "cannot be read"),
        (b'{"format": 1, "theme": 7}', "cannot be read"),
    ],
)
def test_a_file_that_is_not_understood_is_left_untouched(tmp_path, content, cause):
    path = tmp_path / "settings.json"
    path.write_bytes(content)
    store = SettingsStore(path)
    store.change(theme="dark")
    assert cause in store.error and store.now.theme == "dark"
    assert path.read_bytes() == content


def test_a_read_only_folder_is_named(tmp_path, monkeypatch):
    def refuse(path, data):
        raise PermissionError(13, "Permission denied", str(path))

    monkeypatch.setattr("cakeref.gui.settings.write_atomically", refuse)
    trouble = SettingsStore(tmp_path / "settings.json").change(speak=True)
    assert "read-only" in trouble and str(tmp_path) in trouble
