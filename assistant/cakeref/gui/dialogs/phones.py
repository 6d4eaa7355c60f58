"""The QR codes of the two pages, with what the phones will show and why they may not connect."""

import io
import time
from collections.abc import Callable, Sequence

import segno
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QFrame, QLabel, QLayout, QWidget

from cakeref.gui import glyphs
from cakeref.gui.dialogs.form import let_enter_press_buttons
from cakeref.gui.widgets import Dropdown, GlyphIcon, button, column, frame, label, row, set_role
from cakeref.i18n import Translator
from cakeref.presenters import phone_help
from cakeref.web.addresses import Address
from cakeref.web.server import PhoneServer

MODULE = 6  # pixels in one square of a code
REFRESH_MS = 400


class Code(QFrame):
    def __init__(self, title: str, purpose: str) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.picture, self.link, self.state = QLabel(), label(role="small"), label(role="muted")
        self.picture.setAccessibleName(purpose)
        self.link.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        parts = label(title, "heading"), label(purpose), self.picture, self.link, self.state
        for part in parts:
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(*parts, None, spacing=4, margin=10))

    def show_link(self, link: str) -> None:
        png, pixmap = io.BytesIO(), QPixmap()
        segno.make(link, micro=False).save(png, kind="png", scale=MODULE)
        pixmap.loadFromData(png.getvalue())
        self.picture.setPixmap(pixmap)
        self.link.setText(link)

    def show_state(self, text: str, connected: bool) -> None:
        self.state.setText(text)
        set_role(self.state, "strong" if connected else "muted")


class PhonesDialog(QDialog):
    address_chosen = Signal(str)
    stop_wanted = Signal()

    def __init__(
        self,
        tr: Translator,
        parent: QWidget,
        server: PhoneServer,
        addresses: Sequence[Address],
        camera: bool,
        use_app: Callable[[], object] | None,
    ) -> None:
        """The camera's code shows only with `camera`, since whoever scans it can send pictures."""
        super().__init__(parent)
        self._tr = tr
        self.setWindowTitle(tr("Phones"))
        self.camera = Code(tr("Camera"), phone_help.camera_purpose(tr))
        self.players = Code(tr("Players"), phone_help.players_purpose(tr))
        self._scanning, self._steps = label(wrap=True), list[QLabel]()
        self.addresses = Dropdown()
        self.addresses.setAccessibleName(tr("Address"))
        for address in addresses:
            self.addresses.addItem(f"{address.number}  {address.adapter}".strip(), address.number)
        self.addresses.activated.connect(lambda index: self.address_chosen.emit(self.addresses.itemData(index)))
        causes = (label(f"• {cause}", wrap=True) for cause in phone_help.usual_causes(tr, len(addresses) > 1))
        heading = label(tr("Nobody has connected yet. These are the usual causes:"), "strong")
        self.causes = frame(column(heading, *causes, spacing=2, margin=8), "trouble")
        codes = row(spacing=10)
        if camera:
            codes.addLayout(self._warnings(), 1)
            codes.addWidget(self.camera)
        codes.addWidget(self.players)
        self.setLayout(column(self._scanning, codes, self.causes, self._buttons(use_app), spacing=10, margin=16))
        let_enter_press_buttons(self)
        self.show_server(server)
        timer = QTimer(self, interval=REFRESH_MS)
        timer.timeout.connect(self._show_visitors)
        timer.start()

    def show_server(self, server: PhoneServer) -> None:
        tr, self._server, self._since = self._tr, server, time.monotonic()
        trouble = phone_help.no_network(tr, server.address)
        self._scanning.setText(trouble or phone_help.scanning(tr))
        set_role(self._scanning, "warning" if trouble else "lead")
        self.camera.show_link(server.links.camera)
        self.players.show_link(server.links.players)
        self.addresses.setCurrentIndex(self.addresses.findData(server.address))
        for steps, warning in zip(self._steps, phone_help.browser_warnings(tr, server.address), strict=False):
            steps.setText(warning.steps)
        self._show_visitors()

    def _warnings(self) -> QLayout:
        """Each is sketched as the phone will show it."""
        tr = self._tr
        why = label(phone_help.why_the_warning(tr), wrap=True)
        why.setMinimumWidth(280)
        layout = column(why, spacing=8)
        for warning in phone_help.browser_warnings(tr, ""):
            title = row(GlyphIcon(glyphs.foul, 26), spacing=8)
            title.addWidget(label(warning.title, "strong", wrap=True), 1)
            self._steps.append(label(wrap=True))
            sketch = column(label(warning.browser, "caption"), title, self._steps[-1], spacing=4, margin=10)
            layout.addWidget(frame(sketch, "card"))
        layout.addStretch(1)
        return layout

    def _buttons(self, use_app: Callable[[], object] | None) -> QLayout:
        def leaving(then: Callable[[], object]) -> Callable[[], object]:
            return lambda: (self.close(), then())

        tr = self._tr
        close = button(tr("Done"), self.accept, "primary")
        close.setDefault(True)
        return row(
            label(tr("Address")),
            self.addresses,
            button(tr("New codes"), self._new_codes, tip=tr("Shut out every phone that has the old ones")),
            button(tr("Stop sharing"), leaving(self.stop_wanted.emit)),
            *([button(tr("Use an IP camera app…"), leaving(use_app))] if use_app else []),
            None,
            close,
        )

    def _new_codes(self) -> None:
        self._server.new_codes()
        self.show_server(self._server)

    def _show_visitors(self) -> None:
        tr, visitors = self._tr, self._server.visitors
        waiting = tr("Waiting for a phone…")
        self.camera.show_state(tr("A phone has opened this page.") if visitors.camera else waiting, visitors.camera)
        open_pages = tr.plural("{n} page is open.", "{n} pages are open.", visitors.players)
        self.players.show_state(open_pages if visitors.players else waiting, bool(visitors.players))
        self.causes.setVisible(not visitors.anybody and time.monotonic() - self._since > phone_help.NOBODY_AFTER)
