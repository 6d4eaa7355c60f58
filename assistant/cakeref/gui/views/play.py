"""The play screen. A live game, a picture, a replay and a game kept by hand all use it."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from cakeref.gui import glyphs, theme
from cakeref.gui.game_controller import GameController
from cakeref.gui.settings import Settings
from cakeref.gui.views.headline import MARK_SIDE, HeadlineView
from cakeref.gui.views.lab_map import ZOOM_STEP
from cakeref.gui.views.moment import MomentView
from cakeref.gui.views.progress import FileProgress
from cakeref.gui.views.scoreboard import SCORE_HEIGHT, Scoreboard
from cakeref.gui.views.side_panel import SidePanel, is_asked_for
from cakeref.gui.views.table import TableView
from cakeref.gui.views.timeline import TimelineBar
from cakeref.gui.views.toolbar import Toolbar
from cakeref.gui.widgets import button, column, row, toggle
from cakeref.i18n import Translator
from cakeref.presenters.character import character_panel
from cakeref.presenters.choices import actions_with_choices
from cakeref.presenters.drafts import TurnDraft
from cakeref.presenters.headline import headline, open_ruling
from cakeref.presenters.hints import can_hint
from cakeref.presenters.lab_map import lab_map
from cakeref.presenters.legal_actions import LegalActions
from cakeref.presenters.moments import moment_beside, picture_of, picture_warning
from cakeref.presenters.scores import camera_caption, scores
from cakeref.presenters.set_up import set_up
from cakeref.presenters.timeline import timeline, timeline_caption
from cakeref.presenters.view_state import ViewState
from cakeref.reading import Cause
from cakeref.rules import Colour, Phase
from cakeref.vision import Observation, ObservedFrame

PANEL_WIDTH = 390
BUTTONS_HEIGHT = 44


class PlayScreen(QWidget):
    settings_wanted = Signal(object)  # a dict of changes
    share_wanted = Signal()

    def __init__(self, tr: Translator, controller: GameController, settings: Settings) -> None:
        super().__init__()
        self._tr, self.controller, self._settings = tr, controller, settings
        self._observation: Observation | None = None
        self._legal = LegalActions()
        self._step: object = None  # what the keyboard's focus was last placed for
        self._offered = False  # Qt passes the focus of a button that goes to any other.
        self.headline, self.table = HeadlineView(tr, controller), TableView()
        self.panel, self.scoreboard = SidePanel(tr, controller), Scoreboard(tr)
        self.timeline, self.progress = TimelineBar(tr, controller.replay), FileProgress(tr, controller)
        self.toolbar = Toolbar(tr, controller)
        self.table.setAccessibleName(tr("The lab"))
        self.pinned = MomentView(tr)
        self.compare = toggle(
            "", controller.toggle_comparison, "tool", glyphs.symbol("compare"), tr("Compare with another moment")
        )
        self.hint = button("", controller.ask_for_hint, "tool", glyphs.symbol("bulb"), tr("Hint"))
        self._lay_out()
        self._connect()
        self.use_settings(settings)

    def _lay_out(self) -> None:
        self.panel.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        strip = row(spacing=10)
        strip.addWidget(self.timeline, 1)
        strip.addWidget(self.progress)
        strip.addWidget(self.toolbar, alignment=Qt.AlignmentFlag.AlignRight)
        layout = column(self.headline, spacing=6)
        layout.setContentsMargins(10, 0, 10, 6)
        tables = row()
        for table in (self.pinned, self.table):
            table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            tables.addWidget(table, 1)
        tables.addWidget(self.panel)
        layout.addLayout(tables, 1)
        self.table.setLayout(row(None, column(*self._table_tools(), None, spacing=4), margin=14))
        layout.addWidget(self.scoreboard)
        layout.addLayout(strip)
        self.setLayout(layout)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def _table_tools(self) -> list[QWidget]:
        tr, zoom_by = self._tr, self.table.zoom_by
        tools: list[QWidget] = [
            button("", lambda: zoom_by(ZOOM_STEP), "tool", glyphs.symbol("plus"), tr("Zoom in")),
            button("", lambda: zoom_by(1 / ZOOM_STEP), "tool", glyphs.symbol("minus"), tr("Zoom out")),
            self.compare,
            button("", self.share_wanted.emit, "tool", glyphs.symbol("share"), tr("Share this moment…")),
            self.hint,
        ]
        for tool in tools:  # Each has a key, and Tab should go straight from the rooms to the side panel.
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return tools

    def _connect(self) -> None:
        controller = self.controller
        controller.changed.connect(self.refresh)
        controller.status_changed.connect(self._status_changed)
        controller.image_changed.connect(self._show_live)
        self.table.clicked.connect(controller.click_room)
        self.table.picked_up.connect(controller.pick_up)
        self.table.dropped.connect(controller.drop)
        controller.replay.frame_changed.connect(self._show_replay_frame)
        self.scoreboard.chosen.connect(self._correct_player)
        self.timeline.seek_wanted.connect(controller.seek)
        self.timeline.play_toggled.connect(controller.toggle_replay)
        self.toolbar.map_toggled.connect(lambda: self.settings_wanted.emit({"show_map": not self._settings.show_map}))
        self.toolbar.details_toggled.connect(self.toggle_details)

    def resizeEvent(self, event: QResizeEvent) -> None:
        unit = theme.unit_for(self.window().size())
        if unit != self.table.unit or not event.oldSize().isValid():
            self.table.unit = unit
            self.headline.mark.setFixedSize(round(MARK_SIDE * unit), round(MARK_SIDE * unit))
            self.headline.buttons.setFixedHeight(round(BUTTONS_HEIGHT * unit))
            self.scoreboard.setFixedHeight(round(SCORE_HEIGHT * unit))
            self.panel.setFixedWidth(round(PANEL_WIDTH * max(unit, 1)))
            self.table.fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Outside a dialog, Qt presses a button only with the space bar."""
        focused = self.focusWidget()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(focused, QAbstractButton):
            focused.click()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down) and self.hasFocus():
            self.table.focus_on()
        else:
            super().keyPressEvent(event)

    def use_settings(self, settings: Settings) -> None:
        self._settings = settings
        self.controller.set_help(settings.warn_of_endings, settings.hints)
        self.refresh()

    def toggle_details(self) -> None:
        shutting = self.panel.isVisibleTo(self)
        if shutting:
            self.controller.leave_character_unnamed()
            self.controller.set_selection(replace(self.controller.selection.following_the_turn(), hint=None))
        self.settings_wanted.emit({"details": not shutting})

    def refresh(self) -> None:
        view_state, settings = self.controller.view_state, self._settings
        selection, character = view_state.selection, character_panel(view_state)
        self._legal = actions_with_choices(view_state)
        asking = character and character.choices is not None and (character.deck_taught or selection.naming)
        kept_open = settings.details and selection.pinned is None
        details = bool(kept_open or is_asked_for(view_state) or selection.correcting or asking or view_state.hint)
        self.table.choose_look(settings.show_map or isinstance(selection.draft, TurnDraft), settings.overlay)
        self._show_table()
        self._show_pinned()
        self.hint.setVisible(view_state.hints and can_hint(view_state))
        self.headline.show_others(character.active if character else None, open_ruling(view_state))
        self.scoreboard.show_scores(scores(view_state))
        self.timeline.setVisible(not (view_state.single_picture or selection.draft))
        self.timeline.show_timeline(timeline(view_state))
        self.timeline.speed.setVisible(view_state.past or not self.controller.in_progress)
        self._show_time()
        self.progress.refresh()
        self.toolbar.show_state(view_state, settings.show_map, details)
        self.panel.setVisible(details)
        if details:
            self.panel.show_details(view_state, self._legal, character)
        self._place_focus()

    def _show_table(self) -> None:
        view_state, legal = self.controller.view_state, self._legal
        advice = self._show_picture()
        guide = set_up(view_state, self._observation)
        shown = headline(view_state, legal, guide)
        self.headline.show_headline(shown, can_close=view_state.ruling is not None)
        otherwise_busy = guide or view_state.ruling or view_state.lost or view_state.hint
        order = game.rules.phase_order if (game := view_state.game) and game.lab and not otherwise_busy else ()
        self.headline.show_phases(order, legal.phase)
        self.table.show_map(lab_map(view_state, legal, self._observation, guide))
        self.table.show_captions(shown.caption, "" if view_state.lost else advice)

    @property
    def _following(self) -> bool:
        view_state = self.controller.view_state
        return self.controller.source is not None and not (view_state.past or view_state.trial)

    def _show_picture(self) -> str:
        """Returns what is wrong with the camera's view."""
        view_state, source_status = self.controller.view_state, self.controller.source_status
        if self._following:
            last = view_state.snapshot.observation
            stopped = last and last.reading.trouble is Cause.NO_PICTURE
            self._observation = last if stopped else source_status.observation or last
            self.table.show_picture(self.controller.image)
            # Where the lab is lost, the whole picture shows why.
            found = None if view_state.lost else source_status.observation
            self.table.show_observation(found, source_status.image if view_state.watching else None)
            return camera_caption(self._tr, source_status)
        if view_state.trial and self._observation:
            return ""  # It keeps the picture that it began on.
        # The last picture stays up while the next is fetched, so that scrubbing does not flicker.
        frame = self.controller.replay.frame
        if (picture := frame or self._stored_picture(view_state)) is None:
            return ""
        self._observation = picture.observation
        self.table.show_picture(picture.image)
        self.table.show_observation(picture.observation, picture.image if frame else None)
        return "" if frame else picture_warning(view_state, picture.observation)

    def _stored_picture(self, view_state: ViewState) -> ObservedFrame | None:
        reading = picture_of(view_state, view_state.position) or view_state.position
        stored = self.controller.pictures.get(reading) if view_state.snapshot.observations else None
        return ObservedFrame(stored.observation, stored.image) if stored else None

    def _show_pinned(self) -> None:
        view_state, pinned = self.controller.view_state, self.controller.view_state.pinned
        self.compare.setVisible(not view_state.single_picture)
        self.compare.setChecked(pinned is not None)
        self.pinned.setVisible(pinned is not None)
        if pinned:
            picture = self._stored_picture(pinned)
            warning = picture_warning(pinned, picture.observation) if picture else ""
            self.pinned.table.choose_look(self._settings.show_map, self._settings.overlay)
            shown = moment_beside(pinned, view_state, picture.observation if picture else None)
            self.pinned.show_moment(shown, picture, warning)

    def _show_replay_frame(self) -> None:
        if not self._following:
            self.table.show_captions(self.table.caption, self._show_picture())
        self._show_time()

    def _show_time(self) -> None:
        replay = self.controller.replay
        self.timeline.caption.setText(
            timeline_caption(self.controller.view_state, replay.time if replay.frame else None)
        )

    def _show_live(self) -> None:
        if self._following:
            self.table.show_picture(self.controller.image)

    def _status_changed(self) -> None:
        self.progress.refresh()
        self.toolbar.filming.setVisible(self.controller.source_status.filming)
        self._show_table()

    def _place_focus(self) -> None:
        """Puts the keyboard on the next choice, but only when there is a new one."""
        view_state, legal, actions = self.controller.view_state, self._legal, self.panel.legal_actions
        selection, offers = view_state.selection, self.headline.shown.offers
        choosing = (legal.choices, legal.targets, legal.phase) if view_state.playable else None
        step = selection.room, selection.card, selection.correcting, selection.naming, choosing, offers
        if step == self._step or not self.isVisible():
            return
        offered_before, self._step, self._offered = self._offered, step, bool(offers)
        if wanted := self.panel.first_choice():
            wanted.setFocus()
        elif view_state.ruling or (offers and not (view_state.past or selection.draft or selection.adding_tile)):
            self.headline.offers[0].setFocus()
        elif view_state.playable and legal.phase is Phase.CARDS and selection.phase and not selection.card:
            next(iter(actions.cards.values())).setFocus()
        elif view_state.playable and legal.choices and (selection.target or not legal.arrows):
            actions.choices.setFocus()
        elif view_state.playable or selection.adding_tile:
            self.table.focus_on()
        elif not (focused := self.focusWidget()) or not focused.isVisible() or offered_before:
            self.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._step = None
        self._place_focus()

    def _correct_player(self, colour: Colour) -> None:
        if not self.controller.view_state.trial:
            self.controller.open_panel(correcting=None if colour is self.controller.selection.correcting else colour)
