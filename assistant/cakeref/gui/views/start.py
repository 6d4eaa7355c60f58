"""The start screen: aim a camera and play, or open something."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QPushButton, QSizePolicy, QWidget

from cakeref.gui import glyphs
from cakeref.gui.game_controller import GameController
from cakeref.gui.views.picture import PictureView
from cakeref.gui.widgets import (
    Dropdown,
    ElidedLabel,
    GlyphIcon,
    button,
    clear,
    column,
    frame,
    label,
    row,
    scrolling,
    set_role,
)
from cakeref.i18n import Translator
from cakeref.i18n.names import colour_name
from cakeref.player_names import LONGEST_NAME
from cakeref.presenters.library import PastGame
from cakeref.presenters.scores import camera_caption, letter
from cakeref.rules import Colour


def name_field(tr: Translator, colour: Colour, name: str) -> QLineEdit:
    field = QLineEdit(name, placeholderText=colour_name(tr, colour), maxLength=LONGEST_NAME)
    field.setAccessibleName(tr("The name of {player}", player=colour_name(tr, colour)))
    return field


class StartScreen(QWidget):
    camera_chosen = Signal(str)
    stream_wanted = Signal()
    start_wanted = Signal()
    demo_wanted = Signal()
    file_wanted = Signal()
    folder_wanted = Signal()
    by_hand_wanted = Signal()
    house_wanted = Signal()
    characters_wanted = Signal()
    game_chosen = Signal(object, bool)  # a PastGame, and whether to go on with it

    def __init__(self, tr: Translator, names: Mapping[str, str]) -> None:
        super().__init__()
        self._tr = tr
        self._controller: GameController | None = None
        self.preview = PictureView()
        self.cameras = Dropdown(placeholderText=tr("No camera found"))
        self.cameras.setAccessibleName(tr("Camera"))
        self.cameras.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.cameras.activated.connect(lambda index: self.camera_chosen.emit(self.cameras.itemData(index)))
        self.advice = label(wrap=True)
        self.advice.setMinimumHeight(46)
        self.fields = {colour: name_field(tr, colour, names.get(colour, "")) for colour in Colour}
        self.start = button(tr("Start refereeing"), self.start_wanted.emit, "hero")
        self.demo = button(tr("Watch the demo game"), self.demo_wanted.emit)
        self.by_hand = button(tr("Keep score with no camera"), self.by_hand_wanted.emit)
        self.resume: QPushButton | None = None
        self._games = column(spacing=2)
        self._lay_out()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    @property
    def names(self) -> dict[Colour, str]:
        return {colour: field.text() for colour, field in self.fields.items() if field.text().strip()}

    def _lay_out(self) -> None:
        tr = self._tr
        brand = column(
            label("cakeref", "title"), label(tr("A camera referee for the Portal board game"), "muted"), spacing=0
        )
        choice = row(label(tr("Camera"), "strong"))
        choice.addWidget(self.cameras, 1)
        choice.addWidget(button(tr("Use a phone…"), self.stream_wanted.emit))
        choice.addWidget(button(tr("House rules…"), self.house_wanted.emit))
        choice.addWidget(button(tr("Characters…"), self.characters_wanted.emit))
        players = row(label(tr("Names, if you like"), "muted"), spacing=6)
        for colour, field in self.fields.items():
            players.addSpacing(6)
            players.addWidget(GlyphIcon(glyphs.badge(colour, letter(tr, colour)), 22))
            players.addWidget(field)
        going = row(spacing=16)
        going.addWidget(self.advice, 1)
        going.addWidget(self.start)
        left = column(choice, self.preview, players, going, spacing=12)
        opening = row(
            button(tr("Open a file…"), self.file_wanted.emit), button(tr("Open a folder…"), self.folder_wanted.emit)
        )
        drop = label(tr("Or drop a picture, a video, a folder or a record on this window."), "muted", wrap=True)
        others = frame(
            column(label(tr("No camera needed"), "heading"), self.demo, self.by_hand, opening, drop, margin=14), "card"
        )
        games = frame(
            column(label(tr("Recent games"), "heading"), scrolling(column(self._games, None)), margin=14), "card"
        )
        right = column(others, spacing=12)
        right.addWidget(games, 1)
        body = row(spacing=20)
        body.addLayout(left, 2)
        body.addLayout(right, 1)
        layout = column(row(GlyphIcon(glyphs.logo, 48), brand, None, spacing=12), body, spacing=14)
        layout.setContentsMargins(24, 8, 24, 20)
        self.setLayout(layout)

    def show_cameras(self, cameras: Mapping[str, str], chosen: str) -> None:
        """`cameras` has a name for each id."""
        listed = {self.cameras.itemData(index): self.cameras.itemText(index) for index in range(self.cameras.count())}
        if listed != cameras:
            self.cameras.clear()
            for identity, name in cameras.items():
                self.cameras.addItem(name, identity)
        if not self.cameras.view().isVisible():
            self.cameras.setCurrentIndex(self.cameras.findData(chosen))
        self.cameras.setEnabled(bool(cameras))

    def show_names(self, names: Mapping[Colour, str]) -> None:
        for colour, name in names.items():
            self.fields[colour].setText(name)

    def show_preview(self, controller: GameController | None) -> None:
        if controller and controller is not self._controller:
            controller.image_changed.connect(self._show_image)
            controller.status_changed.connect(self._show_status)
        self._controller = controller
        self._show_image()
        self._show_status()

    def show_games(self, games: Sequence[PastGame]) -> None:
        clear(self._games)
        self.resume = None
        if not games:
            self._games.addWidget(
                label(self._tr("Every game is recorded as you play, and listed here."), "muted", wrap=True)
            )
        for game in games:
            self._games.addWidget(self._entry(game))

    def _entry(self, game: PastGame) -> QPushButton:
        entry = button(
            "", partial(self.game_chosen.emit, game, False), "entry", tip=self._tr("Replay {game}", game=game.title)
        )
        marks = [GlyphIcon(glyphs.badge(colour), 12) for colour in game.colours]
        title = row(*marks, spacing=2)
        title.addSpacing(4)
        title.addWidget(ElidedLabel(game.title, "strong"), 1)
        text = frame(column(title, ElidedLabel(game.detail, "small"), spacing=0))
        text.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        layout = row(margin=6)
        layout.addWidget(text, 1)
        if game.resumable:
            resume = button(
                self._tr("Continue"), partial(self.game_chosen.emit, game, True), "chip" if self.resume else "primary"
            )
            self.resume = self.resume or resume
            layout.addWidget(resume)
        entry.setLayout(layout)
        entry.setFixedHeight(52)
        return entry

    def _show_image(self) -> None:
        self.preview.show_picture(self._controller.image if self._controller else None)

    def _show_status(self) -> None:
        tr = self._tr
        if not self._controller:
            return
        source_status = self._controller.source_status
        trouble = camera_caption(tr, source_status, most=2) if source_status.live else ""
        self.preview.show_observation(source_status.observation)
        self.preview.show_caption("" if source_status.live else tr("A computer-drawn sample"))
        self.start.setText(tr("Start refereeing") if source_status.live else tr("Look at the sample"))
        if not source_status.live:
            good = tr("Plug in a camera, or use a phone as one. It will appear here.")
        else:
            good = tr("The view is good.") if source_status.observation else tr("Looking for the lab…")
        self.advice.setText(trouble or good)
        set_role(self.advice, "warning" if trouble else "lead" if source_status.live else "muted")
