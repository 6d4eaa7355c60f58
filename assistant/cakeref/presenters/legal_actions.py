"""The legal actions of each phase, in words and on the lab."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from cakeref import rules
from cakeref.i18n.names import listed
from cakeref.presenters.ending_warnings import ending_lines
from cakeref.presenters.phases import phase_now
from cakeref.presenters.view_state import ViewState
from cakeref.referee import may_play_card
from cakeref.rules import Action, Cell, Colour, Game, Move, Phase


@dataclass(frozen=True, slots=True)
class LegalActions:
    phase: Phase | None = None  # the one that is lit; None while there is no turn to show
    drawn: Phase | None = None  # the same, except that Cards shows what follows it until a card is picked
    player: Colour | None = None
    lines: tuple[str, ...] = ()
    choices: tuple[tuple[str, Action], ...] = ()
    targets: frozenset[Cell] = frozenset()
    places: tuple[Cell, ...] = ()
    arrows: tuple[tuple[Cell, Cell], ...] = ()


def actions_to_show(view_state: ViewState) -> LegalActions:
    game, selection = view_state.game, view_state.selection
    if game is None or not game.lab or selection.adding_tile:
        return LegalActions()
    phase, drawn = _phases(view_state, game)
    player = _player(view_state, game, drawn)
    if selection.endings and not view_state.room:
        lines = ending_lines(view_state, game if player == game.turn else game.begin_turn(player))
        return LegalActions(player=player, lines=lines)
    if drawn is None:
        return LegalActions()
    supposed = game.begin_turn(player).but(play_on=True)
    if drawn is Phase.CARDS:
        shown = _cards(view_state, supposed)
    elif drawn is Phase.MOVE:
        shown = _moves(view_state, supposed)
    else:
        shown = _activations(view_state, game) if drawn is Phase.ACTIVATE else _recycling(view_state, game)
    return replace(shown, phase=phase, drawn=drawn, player=player)


def _phases(view_state: ViewState, game: Game) -> tuple[Phase | None, Phase | None]:
    """The phase that is lit, and the one that is drawn."""
    selection, room = view_state.selection, view_state.room
    if selection.card:
        return Phase.CARDS, Phase.CARDS
    if selection.phase and (selection.phase is not Phase.CARDS or not room):
        return selection.phase, selection.phase
    if not view_state.playable and (room or selection.player):
        return Phase.MOVE, Phase.MOVE
    if view_state.single_picture and not view_state.trial:
        return Phase.ACTIVATE, Phase.ACTIVATE  # A photo is mostly taken to check a majority.
    if game.over or view_state.ended or (selection.pinned is not None and not view_state.playable):
        return None, None
    if not view_state.turn_known and not game.done:
        return None, None
    drawn = phase_now(view_state, game, skip_cards=True)
    return drawn if room else phase_now(view_state, game), drawn


def _player(view_state: ViewState, game: Game, phase: Phase | None) -> Colour:
    """The chosen player, unless the chosen room holds only other players' subjects."""
    chosen = view_state.selection.player
    player = chosen if chosen and chosen in game.colours else game.turn
    present = game.lab[view_state.room].subjects if view_state.room and phase is Phase.MOVE else ()
    return present[0] if present and player not in present else player


def _in_order(game: Game, cells: Iterable[Cell]) -> list[Cell]:
    """As their names sort."""
    return sorted(cells, key=lambda cell: (cell.row, -cell.x * game.forward))


def on_map(actions: Sequence[Action], room: Cell | None) -> LegalActions:
    """Where the actions begin or, from a chosen room, where they lead."""
    if room is None:
        funnels = (cell for action in actions if isinstance(action, rules.PlayFunnel) for cell in action.rooms)
        return LegalActions(targets=frozenset(action.rooms[0] for action in actions if action.rooms).union(funnels))
    ways = [action for action in actions_from(actions, room) if not isinstance(action, rules.PlayFunnel)]
    ends = dict.fromkeys(action.rooms[-1] for action in ways if action.rooms[-1] != room)
    firing = any(isinstance(action, rules.FirePortals) for action in ways)
    return LegalActions(targets=frozenset(ends), arrows=() if firing else tuple((room, end) for end in ends))


def actions_from(actions: Iterable[Action], room: Cell) -> list[Action]:
    return [one for one in actions if room in (one.rooms if isinstance(one, rules.PlayFunnel) else one.rooms[:1])]


