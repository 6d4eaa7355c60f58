"""Makes the demo game explain itself, and stop at its first foul until somebody answers."""

from PySide6.QtCore import QObject

from cakeref.gui.context import WindowContext
from cakeref.gui.game_controller import GameController
from cakeref.message import Message
from cakeref.presenters.demo import demo_text


class DemoGuide(QObject):
    """It lives as long as its game's controller."""

    def __init__(self, context: WindowContext, controller: GameController) -> None:
        super().__init__(controller)
        self._banner, self._controller = context.banner, controller
        self._first_foul: str | None = None
        self._said = ""
        controller.changed.connect(self._follow)

    def _follow(self) -> None:
        controller, verdict = self._controller, self._controller.snapshot.verdict
        if self._first_foul is None:
            self._first_foul = next((one.id for one in verdict.open_rulings if one.question is None), None)
        unanswered = any(one.id == self._first_foul and one.answer is None for one in verdict.rulings)
        stopped = unanswered and self._first_foul not in controller.selection.dismissed
        if self._first_foul and not stopped:
            self._first_foul = ""
        if stopped != controller.loop.held:
            controller.loop.hold(stopped)
        text = demo_text(verdict, stopped) if controller.watching and not verdict.over else ""
        if text != self._said:
            self._said = text
            self._banner.withdraw("demo")
            if text:
                self._banner.say(text, {Message("Go on"): self._go_on} if stopped else {}, topic="demo")

    def _go_on(self) -> None:
        self._first_foul = ""
        self._follow()
