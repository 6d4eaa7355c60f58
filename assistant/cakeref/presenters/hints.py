"""A hint: who may have one, finding it, and what to know before relying on it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cakeref.adviser.hidden import Hand
from cakeref.adviser.process import in_own_process
from cakeref.adviser.search import Suggestion, suggest_by
from cakeref.errors import CakerefError
from cakeref.i18n.translator import Translator
from cakeref.i18n.wording import Wording
from cakeref.message import Message
from cakeref.presenters.drafts import Trial, TurnDraft
from cakeref.presenters.scores import colour_trouble
from cakeref.presenters.selection import Hint, Selection
from cakeref.presenters.view_state import ViewState
from cakeref.rules import Action, Activate, CardAction, Colour, Game

SECONDS = 1.0  # until a hint should be ready


def can_hint(view_state: ViewState) -> bool:
    game, begun = view_state.game, view_state.begun or view_state.single_picture or view_state.trial
    unfit = view_state.ended or isinstance(view_state.selection.draft, TurnDraft) or colour_trouble(view_state)
    return bool(game and begun and not (game.over or unfit))


def position_to_advise(view_state: ViewState, asker: Colour | None) -> Game:
    """Where cakeref does not know whose turn it is, it takes the asker's word."""
    if not view_state.hints:
        raise CakerefError(Message("Hints are switched off."))
    if view_state.lost:
        raise CakerefError(Message("cakeref cannot follow the game just now, so it has no hint."))
    if not (can_hint(view_state) and (game := view_state.game)):
        raise CakerefError(Message("There is no turn to give a hint for."))
    if asker is None or asker == game.turn:
        return game
    if view_state.turn_known or asker not in game.colours:
        raise CakerefError(Message("A hint is only for the player on turn."))
    return game.begin_turn(asker)


def find_hint(game: Game, hand: Hand = ()) -> tuple[Suggestion, ...]:
    """It waits for the adviser's process."""
    if not (found := in_own_process(suggest_by, time.time() + SECONDS, game, hand)):
        raise CakerefError(Message("cakeref found no legal way to finish this turn."))
    return tuple(found)


def with_found(selection: Selection, found: tuple[Suggestion, ...]) -> Selection:
    """The players may have closed the hint while it was being looked for."""
    asked = selection.hint
    return replace(selection, hint=replace(asked, suggestions=found)) if asked and not asked.suggestions else selection


def tried(view_state: ViewState, hint: Hint) -> Selection:
    """The hint played out in a trial."""
    trial = view_state.trial if view_state.trial and view_state.trial.game == hint.game else Trial(start=hint.game)
    actions = hint.shown.actions if hint.shown else ()
    return replace(view_state.selection.following_the_turn(), draft=trial.then(*actions), hint=None)


def doubts_of_hint(view_state: ViewState, game: Game, hand: Hand, actions: Sequence[Action]) -> list[str]:
    tr, words, said = view_state.tr, view_state.words, []
    if not view_state.snapshot.verdict.trusted and not view_state.single_picture:
        said.append(tr("cakeref could not follow all of this game, so check the map first."))
    if unsure := sorted(view_state.unsure & game.lab.shape):
        said.append(tr("cakeref is unsure of {rooms}, so this may be wrong.", rooms=words.rooms(unsure)))
    return [*said, *doubts_of_game(words, game, hand, actions)]


def _too_many_cards(tr: Translator, player: str, most: int) -> str:
    if not most:
        return tr("By cakeref's count, {player} holds no cards, so the advice plays none.", player=player)
    return tr.plural(
        "By cakeref's count, {player} holds only {n} card, so the advice plays no more.",
        "By cakeref's count, {player} holds only {n} cards, so the advice plays no more.",
        most,
        player=player,
    )


def doubts_of_game(words: Wording, game: Game, hand: Hand, actions: Sequence[Action]) -> Iterator[str]:
    tr, player = words.tr, game.player(game.turn)
    if len(hand) > (most := player.cards + player.maybe_cards):
        yield _too_many_cards(tr, words.player(game.turn), most)
    if game.house.use_characters and any(isinstance(one, CardAction) and one.spends_card(game) for one in actions):
        yield tr("The card turns up a new character, whose rule may forbid the rest.")
    elif game.rules.judged_by_players or words.verdict.character_question:
        yield tr("cakeref does not know the active character's rule, which may forbid this.")
    for cell in (action.room for action in actions if isinstance(action, Activate)):
        if game.lab[cell].rewards is None:
            yield tr("The rewards of {room} are not known, so they are not listed.", room=words.room(cell))