def _cards(view_state: ViewState, game: Game) -> LegalActions:
    tr = view_state.tr
    hand, card, words = game.player(game.turn), view_state.selection.card, view_state.words
    holding = game.with_player(hand._replace(cards=max(1, hand.cards)))
    uses = rules.card_actions(holding, card) if card else []
    lines = [] if card else [tr("Pick a card to see where it can be played.")]
    shown = on_map(uses, view_state.room)
    if card and not (actions_from(uses, view_state.room) if view_state.room else uses):
        lines.append(tr("It cannot be played here.") if view_state.room else tr("It has no target just now."))
    elif shown.targets:
        lines.append(tr("Targets: {rooms}.", rooms=words.rooms(_in_order(game, shown.targets))))
    if card and not may_play_card(game):
        lines.append(tr("{player} holds no card.", player=words.player(game.turn)))
    return replace(shown, lines=tuple(lines))


def _moves(view_state: ViewState, game: Game) -> LegalActions:
    words, room = view_state.words, view_state.room
    moves = list(rules.moves(game, carrying=False))
    player = words.player(game.turn)
    if room:
        lines = list(_moves_from(view_state, game, room, [move for move in moves if move.source == room]))
    elif moves:
        sources = _in_order(game, {move.source for move in moves})
        lines = [view_state.tr("{player} can make these moves. Choose a room for more.", player=player)]
        lines += [
            f"{words.room(cell)} → {', '.join(map(words.room, _in_order(game, game.reach(cell))))}" for cell in sources
        ]
    else:
        lines = [view_state.tr("{player} cannot move.", player=player)]
    shown = replace(on_map(moves, room), lines=tuple(lines))
    return shown if room else replace(shown, arrows=tuple(dict.fromkeys((move.source, move.target) for move in moves)))


def _moves_from(view_state: ViewState, game: Game, room: Cell, moves: list[Move]) -> Iterator[str]:
    tr = view_state.tr
    words = view_state.words
    if not moves:
        yield tr("No subject can move from here.")
    else:
        ends = _in_order(game, {move.target for move in moves})
        yield tr("{player} can move to {rooms}.", player=words.player(game.turn), rooms=words.rooms(ends))
        if jumps := [cell for cell in game.neighbours(room) if cell not in game.lab.touching(room)]:
            yield tr("{room} is reached through the portals.", room=words.rooms(jumps))
        if deadly := [cell for cell in ends if game.deadly(cell)]:
            yield tr("The turret in {room} would destroy them.", room=words.rooms(deadly))
        for earns in (True, False):
            if sizes := sorted({move.subjects for move in moves if move.earns_bonus(game) == earns}):
                counts = (
                    f"{sizes[0]}–{sizes[-1]}"
                    if sizes[-1] - sizes[0] == len(sizes) - 1 > 1
                    else listed(tr, map(str, sizes))
                )
                yield (
                    tr("Moving {counts} of them earns a new subject or a card.", counts=counts)
                    if earns
                    else tr("Moving {counts} of them earns no bonus.", counts=counts)
                )
        if game.lab[room].cakes and (load := game.rules.cakes_per_subject):
            yield tr.plural("Each may carry {n} cake.", "Each may carry {n} cakes.", load)
    if room in game.old_edge:
        yield tr("If activated: {payout}", payout=words.payout(game, room, sure=room not in view_state.unsure))


def _activations(view_state: ViewState, game: Game) -> LegalActions:
    tr, words, room = view_state.tr, view_state.words, view_state.room
    if game.activated is None:
        payout = (
            [words.payout(game, room, sure=room not in view_state.unsure)] if room and room in game.old_edge else []
        )
        return LegalActions(lines=tuple(payout), targets=frozenset(game.old_edge))
    lines = [tr("{room} is activated.", room=words.room(game.activated))]
    if any(due.prize in (rules.Prize.TURRET, rules.Prize.CUBE) for due in game.owed):
        lines.append(tr("{player} chooses where the turret or cube goes.", player=words.player(game.token_placer)))
    placings = rules.legal_actions(game, Phase.ACTIVATE) if game.owed else []
    # At the table the tile is often laid before the rewards are placed.
    places = () if view_state.playable else _recycling(view_state, game).places
    return LegalActions(lines=tuple(lines), targets=on_map(placings, None).targets, places=places)


def _recycling(view_state: ViewState, game: Game) -> LegalActions:
    chosen = game.activated or (view_state.room if view_state.room in game.old_edge else None)
    places = {place for cell in ([chosen] if chosen else game.old_edge) for place in game.places(cell)}
    free = tuple(sorted(place for place in places if place not in game.lab))
    line = view_state.tr("The tile may be laid at {rooms}.", rooms=", ".join(map(view_state.words.room, free)))
    return LegalActions(lines=(line,) if free else (), places=free)
