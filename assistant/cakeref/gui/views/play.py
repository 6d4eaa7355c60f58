"""The play screen. A live game, a picture, a replay and a game kept by hand all use it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from cakeref.gui import theme
from cakeref.gui.game_controller import GameController
from cakeref.gui.views.guide import GuideView, OldEdgeView
from cakeref.gui.views.header import Header
from cakeref.gui.views.lab_map import MapView
from cakeref.gui.views.log import LogView
from cakeref.gui.views.picture import PictureView
from cakeref.gui.views.player_editor import PlayerEditor
from cakeref.gui.views.progress import FileProgress
from cakeref.gui.views.room_editor import RoomEditor
from cakeref.gui.views.ruling import RulingView
from cakeref.gui.views.scoreboard import SCORE_HEIGHT, Scoreboard
from cakeref.gui.views.timeline import TimelineBar
from cakeref.gui.widgets import column, frame, row
from cakeref.i18n import Translator
from cakeref.presenters import corrections
from cakeref.presenters.guide import guide
from cakeref.presenters.lab_map import lab_map
from cakeref.presenters.log import log
from cakeref.presenters.scores import camera_caption, payouts, scores
from cakeref.presenters.timeline import timeline
from cakeref.reading import Cause
from cakeref.referee import Event
from cakeref.rules import Colour, Phase
from cakeref.vision import Sight

PANELS_HEIGHT = 186
ROOMY = 1600, 860  # from this size on, the text grows too


class SideBySide(QWidget):
    """The picture at its own shape, so that it has no black bars, and the map in the rest."""

    def __init__(self, picture: PictureView, beside: QWidget) -> None:
        super().__init__()
        self._picture = picture
        self.setLayout(row(picture, beside))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        picture.reshaped.connect(self._share)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share()

    def _share(self) -> None:
        self._picture.setFixedWidth(round(min(self.height() * self._picture.aspect, 0.48 * self.width())))


class PlayScreen(QWidget):
    def __init__(self, tr: Translator, table: GameController, overlay: bool) -> None:
        super().__init__()
        self._tr = tr
        self.table = table
        self._sight: Sight | None = None
        self.header, self.scoreboard = Header(tr, table), Scoreboard(tr)
        self.picture, self.map = PictureView(), MapView()
        self.picture.overlay = overlay
        self.timeline, self.progress, self.log = TimelineBar(tr), FileProgress(tr, table), LogView(tr)
        self.guide, self.old_edge, self.room_editor = GuideView(tr, table), OldEdgeView(tr), RoomEditor(tr)
        self.ruling, self.player_editor = RulingView(tr, table), PlayerEditor(tr, table)
        self._lay_out()
        self._connect()
        self.refresh()

    def _lay_out(self) -> None:
        self.room_editor.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        actions = row()
        actions.addWidget(self.guide, 5)
        actions.addWidget(self.old_edge, 3)
        actions.addWidget(self.room_editor)
        self._actions = frame(actions)
        self._panel = QStackedWidget()
        for page in (self._actions, self.ruling, self.player_editor):
            self._panel.addWidget(page)
        panels = row()
        panels.addWidget(self.log, 27)
        panels.addWidget(self._panel, 73)
        self._bottom = frame(panels)
        for shrinking in (self.log, self._panel):
            shrinking.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout = column(self.header, spacing=6)
        layout.setContentsMargins(12, 2, 12, 12)
        layout.addWidget(self.scoreboard)
        layout.addWidget(SideBySide(self.picture, frame(row(self.map, margin=2), "card")), 1)
        strip = row(spacing=16)
        strip.addWidget(self.timeline, 1)
        strip.addWidget(self.progress)
        layout.addLayout(strip)
        layout.addWidget(self._bottom)
        self.setLayout(layout)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Shares that depend on the window alone, so that nothing jumps as the panels' contents change.
        self._bottom.setFixedHeight(max(PANELS_HEIGHT, round(0.265 * self.height())))
        self.scoreboard.setFixedHeight(max(SCORE_HEIGHT, round(0.118 * self.height())))
        sheet = theme.LARGER_TEXT if self.width() >= ROOMY[0] and self.height() >= ROOMY[1] else ""
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)

    def _connect(self) -> None:
        table, editor = self.table, self.room_editor
        table.changed.connect(self.refresh)
        table.watch_changed.connect(self._watch_changed)
        table.image_changed.connect(self._show_live)
        self.map.clicked.connect(table.click_room)
        self.picture.room_clicked.connect(table.click_room)
        self.scoreboard.chosen.connect(self._correct_player)
        self.timeline.sought.connect(table.seek)
        self.timeline.play_toggled.connect(table.toggle_replay)
        self.log.sought.connect(table.seek)
        self.log.ruling_opened.connect(lambda ruling: table.open_panel(ruling=ruling))
        self.log.event_chosen.connect(table.tell)
        editor.pieces_changed.connect(partial(self._correct_room, corrections.pieces))
        editor.token_toggled.connect(partial(self._correct_room, corrections.token))
        editor.rewards_changed.connect(partial(self._correct_room, corrections.rewards))
        editor.tile_wanted.connect(lambda: table.open_panel(adding_tile=True))
        editor.removed.connect(partial(self._correct_room, corrections.removal))

    def refresh(self) -> None:
        view_state = self.table.view_state
        game, room, ruling, correcting = (
            view_state.game,
            view_state.room,
            view_state.ruling,
            view_state.focus.correcting,
        )
        actions = guide(view_state)
        self._show_picture()
        self.header.show_outlook(view_state)
        self.scoreboard.show_scores(scores(view_state))
        self.map.show_map(lab_map(view_state, actions, self._sight))
        self.timeline.show_timeline(timeline(view_state))
        self.log.show_entries(log(view_state))
        self.progress.refresh()
        self.picture.setVisible(not view_state.snapshot.by_hand)
        self.timeline.setVisible(not view_state.still)
        self.log.setVisible(not view_state.still)
        self.guide.show_guide(actions, view_state)
        self.old_edge.show_payouts(payouts(view_state))
        self.old_edge.setVisible(room is None and actions.phase is not Phase.CARDS)
        self.room_editor.setVisible(room is not None)
        if game and room:
            self.room_editor.show_room(game.lab[room], room not in view_state.unsure, view_state.editable)
        if ruling:
            self.ruling.show_ruling(ruling, view_state)
            self._panel.setCurrentWidget(self.ruling)
        elif correcting and view_state.editable:
            self.player_editor.show_player(correcting, view_state)
            self._panel.setCurrentWidget(self.player_editor)
        else:
            self._panel.setCurrentWidget(self._actions)

    @property
    def _following(self) -> bool:
        return self.table.source is not None and not self.table.view_state.past

    def _show_picture(self) -> None:
        view_state, watch = self.table.view_state, self.table.watch
        if self._following:
            last = view_state.snapshot.sight
            self._sight = last if last and last.reading.trouble is Cause.NO_PICTURE else watch.sight or last
            self.picture.show_picture(self.table.image)
            self.picture.show_sight(self._sight if watch.sight else None)
            self.picture.show_caption(camera_caption(self._tr, watch))
        elif view_state.snapshot.sights:
            # The last picture stays up while the next is fetched, so that scrubbing does not flicker.
            if stored := self.table.picture(view_state.position):
                self._sight = stored.sight
                self.picture.show_picture(stored.image)
                self.picture.show_sight(stored.sight)
            self.picture.show_caption(self._tr("Earlier in the game") if watch.live else "")
        self.picture.mark(view_state.ruling.rooms if view_state.ruling else (), view_state.room)

    def _show_live(self) -> None:
        if self._following:
            self.picture.show_picture(self.table.image)

    def _watch_changed(self) -> None:
        self.progress.refresh()
        self.header.show_outlook(self.table.view_state)
        before = self._sight
        self._show_picture()
        if self._sight is not before:
            self.map.show_map(lab_map(self.table.view_state, self.guide.shown, self._sight))

    def _correct_player(self, colour: Colour) -> None:
        self.table.open_panel(correcting=None if colour is self.table.focus.correcting else colour)

    def _correct_room(self, correction: Callable[..., list[Event]], *details: Any) -> None:
        view_state = self.table.view_state
        if view_state.room:
            self.table.tell(*correction(view_state, view_state.room, *details))
