import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from PySide6.QtTextToSpeech import QTextToSpeech

from cakeref.errors import CakerefError
from cakeref.gui import run
from cakeref.gui.system import libraries, wake_lock
from cakeref.gui.system.speech import Speaker
from cakeref.i18n import ENGLISH
from cakeref.session.open_game import SAMPLE

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Qt leaves libraries to the system only on Linux")
CAKEREF = [sys.executable, "-c", "from cakeref.cli.main import main; main()"]


def test_importing_the_package_loads_no_qt():
    code = "import sys, cakeref.gui; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@linux_only
def test_a_missing_display_is_named(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(CakerefError, match="no display"):
        run(ENGLISH, None)


@linux_only
def test_a_missing_package_is_named(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setenv("DISPLAY", "unused")
    monkeypatch.setattr(libraries, "_loads", lambda library: "cursor" not in library)
    with pytest.raises(CakerefError, match="sudo apt install libxcb-cursor0$"):
        run(ENGLISH, None)


def test_a_platform_that_qt_cannot_start_is_one_line_and_no_abort():
    environment = os.environ | {"QT_QPA_PLATFORM": "none-such"}
    ended = subprocess.run([*CAKEREF, str(SAMPLE)], env=environment, capture_output=True, text=True)
    assert ended.returncode == 1 and len(ended.stderr.splitlines()) == 1 and "no display" in ended.stderr


@linux_only
def test_ctrl_c_closes_the_window_with_no_traceback():
    code = """if True:
        import sys
        from cakeref.gui import start_controller
        from cakeref.gui import run
        from cakeref.i18n import ENGLISH
        start_controller.StartController.open_first = lambda self, source: print("open", flush=True)
        sys.exit(run(ENGLISH, None))"""
    process = subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert process.stdout.readline() == "open\n"
    process.send_signal(signal.SIGINT)
    errors = process.communicate(timeout=60)[1]
    assert process.returncode == 130 and "Interrupted" in errors and "Traceback" not in errors


def test_the_wake_lock_is_held_and_given_back(monkeypatch):
    story = []

    @contextmanager
    def presenting(on_fail):
        story.append("held")
        yield
        story.append("released")

    monkeypatch.setattr(wake_lock.keep, "presenting", presenting)
    lock = wake_lock.WakeLock()
    lock.hold(True)
    lock.hold(True)
    lock.close()
    assert story == ["held", "released"]


def test_speech_needs_a_voice_of_the_language(qtbot):
    if "mock" not in QTextToSpeech.availableEngines():
        pytest.skip("this build of Qt has no mock voice")
    speaker = Speaker(engine="mock")
    assert speaker.say("Turn 1", "en")
    speaker.stop()
    assert not speaker.say("Tah 1", "cs")
    assert not Speaker(engine="none-such").say("Turn 1", "en")
