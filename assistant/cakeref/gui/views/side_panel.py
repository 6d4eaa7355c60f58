"""The details beside the table: whatever the players have opened, above the list of turns."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFrame, QWidget

from cakeref.gui.game_controller import GameController
from cakeref.gui.views.character import CharacterView
from cakeref.gui.views.close_ups import CloseUps
from cakeref.gui.views.legal_actions import LegalActionsView, OldEdgeView
from cakeref.gui.views.log import LogView
from cakeref.gui.views.player_editor import PlayerEditor
from cakeref.gui.views.room_editor import RoomEditor
from cakeref.gui.widgets import column, frame, label, scrolling
from cakeref.i18n import Translator
from cakeref.i18n.hint_wording import estimate_text, numbered
from cakeref.presenters import clicks
from cakeref.presenters.character import CharacterPanel
from cakeref.presenters.legal_actions import LegalActions
from cakeref.presenters.log import LogEntry, log, with_chosen
from cakeref.presenters.payouts import payouts
from cakeref.presenters.room_facts import room_facts
from cakeref.presenters.view_state import ViewState
from cakeref.referee import Event
from cakeref.rules import Phase
from cakeref.session import Snapshot


class SidePanel(QFrame):
    def __init__(self, tr: Translator, controller: GameController) -> None:
        super().__init__()
        self._controller = controller
        self.setProperty("role", "card")
        self.setAccessibleName(tr("Details"))
        self.character, self.legal_actions = CharacterView(tr, controller), LegalActionsView(tr, controller)
        self.close_ups, self.old_edge = CloseUps(tr, controller), OldEdgeView(tr)
        self.room_editor, self.player_editor = RoomEditor(tr), PlayerEditor(tr, controller)
        self.log = LogView(tr, controller)
        self._logged: tuple[Snapshot | None, tuple[LogEntry, ...]] = None, ()
        self.room_text, self.hint_steps = label(wrap=True), label(role="lead", wrap=True)
        self._hint = frame(column(self.hint_steps, label(estimate_text(tr), "muted", wrap=True)))
        opened = self.legal_actions, self.old_edge, self.close_ups, self.room_editor, self.room_text, self.player_editor
        self._opened = scrolling(column(self._hint, *opened, None, spacing=6, margin=6))
        layout = column(self.character, spacing=2, margin=4)
        layout.addWidget(self._opened, 4)
        layout.addWidget(self.log, 1)
        self.setLayout(layout)
        contents = self._opened.widget()
        assert contents
        contents.installEventFilter(self)
        editor = self.room_editor
        editor.pieces_changed.connect(partial(self._correct_room, clicks.pieces))
        editor.token_toggled.connect(partial(self._correct_room, clicks.token))
        editor.rewards_changed.connect(partial(self._correct_room, clicks.rewards))
        editor.tile_wanted.connect(lambda: controller.open_panel(adding_tile=True))
        editor.removed.connect(partial(self._correct_room, clicks.removal))

    def show_details(self, view_state: ViewState, legal: LegalActions, character: CharacterPanel | None) -> None:
        selection, game, room, ruling = view_state.selection, view_state.game, view_state.room, view_state.ruling
        correcting = selection.correcting if view_state.editable else None
        asking = bool(character and character.choices is not None and (selection.naming or not room))
        advised = view_state.hint and view_state.hint.shown
        steps = view_state.words.steps(advised.actions) if advised else []
        self._hint.setVisible(bool(steps))
        self.hint_steps.setText("\n".join(numbered(steps)))
        acting = not (ruling or correcting) and (is_asked_for(view_state) or (view_state.single_picture and not steps))
        self.character.show_panel(character if asking or not (ruling or room or correcting) else None)
        self.legal_actions.setVisible(acting)
        self.legal_actions.show_actions(legal, view_state)
        self.old_edge.setVisible(acting and room is None and legal.drawn is Phase.ACTIVATE)
        self.old_edge.show_payouts(payouts(view_state))
        self.close_ups.show_close_ups(view_state)
        self.room_editor.setVisible(room is not None and not selection.draft)
        self.room_text.setVisible(room is not None and not legal.choices)
        if game and room:
            facts = room_facts(view_state.words, game, room, room not in view_state.unsure, room in view_state.covered)
            self.room_text.setText("\n".join((*facts, *legal.lines)))
            self.room_editor.show_room(game.lab[room], room not in view_state.unsure, view_state.editable)
        self.player_editor.setVisible(correcting is not None)
        if correcting:
            self.player_editor.show_player(correcting, view_state)
        self._opened.setVisible(bool(acting or steps or correcting) or self.close_ups.isVisibleTo(self._opened))
        self.log.setVisible(not (view_state.single_picture or room or correcting or asking or selection.draft))
        if view_state.snapshot is not self._logged[0]:
            self._logged = view_state.snapshot, log(view_state)
        self.log.show_entries(with_chosen(self._logged[1], view_state))

    def first_choice(self) -> QWidget | None:
        """Where the keyboard should go, if the next choice is made here."""
        if self.character.choices.isVisible() and self._controller.selection.naming:
            return self.character.choices
        return self.player_editor.phase if self.player_editor.isVisible() else None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """What is opened takes the height that it needs, and the list of turns the rest."""
        if event.type() == QEvent.Type.LayoutRequest and isinstance(watched, QWidget):
            needed = max(watched.heightForWidth(watched.width()), watched.minimumSizeHint().height())
            self._opened.setMaximumHeight(needed + 2 if self.log.isVisibleTo(self) else self.maximumHeight())
        return False

    def _correct_room(self, correction: Callable[..., list[Event]], *details: Any) -> None:
        view_state = self._controller.view_state
        if view_state.room:
            self._controller.tell(*correction(view_state, view_state.room, *details))


def is_asked_for(view_state: ViewState) -> bool:
    """Whether the players need the legal actions in words: to enter one, or because they have clicked for them."""
    selection = view_state.selection
    picked = selection.phase or selection.card or selection.player or selection.endings or view_state.room
    return bool(picked) or view_state.playable
