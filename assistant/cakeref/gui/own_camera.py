"""Finds the camera that an earlier game was played on. It never takes another without asking."""

from collections.abc import Callable, Mapping
from functools import partial

from cakeref.gui.context import WindowContext
from cakeref.gui.game_controller import GameController
from cakeref.gui.phones import Phones
from cakeref.gui.widgets import ask
from cakeref.i18n import Translator
from cakeref.message import Message, shortened
from cakeref.session import GameEntry
from cakeref.sources import PHONE, Camera, ConnectionState, PhoneFeed, redact
from cakeref.sources.passwords import PASSWORD_MASK
from cakeref.sources.source import STREAM_SCHEMES

Target = Camera | PhoneFeed | str  # the last is a stream's address, with its password
Use = Callable[[Target], object]
NO_CAMERA = "no camera"  # the banner's topic
LONGEST_LABEL = 40


class OwnCamera:
    def __init__(
        self,
        context: WindowContext,
        phones: Phones,
        offered: Callable[[], Mapping[str, Target]],
        ask_for_stream: Callable[[str, str, Use], object],
    ) -> None:
        """`offered` gives the cameras by id, the likeliest first. `ask_for_stream` takes an address and a reason."""
        self._context, self._offered, self._ask_for_stream = context, offered, ask_for_stream
        self._phones = phones

    def ask_for_phone(self, use: Use) -> None:
        self._phones.use_as_camera(use, partial(self._ask_for_stream, self._context.settings.stream, "", use))

    def find(self, entry: GameEntry, use: Use) -> None:
        context, tr, offered = self._context, self._context.translator, self._offered()
        if entry.camera == PHONE:
            self._phones.use_as_camera(use)
        elif entry.camera in offered:
            use(offered[entry.camera])
        elif _is_stream(entry.source) and PASSWORD_MASK in entry.source:
            why = tr("This game was played on the camera at this address. Enter its password to connect again.")
            self._ask_for_stream(entry.source, why, use)
        elif _is_stream(entry.source):
            use(entry.source)
        elif offered:
            other = next(iter(offered.values()))
            question = tr("This game was played on the camera {camera}, which is not connected.", camera=entry.source)
            answers: dict[str, Callable[[], object] | None] = {
                tr.say(_use_instead(tr, other)): partial(use, other),
                tr("Use a phone…"): partial(self.ask_for_phone, use),
                tr("Cancel"): None,
            }
            ask(context.dialog_parent, "cakeref", question, answers)
        else:
            text = Message(
                "This game was played on the camera {camera}. Plug in a camera, or use a phone.", camera=entry.source
            )
            offers = {Message("Use a phone…"): partial(self.ask_for_phone, use)}
            context.banner.say(text, offers, warning=True, topic=NO_CAMERA)

    def offer_others_while_lost(self, controller: GameController, use: Use) -> None:
        """A phone may have a new address or password since that game. The offer goes with its first picture."""
        source, banner = controller.source, self._context.banner
        if source is None or not _is_stream(source.name):
            return
        told = False

        def check() -> None:
            nonlocal told
            connection = controller.source_status.connection
            if connection is ConnectionState.LIVE:
                told = True
                banner.withdraw(NO_CAMERA)
            elif connection is ConnectionState.LOST and not told and not getattr(source, "untrusted", None):
                told = True
                offers = {
                    Message("Change the address or password…"): partial(self._ask_for_stream, source.name, "", use)
                }
                others = [camera for identity, camera in self._offered().items() if identity != source.identity]
                offers |= {_use_instead(self._context.translator, other): partial(use, other) for other in others[:1]}
                text = Message("{reason} cakeref keeps trying.", reason=controller.source_status.connection_error)
                banner.say(text, offers, warning=True, topic=NO_CAMERA)

        controller.status_changed.connect(check)
        check()


def _is_stream(source: str) -> bool:
    scheme, found, _ = source.partition("://")
    return bool(found) and scheme in STREAM_SCHEMES


def camera_name(tr: Translator, camera: Target) -> str:
    if isinstance(camera, PhoneFeed):
        return tr("Phone")
    return camera.name if isinstance(camera, Camera) else redact(camera)


def _use_instead(tr: Translator, camera: Target) -> Message:
    return Message("Use {camera} instead", camera=shortened(camera_name(tr, camera), LONGEST_LABEL))
