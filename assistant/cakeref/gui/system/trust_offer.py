"""Offers to trust a camera whose certificate the system cannot verify, however its address was given."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from cakeref.gui.context import WindowContext
from cakeref.message import Message
from cakeref.sources import LiveSource

if TYPE_CHECKING:
    from cakeref.sources.certificates import Certificate

TOPIC = "certificate"


class TrustOffer(QObject):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._context = context
        self._offered: tuple[Certificate, bool] | None = None
        context.game.changed.connect(self._refresh)

    def _refresh(self) -> None:
        controller, banner = self._context.game.controller, self._context.banner
        if not (controller and isinstance(source := controller.source, LiveSource) and (shown := source.untrusted)):
            self._offered = None
            banner.withdraw(TOPIC)
        elif self._offered != (shown, controller.judging):  # A dismissed offer comes back when the game begins.
            from cakeref.sources.stream_errors import distrust_reason  # FFmpeg is slow to load.

            self._offered = shown, controller.judging
            text = Message(
                "{reason} Trust it only if it is your camera. Its fingerprint is {fingerprint}.",
                reason=distrust_reason(shown, source.name),
                fingerprint=shown.fingerprint,
            )
            banner.say(text, {Message("Trust this camera"): partial(self._trust, shown)}, warning=True, topic=TOPIC)

    def _trust(self, certificate: "Certificate") -> None:
        """The source keeps trying, so it connects by itself."""
        from cakeref.sources.certificates import trust

        with self._context.banner.showing_errors():
            trust(certificate)
