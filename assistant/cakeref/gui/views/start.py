"""The start screen: what cakeref is, the camera, the players, and the other ways in."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from cakeref.errors import CakerefError
from cakeref.gui import glyphs
from cakeref.gui.game_controller import GameController
from cakeref.gui.views.picture import PictureView
from cakeref.gui.views.player_list import PlayerList, check_enough
from cakeref.gui.views.recent_games import RecentGames
from cakeref.gui.widgets import CheckBox, Dropdown, GlyphIcon, button, column, frame, label, row, set_role, set_tip
from cakeref.i18n import Translator
from cakeref.presenters.scores import aiming_advice
from cakeref.rules import Colour

USUAL_PLAYERS = Colour.RED, Colour.BLUE


class StartScreen(QWidget):
    camera_chosen = Signal(str)
    phone_wanted = Signal()
    start_wanted = Signal()
    demo_wanted = Signal()
    file_wanted = Signal()
    folder_wanted = Signal()
    by_hand_wanted = Signal()
    house_wanted = Signal()
    characters_wanted = Signal()
    history_wanted = Signal()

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
        self.advice.setMinimumHeight(42)
        self.ordering = Dropdown()
        self.ordering.setAccessibleName(tr("Turn order"))
        self.ordering.addItems([tr("Work it out from the play"), tr("Choose the colours and order")])
        self.ordering.currentIndexChanged.connect(self._offer_order)
        self.players = PlayerList(tr, USUAL_PLAYERS, {colour: names.get(colour, "") for colour in Colour})
        self.fields = self.players.fields
        self._how = label(role="muted", wrap=True)
        for box in self.players.playing.values():
            box.toggled.connect(self._offer_order)
        self.start = button(tr("Start refereeing"), self._start, "hero")
        self.film = CheckBox(tr("Film the game"))
        self.film.setAccessibleName(self.film.text())
        set_tip(self.film, tr("The film is kept beside the game's record, and takes up to 500 MB an hour."))
        self.sample = button(tr("Look at the sample"), self.start_wanted.emit)
        self.demo = button(tr("Watch the demo game"), self.demo_wanted.emit, "hero")
        self.by_hand = button(tr("Keep score with no camera"), self.by_hand_wanted.emit)
        self.recent = RecentGames(tr)
        self._lay_out()
        self._offer_order()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    @property
    def names(self) -> dict[Colour, str]:
        return self.players.names

    @property
    def order(self) -> tuple[Colour, ...]:
        """Empty if it is to be worked out from the play."""
        return self.players.players if self.ordering.currentIndex() else ()

    @property
    def _live(self) -> bool:
        return bool(self._controller and self._controller.source_status.live)

    def _lay_out(self) -> None:
        """Tab goes through the controls in the order in which they are added here."""
        body = row(spacing=14)
        body.addWidget(self._card(self._camera_part()), 11)
        body.addWidget(self._card(self._players_part()), 5)
        others = column(self._card(self._no_camera_part()), spacing=14)
        others.addWidget(self._card(self._games_part()), 1)
        body.addLayout(others, 6)
        layout = column(self._introduction(), spacing=12)
        layout.addLayout(body, 1)
        layout.setContentsMargins(20, 8, 20, 16)
        self.setLayout(layout)

    @staticmethod
    def _card(layout: QLayout) -> QWidget:
        layout.setContentsMargins(14, 12, 14, 14)
        return frame(layout, "card")

    def _introduction(self) -> QLayout:
        tr = self._tr
        text = tr(
            "cakeref watches your game of Portal through a camera, keeps the score and tells you when a rule is "
            "broken. To begin, point a camera at the tiles on your table and start refereeing. "
            "If you are new here, watch the demo game first."
        )
        layout = row(GlyphIcon(glyphs.logo, 52), label("cakeref", "title"), spacing=12)
        layout.addSpacing(10)
        layout.addWidget(label(text, "lead", wrap=True), 1)
        layout.addWidget(self.demo)
        return layout

    def _camera_part(self) -> QLayout:
        tr = self._tr
        choice = row(label(tr("Camera"), "heading"))
        choice.addWidget(self.cameras, 1)
        choice.addWidget(button(tr("Use a phone…"), self.phone_wanted.emit))
        foot = row()
        foot.addWidget(self.advice, 1)
        foot.addWidget(self.sample)
        foot.addWidget(self.film)
        return column(choice, self.preview, foot, spacing=10)

    def _players_part(self) -> QLayout:
        tr = self._tr
        rules = row(
            button(tr("House rules…"), self.house_wanted.emit), button(tr("Characters…"), self.characters_wanted.emit)
        )
        order = column(label(tr("Turn order"), "strong"), self.ordering, spacing=4)
        return column(label(tr("Players"), "heading"), order, self._how, self.players, None, rules, self.start)

    def _no_camera_part(self) -> QLayout:
        tr = self._tr
        opening = row(
            button(tr("Open a file…"), self.file_wanted.emit), button(tr("Open a folder…"), self.folder_wanted.emit)
        )
        drop = label(tr("Or drop a picture, a video, a folder or a record on this window."), "muted", wrap=True)
        return column(label(tr("Without a camera"), "heading"), self.by_hand, opening, drop)

    def _games_part(self) -> QLayout:
        tr = self._tr
        history = button(
            tr("Game nights"), self.history_wanted.emit, "chip", tip=tr("All your games, and who won most")
        )
        layout = column(row(label(tr("Recent games"), "heading"), None, history))
        layout.addWidget(self.recent, 1)
        return layout

    def focus_first(self) -> None:
        """On the likeliest next step."""
        newcomer = not self.recent.games
        (self.recent.resume or (self.start if self._live else self.demo if newcomer else self.by_hand)).setFocus()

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

    def show_players(self, names: Mapping[Colour, str], order: Sequence[Colour]) -> None:
        self.players.show_names(names)
        self.players.show_players(order or USUAL_PLAYERS)
        self.ordering.setCurrentIndex(bool(order))

    def show_preview(self, controller: GameController | None) -> None:
        if controller and controller is not self._controller:
            controller.image_changed.connect(self._show_image)
            controller.status_changed.connect(self._show_status)
        self._controller = controller
        self._show_image()
        self._show_status()

    def _offer_order(self) -> None:
        tr, chosen = self._tr, bool(self.ordering.currentIndex())
        self.players.offer_order(chosen)
        if chosen:
            self._how.setText(tr("Tick the colours in play, and put them in the order of their turns."))
        else:
            self._how.setText(tr("Type names if you like. cakeref adds up the wins of each name."))
        set_role(self._how, "muted")

    def _start(self) -> None:
        try:
            if self.ordering.currentIndex():
                check_enough(self.order)
        except CakerefError as error:
            self._how.setText(self._tr.say(error))
            set_role(self._how, "danger")
        else:
            self.start_wanted.emit()

    def _show_image(self) -> None:
        self.preview.show_picture(self._controller.image if self._controller else None)

    def _show_status(self) -> None:
        tr, live = self._tr, self._live
        if not self._controller:
            return
        source_status = self._controller.source_status
        self.preview.show_observation(source_status.observation)
        self.preview.show_caption("" if live else tr("A computer-drawn sample"))
        self.preview.setAccessibleName(tr("The camera's picture") if live else tr("A computer-drawn sample"))
        self.start.setEnabled(live)
        self.sample.setVisible(not live)
        self.film.setVisible(live)
        set_role(self.demo, "hero" if not live or not self.recent.games else None)
        no_camera = tr("Plug in a camera, or use a phone as one. It will appear here."), True
        advice, good = aiming_advice(tr, source_status) if live else no_camera
        self.advice.setText(advice)
        set_role(self.advice, "lead" if good else "warning")
