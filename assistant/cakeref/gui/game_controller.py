"""One game as the window holds it: the latest snapshot, what the players have picked, and what they ask for."""

from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from cakeref.deck import Deck
from cakeref.i18n import Translator
from cakeref.presenters import clicks
from cakeref.presenters.character import question_id
from cakeref.presenters.legal_actions import pays_unknown
from cakeref.presenters.view_state import Selection, ViewState
from cakeref.referee import Answer, CharacterNamed, CharacterQuestion, Event
from cakeref.rules import Action, Activate, Cell, Colour
from cakeref.session import Snapshot, StoredPicture
from cakeref.session.live_loop import FULL_SPEED, LiveLoop, LoopCallbacks, SourceStatus
from cakeref.session.open_game import OpenedGame
from cakeref.sources import Image, SourceKind

REPLAY_STEP_MS = 900
PICTURES_KEPT = 6
PictureKey = tuple[int, bool]  # the arguments of `Session.picture`


class GameController(QObject):
    changed = Signal()  # the game, the selection, or a picture from the record
    status_changed = Signal()
    image_changed = Signal()
    file_ended = Signal()
    judged = Signal(object)  # the Snapshot before this one
    failed = Signal(object)  # a message, which Signal(str) would strip of its template
    # These carry the loop's news over to the window's thread.
    _snapshot_came = Signal(object)
    _status_came = Signal(object)
    _image_came = Signal()
    _fetched = Signal(object, object)

    def __init__(
        self, tr: Translator, parent: QObject, opened: OpenedGame, judging: bool = True, speed: float = FULL_SPEED
    ) -> None:
        super().__init__(parent)
        session, source = opened.session, opened.source
        self.source = source
        self.bundled = opened.bundled
        self.judging = judging
        self.view_state = ViewState(
            tr, session.snapshot(), single_picture=bool(source and source.kind is SourceKind.PICTURE)
        )
        self.source_status = SourceStatus(source.kind if source else None)
        self.image: Image | None = None
        self._pictures: dict[PictureKey, StoredPicture | None] = {}
        self._fetching: dict[PictureKey, Future[None]] = {}
        self._replay = QTimer(self, interval=REPLAY_STEP_MS)
        self._replay.timeout.connect(self._replay_step)
        callbacks = LoopCallbacks(
            self._snapshot_came.emit, self._status_came.emit, self.failed.emit, self._image_came.emit
        )
        self.loop = LiveLoop(session, source, callbacks, judging, speed)
        self._snapshot_came.connect(self._take_snapshot)
        self._status_came.connect(self._take_status)
        self._image_came.connect(self._take_image)
        self._fetched.connect(self._take_picture)

    def start(self) -> None:
        """Call it once the signals are connected."""
        self.loop.start()

    def close(self) -> None:
        self._replay.stop()
        self.blockSignals(True)
        self.loop.stop()
        self.deleteLater()

    @property
    def snapshot(self) -> Snapshot:
        return self.view_state.snapshot

    @property
    def selection(self) -> Selection:
        return self.view_state.selection

    @property
    def watching(self) -> bool:
        """Whether frames are still coming."""
        return self.source is not None and not self.source_status.finished

    @property
    def in_progress(self) -> bool:
        return self.judging and (self.snapshot.by_hand or self.watching) and not self.snapshot.verdict.over

    def set_translator(self, tr: Translator) -> None:
        self.view_state = replace(self.view_state, tr=tr)

    def set_deck(self, deck: Deck) -> None:
        self.view_state = replace(self.view_state, deck=deck)
        self.loop.call(lambda session: session.feeder.set_deck(deck))
        self.changed.emit()

    # Looking

    def select(self, **changes: Any) -> None:
        self.set_selection(replace(self.selection, **changes))

    def set_selection(self, selection: Selection) -> None:
        if not selection.replaying:
            self._replay.stop()
        self.view_state = replace(self.view_state, selection=selection)
        self.changed.emit()

    def open_panel(self, **changes: Any) -> None:
        self.set_selection(replace(clicks.with_panels_closed(self.selection), **changes))

    def seek(self, position: int, replaying: bool = False) -> None:
        past = position < self.view_state.last_position
        self.select(
            position=max(position, self.view_state.stops[0]) if past else None,
            replaying=replaying and past,
            ruling=None,
        )

    def toggle_replay(self) -> None:
        starting = not self.selection.replaying
        self.seek(self.view_state.position if self.view_state.past or not starting else 0, starting)
        if self.selection.replaying:
            self._replay.start()

    def close_panel(self) -> None:
        """Close what is open or, if nothing is, come back to the present."""
        selection, ruling = self.selection, self.view_state.ruling
        if ruling:
            self.open_panel(dismissed=selection.dismissed | {ruling.id})
        elif selection != clicks.with_panels_closed(selection):
            self.open_panel()
        else:
            self.set_selection(Selection(dismissed=selection.dismissed))

    def picture(self, reading: int | None, earlier: bool = False) -> StoredPicture | None:
        """One of the record's pictures. If it is not to hand it is fetched, and `changed` follows."""
        if reading is None:
            return None
        while len(self._fetching) > PICTURES_KEPT:  # scrubbed past before their turn came
            self._fetching.pop(next(iter(self._fetching))).cancel()
        key = reading, earlier
        if key in self._pictures:
            self._pictures[key] = self._pictures.pop(key)  # now the last to be dropped
        elif key not in self._fetching:
            self._fetching[key] = self.loop.call(lambda session: self._fetched.emit(key, session.picture(*key)))
        return self._pictures.get(key)

    # Telling the referee

    def begin(self, names: Mapping[Colour, str]) -> None:
        self.judging = True
        self.rename(names)
        self.loop.start_judging()

    def tell(self, *events: Event) -> None:
        self.loop.change(lambda session: session.editor.do(*events))

    def play(self, action: Action) -> None:
        game = self.view_state.game
        if (
            isinstance(action, Activate)
            and game
            and self.selection.room != action.room
            and pays_unknown(game, action.room)
        ):
            self.open_panel(room=action.room)
            return
        self.set_selection(Selection(dismissed=self.selection.dismissed))
        self.loop.change(lambda session: session.editor.play(action))

    def click_room(self, cell: Cell | None) -> None:
        selection, meant = clicks.click_on_map(self.view_state, cell)
        self.set_selection(selection)
        if isinstance(meant, Action):
            self.play(meant)
        elif meant:
            self.tell(meant)

    def answer(self, given: Answer) -> None:
        if ruling := self.view_state.ruling:
            selection, event = clicks.answer(self.view_state, ruling, given)
            self.set_selection(selection)
            self.tell(event)

    def name_character(self, question: CharacterQuestion, name: str | None) -> None:
        self.select(naming=None)
        self.tell(CharacterNamed(name, question.reading))

    def leave_character_unnamed(self) -> None:
        self.select(naming=None, dismissed=self.selection.dismissed | {question_id(self.view_state)})

    def undo(self) -> None:
        self.select(dismissed=frozenset())
        self.loop.change(lambda session: session.editor.undo())

    def redo(self) -> None:
        self.loop.change(lambda session: session.editor.redo())

    def judge_again(self) -> None:
        self.loop.change(lambda session: session.editor.judge_again())

    def toggle_pause(self) -> None:
        paused = self.snapshot.verdict.paused
        self.loop.change(lambda session: session.feeder.resume() if paused else session.feeder.pause())

    def pause_for_teaching(self) -> bool:
        """What is shown to the camera is no part of the game. True if there was a game to pause."""
        if running := self.in_progress and self.source_status.live and not self.snapshot.verdict.paused:
            self.loop.change(lambda session: session.feeder.pause())
        return running

    def resume(self) -> None:
        self.loop.change(lambda session: session.feeder.resume())

    def rename(self, names: Mapping[Colour, str]) -> None:
        self.loop.change(lambda session: session.editor.set_names(names))

    def rematch(self) -> None:
        self.set_selection(Selection())
        self.loop.rematch()

    def stop_awaiting_set_up(self) -> None:
        self.loop.change(lambda session: session.feeder.stop_awaiting_set_up())

    # News from the loop

    def _take_snapshot(self, snapshot: Snapshot) -> None:
        before = self.snapshot
        if len(snapshot.observations) < len(before.observations):  # a rematch
            self._pictures.clear()
        self.view_state = replace(
            self.view_state, snapshot=snapshot, selection=clicks.after_new_reading(self.view_state, snapshot)
        )
        self.changed.emit()
        self.judged.emit(before)

    def _take_status(self, source_status: SourceStatus) -> None:
        ended, self.source_status = source_status.finished and not self.source_status.finished, source_status
        self.status_changed.emit()
        if ended:
            self.file_ended.emit()

    def _take_image(self) -> None:
        self.image = self.loop.take_image()
        self.image_changed.emit()

    def _take_picture(self, key: PictureKey, picture: StoredPicture | None) -> None:
        self._fetching.pop(key, None)
        self._pictures[key] = picture
        if len(self._pictures) > PICTURES_KEPT:
            del self._pictures[next(iter(self._pictures))]
        self.changed.emit()

    def _replay_step(self) -> None:
        self.seek(self.view_state.next_stop, replaying=True)
