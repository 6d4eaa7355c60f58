"""Messages across the top of the window. They never block the game, since nobody may be at the computer."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from cakeref.error_messages import explain
from cakeref.errors import CakerefError
from cakeref.gui import glyphs
from cakeref.gui.widgets import button, clear, column, frame, label, row
from cakeref.i18n import Translator
from cakeref.message import Message

Offers = Mapping[Message, Callable[[], object]]  # buttons, and what they do


class Banner(QWidget):
    """Shows the newest message, and those that stay until closed. The others come up as the newest is closed.

    Texts and buttons are translated as they are drawn, so a `Message` follows a change of language.
    """

    def __init__(self, tr: Translator) -> None:
        super().__init__()
        self._tr = tr
        self._messages: dict[str, tuple[str, Offers, bool]] = {}
        self._lasting: set[str] = set()  # topics
        self._layout = column()
        self._layout.setContentsMargins(12, 0, 12, 4)
        self.setLayout(self._layout)
        self.hide()

    @property
    def texts(self) -> list[str]:
        return [self._tr.say(text) for text, _, _ in self._messages.values()]

    def say(self, text: str, offers: Offers | None = None, warning: bool = False, topic: str = "") -> None:
        """A message replaces an earlier one on the same topic."""
        self._messages.pop(topic or text, None)
        self._messages[topic or text] = text, offers or {}, warning
        self._refresh()

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        try:
            yield
        except CakerefError as error:
            self.warn(explain(error))

    def warn(self, text: str) -> None:
        self.say(text, warning=True)

    def warn_until_closed(self, text: str) -> None:
        """For what concerns more than the open game. No other message hides it."""
        self._lasting.add(text)
        self.warn(text)

    def withdraw(self, topic: str) -> None:
        if self._messages.pop(topic, None):
            self._refresh()

    def withdraw_game_messages(self) -> None:
        self._messages = {topic: message for topic, message in self._messages.items() if topic in self._lasting}
        self._refresh()

    def set_translator(self, tr: Translator) -> None:
        self._tr = tr
        self._refresh()

    def _refresh(self) -> None:
        clear(self._layout)
        self.setVisible(bool(self._messages))
        lasting = [topic for topic in self._messages if topic in self._lasting]
        others = [topic for topic in self._messages if topic not in self._lasting]
        for topic in lasting + others[-1:]:
            self._layout.addWidget(self._build(topic))

    def _build(self, topic: str) -> QFrame:
        tr = self._tr
        text, offers, warning = self._messages[topic]
        words = label(tr.say(text), "lead", wrap=True)
        words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = row(spacing=6)
        layout.setContentsMargins(12, 4, 6, 4)
        layout.addWidget(words, 1)
        for name, offer in offers.items():
            layout.addWidget(button(tr.say(name), partial(self._take, topic, offer), "chip"))
        layout.addWidget(button("", partial(self.withdraw, topic), "link", glyphs.symbol("close"), tr("Close")))
        return frame(layout, "trouble" if warning else "notice")

    def _take(self, topic: str, offer: Callable[[], object]) -> None:
        self.withdraw(topic)
        offer()
