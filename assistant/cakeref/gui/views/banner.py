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
    """Shows the newest message. Those beneath it come up as it is closed.

    Texts and buttons are translated as they are drawn, so a `Message` follows a change of language.
    """

    def __init__(self, tr: Translator) -> None:
        super().__init__()
        self._tr = tr
        self._messages: dict[str, tuple[str, Offers, bool]] = {}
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

    def withdraw(self, topic: str | None = None) -> None:
        """Take back one topic, or all."""
        if topic is not None and topic not in self._messages:
            return
        self._messages = {key: message for key, message in self._messages.items() if topic not in (None, key)}
        self._refresh()

    def set_translator(self, tr: Translator) -> None:
        self._tr = tr
        self._refresh()

    def _refresh(self) -> None:
        clear(self._layout)
        self.setVisible(bool(self._messages))
        if self._messages:
            self._layout.addWidget(self._build(next(reversed(self._messages))))

    def _build(self, topic: str) -> QFrame:
        tr = self._tr
        text, offers, warning = self._messages[topic]
        words = label(tr.say(text), wrap=True)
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
