from pathlib import Path

import pytest

from cakeref.gui.settings import Settings, SettingsStore


@pytest.mark.parametrize("name, learning", [("settings-1.json", None), ("settings-2.json", True)])
def test_every_format_is_read_whole(name, learning):
    store = SettingsStore(Path(__file__).with_name("data") / name)
    assert store.error is None
    assert store.now == Settings(
        language="cs",
        theme="dark",
        speak=True,
        overlay=False,
        camera="camera:Table cam",
        stream="rtsp://ada:***@phone.invalid/live",
        names={"red": "Žofie"},
        learn_from_corrections=learning,
    )


def test_changes_last():
    assert SettingsStore().change(theme="dark") is None
    assert SettingsStore().now.theme == "dark"


@pytest.mark.parametrize(
    "content, cause",
    [
        (b'{"format": 3, "theme": 7}', "newer"),
        (b"{", "cannot be read"),
        ('{"names": {"red": "Žofie"}}'.encode("cp1250"), "UTF-8"),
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


def test_a_read_only_file_is_named(tmp_path):
    path = tmp_path / "settings.json"
    path.touch(0o444)
    trouble = SettingsStore(path).change(speak=True)
    assert "read-only" in trouble and str(path) in trouble


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_saved_by_notepad_is_read(tmp_path, encoding):
    path = tmp_path / "settings.json"
    path.write_text('{"format": 1,\n"names": {"red": "Žofie"}}\n', encoding, newline="\r\n")
    store = SettingsStore(path)
    assert (store.error, store.now.names) == (None, {"red": "Žofie"})


def test_a_path_that_cannot_exist_is_passed_over(launch):
    SettingsStore().change(opened=["a\0b.cakeref"], theme="dark")
    assert launch().window.context.settings == Settings(theme="dark")
