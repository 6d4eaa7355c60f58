import os
import platform
import plistlib
import subprocess
import sys
import sysconfig
import threading
from pathlib import Path

import pytest

from cakeref.gui import launch as launching
from cakeref.gui.system.menu_entry import add_to_menu, is_outdated
from cakeref.i18n import ENGLISH
from cakeref.session.open_game import SAMPLE

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it reads a desktop entry")
EARLY_CODE = ["from assistant.cli import main; main()", "from cakeref.cli.main import main; main()"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Pretends that cakeref runs from an environment with this name, and returns the folder of its commands."""

    def install(environment="venv"):
        scripts = tmp_path / environment / "bin"
        scripts.mkdir(parents=True)
        for name in ("cakeref", "cakeref-window.exe"):
            (scripts / name).touch()
        monkeypatch.setattr(sys, "prefix", str(scripts.parent))
        monkeypatch.setattr(sysconfig, "get_path", lambda *_: str(scripts))
        return scripts

    return install


@pytest.fixture
def powershell(monkeypatch):
    """Stands in for PowerShell, and writes a shortcut that holds only its target."""

    def run(command, env, **_):
        link = Path(env["CAKEREF_LINK"])
        link.parent.mkdir(parents=True, exist_ok=True)
        link.write_text(env["CAKEREF_COMMAND"], "utf-16-le")

    monkeypatch.setattr(subprocess, "run", run)


def add(system):
    return add_to_menu(ENGLISH, SAMPLE.read_bytes(), system)


@linux_only
def test_the_entry_starts_the_installed_command(launch, watcher):
    app = launch()
    app.menu("Add to the system's menu")
    app.wait(lambda: "now in your menu" in app.text())
    lines = Path(os.environ["XDG_DATA_HOME"], "applications/cakeref.desktop").read_text().splitlines()
    entry = dict(line.split("=", 1) for line in lines[1:])
    assert entry["Exec"] == f'"{sysconfig.get_path("scripts")}/cakeref" %f'
    assert Path(entry["Icon"]).read_bytes().startswith(b"\x89PNG")


def test_the_mac_bundle_runs_natively_and_says_why_it_wants_the_camera(install):
    scripts, bundle = install(), add("darwin")
    about = plistlib.loads((bundle / "Contents/Info.plist").read_bytes())
    assert about["NSCameraUsageDescription"] and about["LSArchitecturePriority"] == [platform.machine()]
    assert str(scripts / "cakeref") in (bundle / "Contents/MacOS/cakeref").read_text()


def test_the_windows_shortcut_starts_the_command_that_has_no_console(install, powershell):
    scripts = install()
    assert add("win32").read_text("utf-16-le") == str(scripts / "cakeref-window.exe")


@pytest.mark.parametrize("code", EARLY_CODE)
@pytest.mark.parametrize("system", ["linux", "darwin", "win32"])
def test_an_entry_that_runs_python_is_outdated(install, powershell, system, code):
    install()
    assert not is_outdated(system)
    entry = add(system)
    assert not is_outdated(system)
    file = entry / "Contents/MacOS/cakeref" if system == "darwin" else entry
    file.write_text(f'python -c "{code}"', "utf-16-le" if system == "win32" else "utf-8")
    assert is_outdated(system)
    add(system)
    assert not is_outdated(system)


def test_an_entry_is_taken_over_only_from_a_former_or_deleted_installation(install):
    install(".venv")
    add("linux")
    assert not is_outdated("linux")
    scripts = install("venv")
    assert is_outdated("linux")
    entry = add("linux")
    install("elsewhere/venv")
    assert not is_outdated("linux")
    (scripts / "cakeref").unlink()
    assert is_outdated("linux")
    entry.unlink()
    assert not is_outdated("linux")


@linux_only
@pytest.mark.parametrize("writable", [True, False])
def test_a_launch_rewrites_an_outdated_entry_if_it_can(qtbot, writable):
    entry = add("linux")
    entry.write_text(f'Exec=python -c "{EARLY_CODE[0]}"')
    entry.chmod(0o644 if writable else 0o444)
    launching._renew_menu_entry(ENGLISH)
    qtbot.waitUntil(lambda: "menu entry" not in [thread.name for thread in threading.enumerate()])
    assert is_outdated() != writable
