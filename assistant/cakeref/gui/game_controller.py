"""One game as the window holds it: the latest snapshot, what the players have picked, and what they ask for."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from cakeref.deck import Deck
from cakeref.errors import CakerefError
from cakeref.gui.jobs import BackgroundWork
from cakeref.gui.picture_cache import PictureCache
from cakeref.gui.replay import Replay
from cakeref.i18n import Translator
from cakeref.presenters import clicks, dragging, hints
from cakeref.presenters.character import question_id
from cakeref.presenters.choices import needs_rewards
from cakeref.presenters.drafts import Draft, Trial, TurnDraft
from cakeref.presenters.headline import headline
from cakeref.presenters.legal_actions import LegalActions
from cakeref.presenters.offers import Command, Offer, carry_out
from cakeref.presenters.selection import Hint, Preview, Selection
from cakeref.presenters.set_up import set_up
from cakeref.presenters.timeline import Mark, next_mark
from cakeref.presenters.view_state import ViewState
from cakeref.reading import Piece
from cakeref.referee import Answer, CharacterNamed, CharacterQuestion, Event
from cakeref.rules import Action, Activate, Cell, Colour, Phase
from cakeref.session import Snapshot
from cakeref.session.live_loop import FULL_SPEED, LiveLoop, LoopCallbacks, SourceStatus
from cakeref.session.open_game import OpenedGame
from cakeref.sources import Image


class GameController(QObject):
    changed = Signal()  # the game, the selection, or a picture from the record
    status_changed = Signal()
    image_changed = Signal()
    file_ended = Signal()
    judged = Signal(object)  # the Snapshot before this one
    failed = Signal(object)  # a message, which Signal(str) would strip of its template
    foul_wanted = Signal(object)  # the Turn in which the players want to call one, or None
    mistake_wanted = Signal(object)  # the Turn that they want to report, or None
    # These carry the loop's news over to the window's thread.
    _snapshot_came = Signal(object)
    _status_came = Signal(object)
    _image_came = Signal()
    _preview_came = Signal(object)

    def __init__(
        self, tr: Translator, parent: QObject, opened: OpenedGame, judging: bool = True, speed: float = FULL_SPEED
    ) -> None:
        super().__init__(parent)
        session, source = opened.session, opened.source
        self.source = source
        self.bundled = opened.bundled
        self.judging = judging
        self.source_status = SourceStatus(source.kind if source else None)
        self.view_state = ViewState.opening(tr, session, source)
        self.image: Image | None = None
        callbacks = LoopCallbacks(
            self._snapshot_came.emit, self._status_came.emit, self.failed.emit, self._image_came.emit
        )
        self.loop = LiveLoop(session, source, callbacks, judging, speed)
        self._snapshot_came.connect(self._take_snapshot)
        self._status_came.connect(self._take_status)
        self._image_came.connect(self._take_image)
        self._preview_came.connect(self._take_preview)
        self.pictures = PictureCache(self, self.loop)
        self.pictures.arrived.connect(self.changed)
        self.replay = Replay(self, self.loop, self.view_state)
        self.replay.reached.connect(partial(self.seek, replaying=True))
        self._advising = BackgroundWork(self)
        self._advising.done.connect(lambda found: self.set_selection(hints.with_found(self.selection, found)))
        self._advising.failed.connect(self._lose_hint)

    def start(self) -> None:
        """Call it once the signals are connected."""
        self.loop.start()

    def close(self) -> None:
        self.replay.close()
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
        return self.view_state.watching

    @property
    def offers(self) -> tuple[Offer, ...]:
        return headline(self.view_state, LegalActions(), set_up(self.view_state, self.source_status.observation)).offers

    @property
    def in_progress(self) -> bool:
        return self.judging and (self.snapshot.by_hand or self.watching) and not self.snapshot.verdict.over

    def set_translator(self, tr: Translator) -> None:
        self.view_state = replace(self.view_state, tr=tr)

    def set_help(self, warn_of_endings: bool, give_hints: bool) -> None:
        before = self.view_state
        if (warn_of_endings, give_hints) != (before.warn_of_endings, before.hints):
            self.view_state = replace(before, warn_of_endings=warn_of_endings, hints=give_hints)
            self.select(hint=self.selection.hint if give_hints else None)

    def set_deck(self, deck: Deck) -> None:
        self.view_state = replace(self.view_state, deck=deck)
        self.loop.call(lambda session: session.feeder.set_deck(deck))
        self.changed.emit()

    # Looking

    def select(self, **changes: Any) -> None:
        self.set_selection(replace(self.selection, **changes))

    def set_selection(self, selection: Selection) -> None:
        self.view_state = replace(self.view_state, selection=selection)
        self.replay.follow(self.view_state)
        self.changed.emit()

    def open_panel(self, **changes: Any) -> None:
        self.set_selection(replace(self.selection.with_panels_closed(), **changes))

    def seek(self, position: int, replaying: bool = False) -> None:
        past = position < self.view_state.last_position
        self.select(
            position=max(position, self.view_state.stops[0]) if past else None,
            replaying=replaying and past,
            ruling=None,
            preview=None,
            draft=None,
            hint=None,
            refused=None,
        )

    def toggle_replay(self) -> None:
        starting = not self.selection.replaying
        self.seek(self.view_state.position if self.view_state.past or not starting else 0, starting)

    def jump(self, mark: Mark, backwards: bool = False) -> None:
        if (position := next_mark(self.view_state, mark, backwards)) is not None:
            self.seek(position)

    def toggle_comparison(self) -> None:
        """Keeps the moment in view beside whichever the players go to next."""
        self.select(pinned=self.view_state.position if self.selection.pinned is None else None, replaying=False)

    def close_panel(self) -> None:
        """Goes one step back: from a target to its room, from what is open to the turn, and from the past to now."""
        selection, ruling = self.selection, self.view_state.ruling
        if self.view_state.hint:
            self.select(hint=None)
        elif self.view_state.trial:
            self.toggle_trial()
        elif selection.preview or selection.target:
            self.select(preview=None, target=None)
        elif ruling:
            self.open_panel(dismissed=selection.dismissed | {ruling.id})
        elif selection.draft or selection.phase or selection.card or not selection.room:
            turn = selection.following_the_turn()
            steps = selection.with_panels_closed(), turn, replace(turn, pinned=None), turn.following_the_game()
            self.set_selection(next((one for one in steps if one != selection), selection))
        else:  # A correction in the past of a live game has no reason to stay there.
            self.set_selection(
                selection.following_the_game() if self.view_state.live else selection.following_the_turn()
            )

    def show_phase(self, phase: Phase) -> None:
        self.open_panel(phase=phase, endings=False, card=None)

    def show_player(self, colour: Colour) -> None:
        """In a draft, this says whose turn it is."""
        if draft := self.selection.draft:
            self.open_panel(draft=draft.played_by(colour))
        else:
            self.select(player=colour)

    def toggle_endings(self) -> None:
        self.open_panel(endings=not self.selection.endings)

    def open_ruling(self, ruling: str) -> None:
        self.open_panel(ruling=ruling, draft=None)

    # Trying and dragging

    def toggle_trial(self) -> None:
        game = None if self.view_state.trial else self.view_state.game
        draft = Trial(start=game) if game else None
        self.set_selection(replace(self.selection.following_the_turn(), draft=draft, held=None, replaying=False))

    def pick_up(self, cell: Cell, piece: Piece | None, whole_group: bool) -> None:
        if held := dragging.pick_up(self.view_state, cell, piece, whole_group):
            self.select(held=held, refused=None, replaying=False)

    def drop(self, target: Cell | None) -> None:
        held, game = self.selection.held, self.view_state.game
        self.select(held=None)
        if not (held and game and target and held.source in game.lab) or target == held.source:
            return
        if not self.view_state.playable:
            self.toggle_trial()
        meant = dragging.drop(self.view_state, held, target)
        if meant.foul:
            self.select(refused=(meant.foul, meant.player))
        elif draft := self.selection.draft:
            draft = draft.taken_back() if meant.instead_of else draft
            self._go_on((draft if meant.player == draft.game.turn else draft.then(meant.player)).then(meant.action))
        else:
            self.play(meant.action, meant.instead_of)

    # Hints

    def ask_for_hint(self, player: Colour | None = None) -> None:
        """It is for all to see, so it counts on no card but the portal gun."""
        view_state = self.view_state
        asker = None if view_state.turn_known else player or self.selection.player
        try:
            game = hints.position_to_advise(view_state, asker)
        except CakerefError as error:
            self.failed.emit(error.args[0])
            return
        self.set_selection(replace(self.selection.following_the_turn(), hint=Hint(game, view_state.position)))
        self._advising.start(lambda _: hints.find_hint(game))

    def _lose_hint(self, message: str) -> None:
        self.select(hint=None)
        self.failed.emit(message)

    # Telling the referee

    def begin(self, names: Mapping[Colour, str]) -> None:
        self.judging = True
        self.rename(names)
        self.loop.start_judging()

    def tell(self, *events: Event) -> None:
        self.loop.change(lambda session: session.editor.do(*events))

    def play(self, action: Action, instead_of: Action | None = None) -> None:
        if (
            isinstance(action, Activate)
            and self.selection.room != action.room
            and needs_rewards(self.view_state, action.room)
        ):
            self.open_panel(room=action.room)
        elif draft := self.selection.draft:
            self._go_on(draft.then(action))
        else:
            self.set_selection(self.selection.following_the_game())
            self.loop.change(lambda session: session.editor.play(action, instead_of))

    def enter_turn(self, number: int) -> None:
        self.set_selection(Selection(dismissed=self.selection.dismissed))
        self._go_on(TurnDraft.begin(self.snapshot.verdict, number))

    def _go_on(self, draft: Draft) -> None:
        if isinstance(draft, TurnDraft) and draft.finished:
            self.set_selection(self.selection.following_the_game())
            self.loop.change(lambda session: session.editor.enter_turn(draft.turn, draft.start.turn, draft.actions))
        else:
            self.set_selection(replace(self.selection.following_the_turn(), draft=draft))

    def ask_for_foul(self, number: int | None = None) -> None:
        """With no number, it is about the turn in view."""
        turns, view_state = self.snapshot.verdict.all_turns, self.view_state
        self.foul_wanted.emit(turns[number - 1] if number else view_state.coming_turn if view_state.past else None)

    def ask_for_mistake_report(self, number: int | None = None) -> None:
        """With no number, it is about the turn that led to the position in view."""
        turns, view_state = self.snapshot.verdict.all_turns, self.view_state
        self.mistake_wanted.emit(turns[number - 1] if number else view_state.turn_at(view_state.position))

    def click_room(self, cell: Cell | None) -> None:
        selection, meant = clicks.click_on_map(self.view_state, cell)
        self.set_selection(selection)
        if isinstance(meant, Action):
            self.play(meant)
        elif meant:
            self.tell(meant)

    def take_offer(self, index: int) -> None:
        """Presses one of the headline's buttons."""
        view_state, ruling, draft = self.view_state, self.view_state.ruling, self.selection.draft
        hint = view_state.hint
        match [offer.does for offer in self.offers][index : index + 1]:
            case [Answer.CAMERA_WRONG] if ruling:
                self._preview(ruling.id)
            case [Answer() as given]:
                self.answer(given)
            case [Command.OVERRULE_CAMERA]:
                self.answer(Answer.CAMERA_WRONG)
            case [Command.CORRECT_ROOM] if ruling:
                self.set_selection(clicks.correction_of(view_state, ruling))
            case [Command.CALL_FOUL] if ruling:
                self.ask_for_foul(view_state.turn_of(ruling).number)
            case [Command.ENTER_TURN] if ruling:
                self.enter_turn(view_state.turn_of(ruling).number)
            case [Command.TRY_HINT] if hint:
                self.set_selection(hints.tried(view_state, hint))
            case [Command.OTHER_HINT] if hint:
                self.select(hint=replace(hint, chosen=(hint.chosen + 1) % len(hint.suggestions)))
            case [Command.HINT_FOR_NEXT_PLAYER] if hint:
                self.ask_for_hint(hint.game.next_colour)
            case [Command.TAKE_BACK]:
                self.undo()
            case [Command.CANCEL] if not isinstance(draft, TurnDraft):
                self.close_panel()
            case [Command.CANCEL | Command.BACK_TO_NOW]:
                self.set_selection(self.selection.following_the_game())
            case [Command() as command]:
                self.loop.change(partial(carry_out, command))

    def answer(self, given: Answer) -> None:
        if ruling := self.view_state.ruling:
            # A foul that has still to be mended stays in view, even if it is an old one.
            self.open_panel(ruling=ruling.id if given in (Answer.WILL_FIX, Answer.FOUL) else None)
            self.loop.change(lambda session: session.editor.answer(ruling, given))

    def _preview(self, ruling: str) -> None:
        self.loop.call(lambda session: self._preview_came.emit(Preview.of(session, ruling)))

    def name_character(self, question: CharacterQuestion, name: str | None) -> None:
        self.select(naming=None)
        self.tell(CharacterNamed(name, question.reading))

    def leave_character_unnamed(self) -> None:
        self.select(naming=None, dismissed=self.selection.dismissed | {question_id(self.view_state)})

    def undo(self) -> None:
        if draft := self.selection.draft:
            self._go_on(draft.taken_back())
            return
        self.select(dismissed=frozenset(), preview=None)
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

    # News from the loop

    def _take_snapshot(self, snapshot: Snapshot) -> None:
        before = self.snapshot
        if len(snapshot.observations) < len(before.observations):  # a rematch
            self.pictures.clear()
        selection = clicks.after_new_reading(self.view_state, snapshot)
        self.view_state = replace(self.view_state, snapshot=snapshot)
        self.set_selection(selection)
        self.judged.emit(before)

    def _take_status(self, source_status: SourceStatus) -> None:
        ended, self.source_status = source_status.finished and not self.source_status.finished, source_status
        if self.source and source_status.finished == self.watching:
            self.view_state = replace(self.view_state, watching=not source_status.finished)
            self.changed.emit()
        self.status_changed.emit()
        if ended:
            self.file_ended.emit()

    def _take_image(self) -> None:
        self.image = self.loop.take_image()
        self.image_changed.emit()

    def _take_preview(self, preview: Preview) -> None:
        if (ruling := self.view_state.ruling) and ruling.id == preview.ruling:
            self.select(ruling=ruling.id, preview=preview)
