"""The launcher's decisions. CI runs it for real."""

import importlib.util
import os
import shutil
import subprocess
import sys
import venv

import pytest

import start


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """What the launcher would run in a fresh copy of the project, on a system that lacks nothing."""
    ran = []
    environment = tmp_path / ".venv"
    (tmp_path / "pyproject.toml").write_text("[project]")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(start, "ROOT", tmp_path)
    monkeypatch.setattr(start, "ENVIRONMENT", environment)
    monkeypatch.setattr(start, "loads", lambda library: True)
    monkeypatch.setattr(start, "succeeds", lambda command: environment.exists())
    monkeypatch.setattr(start, "become", ran.append)
    monkeypatch.setattr(venv, "create", lambda folder, **_: folder.mkdir())
    monkeypatch.setattr(subprocess, "run", lambda command, **_: ran.append(command))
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
