import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# What platformdirs reads on Linux and macOS, then on Windows. Child processes inherit them.
USER_FOLDERS = (
    "XDG_DATA_HOME",
    "XDG_CONFIG_HOME",
    "XDG_CACHE_HOME",
    "XDG_STATE_HOME",
    "WIN_PD_OVERRIDE_APPDATA",
    "WIN_PD_OVERRIDE_LOCAL_APPDATA",
)

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def user_folders(tmp_path_factory, monkeypatch):
    """Keeps every test away from the developer's own games, profiles and settings."""
    home = tmp_path_factory.mktemp("home")
    for name in USER_FOLDERS:
        monkeypatch.setenv(name, str(home / name.lower()))
    return home


@pytest.fixture(autouse=True)
def english(monkeypatch):
    """Tests read English, whatever the developer's system speaks."""
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "C.UTF-8")


@pytest.fixture(scope="session")
def demo():
    return ROOT / "assistant" / "cakeref" / "demo"


@pytest.fixture(scope="session")
def demo_answers():
    """The folder with the right answers for the demo's picture and video."""
    return ROOT / "tests" / "demo"


@pytest.fixture(scope="session")
def evening_video():
    """A video that begins with the start position for all four colours. The demo has three."""
    return ROOT / "samples" / "evening.mp4"


@pytest.fixture(scope="session")
def shared():
    """Other people's pictures and the practice tables, which are kept outside the repository."""
    folder = ROOT.parent / "shared"
    if not (folder / "real").is_dir():
        pytest.skip("needs ../shared, which is not part of the repository")
    return folder


@pytest.fixture
def start(tmp_path):
    """Starts the command line as a process of its own."""

    def start(*words, stdout=subprocess.PIPE, **variables):
        command = [sys.executable, "-m", "cakeref", *map(str, words)]
        return subprocess.Popen(
            command, cwd=tmp_path, env=os.environ | variables, stdout=stdout, stderr=subprocess.PIPE
        )

    return start
