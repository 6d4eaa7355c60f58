import os
import subprocess
import sys
from types import SimpleNamespace
from typing import get_args

import numpy as np
import pytest
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from cakeref.gui.system.chime import RATE, Chime, samples
from cakeref.presenters.log import Alarm


@pytest.fixture
def beeps(qapp, monkeypatch):
    heard = []
    monkeypatch.setattr(QApplication, "beep", lambda: heard.append("beep"))
    return heard


class Output(QObject):
    def __init__(self, error):
        super().__init__()
        self.error = lambda: SimpleNamespace(name=error)
        self.played = None

    def start(self, source):
        self.played = bytes(source.readAll())

    def reset(self):
        pass


def test_the_tones_are_short_different_and_free_of_clicks():
    waves = [np.frombuffer(samples(kind), np.int16).astype(float) for kind in get_args(Alarm)]
    assert all(len(wave) < RATE and wave[0] == wave[-1] == 0 for wave in waves)
    assert len({np.abs(np.fft.rfft(wave[: RATE // 10])).argmax() for wave in waves}) == len(waves)


@pytest.mark.parametrize(("error", "expected"), [("NoError", []), ("OpenError", ["beep"])])
def test_it_beeps_only_if_the_output_fails(beeps, monkeypatch, error, expected):
    output = Output(error)
    monkeypatch.setattr(Chime, "_open_output", lambda self: output)
    Chime().play("question")
    assert (output.played, beeps) == (samples("question"), expected)


def test_it_beeps_if_the_audio_libraries_are_missing(beeps, monkeypatch):
    monkeypatch.setitem(sys.modules, "PySide6.QtMultimedia", None)
    Chime().play("foul")
    assert beeps == ["beep"]


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a test hide the speakers")
def test_it_loads_late_and_prints_nothing(tmp_path):
    code = """if True:
        import sys
        from PySide6.QtWidgets import QApplication
        from cakeref.gui.system.chime import Chime
        application, chime = QApplication([]), Chime()
        assert "PySide6.QtMultimedia" not in sys.modules
        chime.play("lost")
        application.processEvents()"""
    no_server = {"PULSE_SERVER": f"unix:{tmp_path}/none", "PIPEWIRE_REMOTE": f"{tmp_path}/none"}
    environment = os.environ | no_server | {"QT_QPA_PLATFORM": "offscreen"}
    ended = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "", "")
