"""Offers once to learn the owner's pieces, when the start position reads badly."""

from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from cakeref.gui.camera_actions import teach_pieces
from cakeref.gui.context import WindowContext
from cakeref.gui.game_controller import GameController
from cakeref.message import Message
from cakeref.presenters.piece_layouts import start_reads_badly
from cakeref.referee import is_start_position

SETTING_UP_MS = 12_000  # A start position that is only half laid out reads badly too, for a while.


class PiecesOffer(QObject):
    """It lives as long as its game's controller."""

    def __init__(self, context: WindowContext, controller: GameController) -> None:
        super().__init__(controller)
        self._context, self._controller = context, controller
        self._offered = False
        self._waiting = QTimer(self, singleShot=True, interval=SETTING_UP_MS)
        self._waiting.timeout.connect(self._offer)
        controller.status_changed.connect(self._check)
        context.banner.withdraw("pieces")  # It was about another camera.

    def _check(self) -> None:
        status, verdict = self._controller.source_status, self._controller.snapshot.verdict
        if verdict.turns or (status.observation and is_start_position(status.observation.reading)):
            self._context.banner.withdraw("pieces")  # The pieces were only slow to be set up.
        if not status.live or verdict.turns or not start_reads_badly(status.observation):
            self._waiting.stop()
        elif not self._offered and not self._waiting.isActive():
            self._waiting.start()

    def _offer(self) -> None:
        if QApplication.activeModalWidget() is None:  # The owner may be teaching them already.
            self._offered = True
            text = Message(
                "cakeref cannot read this start position well. If your pieces look different, it can learn them."
            )
            offers = {Message("Teach your pieces…"): partial(teach_pieces, self._context)}
            self._context.banner.say(text, offers, topic="pieces")
