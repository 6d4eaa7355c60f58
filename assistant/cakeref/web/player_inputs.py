"""What a player can tell the referee from their phone. Each is checked against the game as it is by then."""

from dataclasses import replace
from typing import Annotated

import msgspec

from cakeref.i18n.names import answer_name
from cakeref.message import Message
from cakeref.presenters import clicks
from cakeref.presenters.character import character_panel
from cakeref.presenters.headline import headline
from cakeref.presenters.legal_actions import LegalActions
from cakeref.presenters.offers import Command, answers, callable_rules, carry_out
from cakeref.presenters.selection import Selection
from cakeref.presenters.set_up import set_up
from cakeref.presenters.view_state import ViewState
from cakeref.referee import Answer, CharacterNamed, FoulCalled, Ruling
from cakeref.rules import Cell, Colour, Prize, Rewards, Room, Rule, Token
from cakeref.rules.parts import CAKES_EACH, SUBJECTS_EACH
from cakeref.session import Session
from cakeref.web.responses import Refusal
from cakeref_models.outputs import ICONS_PER_FACE

MOVED_ON = Message("The game has moved on, so nothing was changed.")


class _Input(msgspec.Struct, tag_field="kind", forbid_unknown_fields=True):
    game: str


class GivenAnswer(_Input, tag="answer"):
    ruling: str
    answer: Answer
    shown: Answer | None  # the answer that the ruling had on this player's page

    def apply(self, session: Session, view_state: ViewState) -> None:
        ruling = offering(view_state, self.ruling, self.answer, self.shown)
        session.editor.answer(ruling, self.answer)


class CalledFoul(_Input, tag="foul"):
    ruling: str
    shown: Answer | None
    player: Colour
    rule: Rule

    def apply(self, session: Session, view_state: ViewState) -> None:
        ruling = offering(view_state, self.ruling, Command.CALL_FOUL, self.shown)
        _require(self.player in view_state.snapshot.verdict.players and self.rule in callable_rules(view_state.tr))
        turn = view_state.turn_of(ruling)
        if any(one.called and not one.waived for one in turn.rulings):
            raise _already(view_state, Answer.FOUL)
        session.editor.do(FoulCalled.of(turn, self.player, self.rule))


class CorrectedRoom(_Input, tag="room"):
    room: Cell
    position: int | None  # the reading that was misread, if it is an earlier one
    subjects: dict[Colour, Annotated[int, msgspec.Meta(ge=0, le=SUBJECTS_EACH)]]
    cakes: dict[Colour, Annotated[int, msgspec.Meta(ge=0, le=CAKES_EACH)]]
    rewards: dict[Prize, Annotated[int, msgspec.Meta(ge=0, le=ICONS_PER_FACE)]]
    tokens: dict[Token, bool]

    def apply(self, session: Session, view_state: ViewState) -> None:
        _require(0 <= (self.position or 0) <= view_state.last_position)
        view_state = replace(view_state, selection=Selection(self.position, room=self.room))
        _require(view_state.room and view_state.editable)
        tokens = (token for token, there in self.tokens.items() if there)
        wanted = Room.of(self.subjects, self.cakes, tokens, Rewards(*(self.rewards.get(one, 0) for one in Prize)))
        session.editor.do(*clicks.whole_room(view_state, self.room, wanted))


class NamedCharacter(_Input, tag="character"):
    name: str | None
    reading: int | None

    def apply(self, session: Session, view_state: ViewState) -> None:
        panel = character_panel(view_state)
        _require(panel and panel.choices is not None and panel.question.reading == self.reading)
        _require(panel and self.name in (None, *(card.name for card in panel.choices or ())))
        session.editor.do(CharacterNamed(self.name, self.reading))


class GivenCommand(_Input, tag="command"):
    command: Command

    def apply(self, session: Session, view_state: ViewState) -> None:
        shown = headline(view_state, LegalActions(), set_up(view_state, view_state.snapshot.observation))
        _require(any(offer.does is self.command for offer in shown.offers))
        carry_out(self.command, session)


PlayerInput = GivenAnswer | CalledFoul | CorrectedRoom | NamedCharacter | GivenCommand


def ruling_called(view_state: ViewState, ruling: str) -> Ruling:
    found = view_state.snapshot.verdict.ruling(ruling)
    if found is None:
        raise Refusal(409, MOVED_ON)
    return found


def offering(view_state: ViewState, ruling: str, does: Answer | Command, shown: Answer | None) -> Ruling:
    """The ruling, if it still makes this offer and nobody else has answered it meanwhile."""
    found = ruling_called(view_state, ruling)
    if found.answer and found.answer is not shown:
        raise _already(view_state, found.answer)
    _require(any(offer.does is does for offer in answers(view_state, found)))
    return found


def _already(view_state: ViewState, given: Answer) -> Refusal:
    return Refusal(409, Message("Somebody has already answered: “{answer}”.", answer=answer_name(view_state.tr, given)))


def _require(condition: object) -> None:
    if not condition:
        raise Refusal(409, MOVED_ON)
