import threading
from types import SimpleNamespace

import pytest

from cakeref import vision
from cakeref.gui import start_controller
from cakeref.gui.system.chime import Chime
from cakeref.gui.system.speech import Speaker
from cakeref.gui.window import MainWindow
from cakeref.i18n import ENGLISH
from cakeref.rules import Activate, Cell, Colour, Game, Move, Recycle, Rewards, TakeBonus, apply
from cakeref.session import open_game
from cakeref.web.addresses import LOOPBACK, Address
from tests.gui.driving import Driver
from tests.gui.stand_ins import WEBCAM, ScriptedWatcher, Webcam

FACE = Rewards(card=1)


@pytest.fixture
def launch(qtbot, monkeypatch):
    """Opens windows that reach none of this machine's cameras, networks, speakers or wake locks."""
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")
    monkeypatch.setattr(start_controller, "list_cameras", list)
    monkeypatch.setattr("cakeref.gui.phones.local_addresses", lambda: [Address(LOOPBACK, "loopback")])
    monkeypatch.setattr("cakeref.gui.phones.firewall_prompt", lambda tr: "")
    monkeypatch.setattr("cakeref.gui.window.Speaker", lambda parent: Speaker(parent, "mock"))
    monkeypatch.setattr(Chime, "play", lambda self, kind: vars(self).setdefault("played", []).append(kind))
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
        self.game = Game.start([Colour.RED, Colour.BLUE], [FACE] * 15)

    def show(self, change=lambda reading: reading):
        seen = len(self.app.controller.snapshot.observations)
        self.watcher.lay(self.game.lab, change)
        self.app.wait(lambda: len(self.app.controller.snapshot.observations) > seen)
        self.app.settle()

    def first_turn(self):
        self.do(Move(Cell(1, 1), Cell(1, 3), 1), TakeBonus())
        self.do(Activate(Cell(0, 8)), Recycle(Cell(0, -2), FACE))

    def first_round(self):
        self.first_turn()
        self.do(Move(Cell(1, 1), Cell(1, 3), 2))
        self.do(Activate(Cell(2, 8)), Recycle(Cell(2, -2), FACE))

    def jump(self):
        """Blue's foul in turn 2. Nobody has had a card, so no unseen portal could explain it."""
        self.do(Move(Cell(1, 1), Cell(1, 3), 2))
        self.do(Activate(Cell(0, 8)), Recycle(Cell(0, -2), FACE))
        self.do(Move(Cell(1, 1), Cell(1, 7), 2), cheating=True)

    def change(self, cell, **pieces):
        """Puts pieces in a room by no rule."""
        self.game = self.game.but(lab=self.game.lab.with_rooms({cell: self.game.lab[cell].plus(**pieces)}))
        self.show()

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
