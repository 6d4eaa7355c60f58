"""The active character: its card and its rule, or the question of which one it is."""

from dataclasses import dataclass

from cakeref.deck import jpeg_of
from cakeref.i18n.house import character_rule
from cakeref.presenters.view_state import ViewState
from cakeref.referee import CharacterQuestion, Step
from cakeref.rules import CardAction, Character
from cakeref.rules.house import character_called


@dataclass(frozen=True, slots=True)
class CharacterCard:
    name: str
    rule: str
    jpeg: bytes | None


@dataclass(frozen=True, slots=True)
class CharacterPanel:
    title: str
    text: str
    question: CharacterQuestion  # what an answer or a correction refers to
    active: CharacterCard | None  # None if it is not known
    choices: tuple[CharacterCard, ...] | None  # likeliest first; None unless the players are being asked
    deck_taught: bool
    can_name: bool


def character_panel(view_state: ViewState) -> CharacterPanel | None:
    """There is none until a card has been played."""
    snapshot, selection, verdict = view_state.snapshot, view_state.selection, view_state.snapshot.verdict
    if not snapshot.house.use_characters or view_state.single_picture or snapshot.awaiting_set_up:
        return None
    played, active = _cards_played(view_state), view_state.game.character if view_state.game else None
    asked = None if view_state.past or view_state.trial else verdict.character_question
    if not (played or active or asked or selection.naming):
        return None
    unanswered = asked and not verdict.over and question_id(view_state) not in selection.dismissed
    # A card may be seen on the pile before it has done anything, and then it has no step yet.
    has_step = played and played[-1].character == (active.name if active else None)
    question = selection.naming or asked or CharacterQuestion(played[-1].reading if has_step else view_state.reading)
    tr, card, asking = view_state.tr, _card(view_state, active) if active else None, selection.naming or unanswered
    unknown = tr("cakeref asks, instead of calling a foul, wherever a character might allow what was done.")
    return CharacterPanel(
        title=tr("Which character?") if asking else card.name if card else tr("Unknown character"),
        text=card.rule if card else unknown,
        question=question,
        active=card,
        choices=_choices(view_state, question) if asking else None,
        deck_taught=bool(view_state.deck),
        can_name=view_state.editable,
    )


def question_id(view_state: ViewState) -> str:
    """The same for as long as the same card lies on top, so that the players are asked about it once."""
    verdict = view_state.snapshot.verdict
    reading = verdict.character_question.reading if verdict.character_question else None
    cards = sum(len(turn.cards) for turn in verdict.all_turns)
    return f"character:card {cards}" if reading is None else f"character:{reading}"


def _cards_played(view_state: ViewState) -> list[Step]:
    """Those up to the position that is shown."""
    by_hand, position = view_state.snapshot.by_hand, view_state.position
    return [
        step
        for turn in view_state.snapshot.verdict.all_turns
        for step in turn.steps
        if isinstance(step.action, CardAction) and (turn.number if by_hand else step.reading or 0) <= position
    ]


def _choices(view_state: ViewState, question: CharacterQuestion) -> tuple[CharacterCard, ...]:
    """The likeliest, then the other taught cards, then the characters that have no picture."""
    taught = sorted((picture.name for picture in view_state.deck), key=str.casefold)
    described = sorted((character.name for character in view_state.snapshot.house.characters), key=str.casefold)
    names = {name.casefold(): name for name in (*question.likeliest, *taught, *described)}
    characters = (character_called(view_state.snapshot.house, name) for name in names.values())
    return tuple(_card(view_state, character) for character in characters if character)


def _card(view_state: ViewState, character: Character) -> CharacterCard:
    jpeg = jpeg_of(view_state.deck, character.name)
    return CharacterCard(character.name, character_rule(view_state.tr, character), jpeg)
