import threading
from types import SimpleNamespace

import pytest

from cakeref import vision
from cakeref.gui import start_controller
from cakeref.gui.system.speech import Speaker
from cakeref.gui.window import MainWindow
from cakeref.i18n import ENGLISH
from cakeref.rules import Colour, Game, Rewards, apply
from cakeref.session import open_game
from tests.gui.driving import Driver
from tests.gui.stand_ins import WEBCAM, ScriptedWatcher, Webcam


@pytest.fixture
def launch(qtbot, monkeypatch):
    """Opens windows that reach none of this machine's cameras, voices or wake locks. No thread may outlive them."""
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")
    monkeypatch.setattr(start_controller, "list_cameras", list)
    monkeypatch.setattr("cakeref.gui.window.Speaker", lambda parent: Speaker(parent, "mock"))
    before, windows = set(threading.enumerate()), []

    def launch(source=None):
        window = MainWindow(ENGLISH)
        qtbot.addWidget(window)
        windows.append(window)
        window.show()
        window.start_controller.open_first(source)
        return Driver(qtbot, window)

    yield launch
    for thread in set(threading.enumerate()) - before:
        if thread.daemon:  # a test's own server, or a stream that is timing out
            thread.join(5)
    assert not [thread.name for thread in set(threading.enumerate()) - before if not thread.daemon]


@pytest.fixture
def watcher(monkeypatch):
    """Stands in for the vision."""
    scripted = ScriptedWatcher()
    monkeypatch.setattr(vision, "Reader", lambda *_: SimpleNamespace())
    monkeypatch.setattr(vision, "Watcher", lambda *_: scripted)
    return scripted


@pytest.fixture
def webcam(launch, monkeypatch):
    """One camera is plugged in."""
    real = open_game.open_source
    monkeypatch.setattr(start_controller, "list_cameras", lambda: [WEBCAM])
    for module in (start_controller, open_game):
        monkeypatch.setattr(module, "open_source", lambda target: Webcam() if target == WEBCAM else real(target))


class Players:
    """Red and blue, at a table that the window watches."""

    def __init__(self, app, watcher):
        self.app, self.watcher = app, watcher
        self.game = Game.start([Colour.RED, Colour.BLUE], [Rewards(card=1)] * 15)

    def show(self, change=lambda reading: reading):
        seen = len(self.app.controller.snapshot.observations)
        self.watcher.lay(self.game.lab, change)
        self.app.wait(lambda: len(self.app.controller.snapshot.observations) > seen)
        self.app.settle()

    def do(self, *actions, cheating=False):
        for action in actions:
            self.game = action.force(self.game) if cheating else apply(self.game, action)
        self.show()


@pytest.fixture
def players(launch, webcam, watcher):
    app = launch()
    app.click("Start refereeing")
    players = Players(app, watcher)
    players.show()
    return players


@pytest.fixture
def by_hand(launch, watcher):
    app = launch()
    app.menu("Keep score with no camera")
    app.click("Start the game")
    return app
