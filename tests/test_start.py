"""The launcher's decisions. CI runs it for real."""

import contextlib
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from unittest.mock import Mock

import pytest

import start


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """What the launcher would run in a fresh copy of the project, on a system that lacks nothing."""
    ran = []
    environment = tmp_path / "venv"
    (tmp_path / "pyproject.toml").write_text("[project]")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(start, "ROOT", tmp_path)
    monkeypatch.setattr(start, "ENVIRONMENT", environment)
    monkeypatch.setattr(start, "loads", lambda library: True)
    monkeypatch.setattr(start, "succeeds", lambda command: environment.exists())
    monkeypatch.setattr(start, "become", ran.append)
    monkeypatch.setattr(venv, "create", lambda folder, **_: folder.mkdir())
    monkeypatch.setattr(start, "run_pip", ran.append)
    monkeypatch.setattr(subprocess, "call", lambda command, **_: ran.append(command) or 0)
    return ran


def test_it_installs_once_and_again_only_when_more_is_needed(commands, tmp_path):
    def last_words(*arguments):
        commands.clear()
        start.main(list(arguments))
        return [command[-1] for command in commands]

    assert last_words("a.jpg") == [".", "a.jpg"]
    assert last_words("a.jpg") == ["a.jpg"]
    assert last_words("--test") == [".[dev]", "pytest"]
    assert last_words("a.jpg") == ["a.jpg"]
    (tmp_path / "pyproject.toml").write_text("[project]\ndependencies = []")
    assert last_words("a.jpg") == [".", "a.jpg"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system packages")
def test_a_bare_debian_gets_only_what_it_lacks(commands, monkeypatch):
    monkeypatch.setattr(start, "loads", lambda library: library != "libxcb-cursor.so.0")
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    monkeypatch.setattr(shutil, "which", lambda name: name)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    start.main(["--install"])
    assert commands[1][-3:] == ["--no-install-recommends", f"python3.{sys.version_info[1]}-venv", "libxcb-cursor0"]
    assert "sudo" not in commands[1]


def test_an_old_python_is_told_so(commands, monkeypatch):
    monkeypatch.setattr(start, "OLDEST_PYTHON", (3, 99))
    with pytest.raises(SystemExit, match="3.11 or later"):
        start.main([])


@pytest.mark.parametrize(("version", "refused"), [("10.15.7", True), ("13.6", True), ("14.0", False), ("10.16", False)])
def test_an_old_macos_is_told_so(commands, monkeypatch, version, refused):
    monkeypatch.setattr(platform, "mac_ver", lambda: (version, "", ""))
    with pytest.raises(SystemExit, match=f"macOS 14.*{version}") if refused else contextlib.nullcontext():
        start.main([])
    assert bool(commands) != refused


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("ERROR: No matching distribution found for av<20,>=18", "not made for this system"),
        ("Retrying after connection broken by 'NewConnectionError'\nNo matching distribution found", "internet"),
        ("connection broken by 'SSLError(CERTIFICATE_VERIFY_FAILED)'", "certificate"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("OSError: [Errno 13] Permission denied", "cannot be written"),
        ("HINT: this system does not have Windows Long Path support enabled", "path is too long"),
        ("something new", "lines above"),
    ],
)
def test_a_failed_installation_names_its_cause_and_is_not_kept(commands, monkeypatch, output, cause):
    monkeypatch.setattr(start, "run_pip", Mock(side_effect=subprocess.CalledProcessError(1, "pip", output)))
    with pytest.raises(SystemExit, match=cause):
        start.main([])
    assert not start.ENVIRONMENT.exists()


@pytest.mark.parametrize("same_python", [True, False])
def test_a_failure_does_not_cost_an_installation_that_worked(commands, monkeypatch, same_python):
    start.main([])
    monkeypatch.setattr(start, "is_usable", lambda: same_python)
    monkeypatch.setattr(start, "run_pip", Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        start.main(["--install"])
    assert (start.ENVIRONMENT / "installed.txt").exists()


def test_the_environment_of_another_python_is_replaced(commands, monkeypatch, tmp_path):
    start.main([])
    (start.ENVIRONMENT / "old").touch()
    monkeypatch.setattr(start, "is_usable", lambda: False)
    start.main([])
    assert [path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("venv*/*")] == ["venv/installed.txt"]


def test_another_python_is_recognised(monkeypatch):
    monkeypatch.setattr(start, "PROGRAMS", Path(sys.executable).parent)
    assert start.is_usable() == bool(importlib.util.find_spec("pip"))
    monkeypatch.setattr(platform, "machine", lambda: "another")
    assert not start.is_usable()


@pytest.mark.parametrize("packages", ["Lib/site-packages", "lib/python3.11/site-packages"])
def test_the_path_file_reads_the_same_in_every_code_page(tmp_path, monkeypatch, packages):
    root = tmp_path / "Jiří"
    monkeypatch.setattr(start, "ENVIRONMENT", root / "venv")
    file = root / "venv" / packages / "_cakeref.pth"
    file.parent.mkdir(parents=True)
    file.write_text(f"{root / 'assistant'}\n{root / 'models'}", encoding="utf-8")
    for _ in range(2):
        start.make_paths_relative()
        folders = [(file.parent / line).resolve() for line in file.read_text("ascii").splitlines()]
        assert folders == [root / "assistant", root / "models"]
