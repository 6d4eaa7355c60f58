"""The play screen. A live game, a picture, a replay and a game kept by hand all use it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from cakeref.gui import theme
from cakeref.gui.game_controller import GameController
from cakeref.gui.views.character import CharacterView
from cakeref.gui.views.header import Header
from cakeref.gui.views.lab_map import MapView
from cakeref.gui.views.legal_actions import LegalActionsView, OldEdgeView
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
from cakeref.presenters import clicks
from cakeref.presenters.character import character_panel
from cakeref.presenters.lab_map import lab_map
from cakeref.presenters.legal_actions import actions_to_show
from cakeref.presenters.log import log
from cakeref.presenters.scores import camera_caption, payouts, scores
from cakeref.presenters.timeline import timeline
from cakeref.reading import Cause
from cakeref.referee import Event
from cakeref.rules import Colour, Phase
from cakeref.vision import Observation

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
    def __init__(self, tr: Translator, controller: GameController, overlay: bool) -> None:
        super().__init__()
        self._tr = tr
        self.controller = controller
        self._observation: Observation | None = None
        self.header, self.scoreboard = Header(tr, controller), Scoreboard(tr)
        self.picture, self.map = PictureView(), MapView()
        self.picture.overlay = overlay
        self.timeline, self.progress, self.log = TimelineBar(tr), FileProgress(tr, controller), LogView(tr)
        self.legal_actions, self.old_edge, self.room_editor = (
            LegalActionsView(tr, controller),
            OldEdgeView(tr),
            RoomEditor(tr),
        )
        self.ruling, self.player_editor = RulingView(tr, controller), PlayerEditor(tr, controller)
        self.character = CharacterView(tr, controller)
        self._lay_out()
        self._connect()
        self.refresh()

    def _lay_out(self) -> None:
        self.room_editor.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        actions = row()
        actions.addWidget(self.legal_actions, 5)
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
        layout.addLayout(row(SideBySide(self.picture, frame(row(self.map, margin=2), "card")), self.character), 1)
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
        self.character.setFixedWidth(round(0.21 * self.width()))
        sheet = theme.LARGER_TEXT if self.width() >= ROOMY[0] and self.height() >= ROOMY[1] else ""
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)

    def _connect(self) -> None:
        controller, editor = self.controller, self.room_editor
        controller.changed.connect(self.refresh)
        controller.status_changed.connect(self._status_changed)
        controller.image_changed.connect(self._show_live)
        self.map.clicked.connect(controller.click_room)
        self.picture.room_clicked.connect(controller.click_room)
        self.scoreboard.chosen.connect(self._correct_player)
        self.timeline.seek_wanted.connect(controller.seek)
        self.timeline.play_toggled.connect(controller.toggle_replay)
        self.log.seek_wanted.connect(controller.seek)
        self.log.ruling_opened.connect(lambda ruling: controller.open_panel(ruling=ruling))
        self.log.event_chosen.connect(controller.tell)
        self.log.naming_wanted.connect(lambda question: controller.open_panel(naming=question))
        editor.pieces_changed.connect(partial(self._correct_room, clicks.pieces))
        editor.token_toggled.connect(partial(self._correct_room, clicks.token))
        editor.rewards_changed.connect(partial(self._correct_room, clicks.rewards))
        editor.tile_wanted.connect(lambda: controller.open_panel(adding_tile=True))
        editor.removed.connect(partial(self._correct_room, clicks.removal))

    def refresh(self) -> None:
        view_state = self.controller.view_state
        game, room, ruling, correcting = (
            view_state.game,
            view_state.room,
            view_state.ruling,
            view_state.selection.correcting,
        )
        legal = actions_to_show(view_state)
        self._show_picture()
        self.header.show_state(view_state)
        self.scoreboard.show_scores(scores(view_state))
        self.map.show_map(lab_map(view_state, legal, self._observation))
        self.timeline.show_timeline(timeline(view_state))
        self.log.show_entries(log(view_state))
        self.character.show_panel(character_panel(view_state))
        self.progress.refresh()
        self.picture.setVisible(not view_state.snapshot.by_hand)
        self.timeline.setVisible(not view_state.single_picture)
        self.log.setVisible(not view_state.single_picture)
        self.legal_actions.show_actions(legal, view_state)
        self.old_edge.show_payouts(payouts(view_state))
        self.old_edge.setVisible(room is None and legal.phase is not Phase.CARDS)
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
        return self.controller.source is not None and not self.controller.view_state.past

    def _show_picture(self) -> None:
        view_state, source_status = self.controller.view_state, self.controller.source_status
        if self._following:
            last = view_state.snapshot.observation
            self._observation = (
                last if last and last.reading.trouble is Cause.NO_PICTURE else source_status.observation or last
            )
            self.picture.show_picture(self.controller.image)
            self.picture.show_observation(self._observation if source_status.observation else None)
            self.picture.show_caption(camera_caption(self._tr, source_status))
        elif view_state.snapshot.observations:
            # The last picture stays up while the next is fetched, so that scrubbing does not flicker.
            if stored := self.controller.picture(view_state.position):
                self._observation = stored.observation
                self.picture.show_picture(stored.image)
                self.picture.show_observation(stored.observation)
            self.picture.show_caption(self._tr("Earlier in the game") if source_status.live else "")
        self.picture.mark(view_state.ruling.rooms if view_state.ruling else (), view_state.room)

    def _show_live(self) -> None:
        if self._following:
            self.picture.show_picture(self.controller.image)

    def _status_changed(self) -> None:
        self.progress.refresh()
        self.header.show_state(self.controller.view_state)
        before = self._observation
        self._show_picture()
        if self._observation is not before:
            self.map.show_map(lab_map(self.controller.view_state, self.legal_actions.shown, self._observation))

    def _correct_player(self, colour: Colour) -> None:
        self.controller.open_panel(correcting=None if colour is self.controller.selection.correcting else colour)

    def _correct_room(self, correction: Callable[..., list[Event]], *details: Any) -> None:
        view_state = self.controller.view_state
        if view_state.room:
            self.controller.tell(*correction(view_state, view_state.room, *details))
