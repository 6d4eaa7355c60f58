"""The legal actions of each phase: in words, on the map, and with no camera as choices to enter."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from cakeref import rules
from cakeref.i18n.names import card_help, listed
from cakeref.presenters.view_state import ViewState
from cakeref.rules import Action, Cell, Colour, Game, Move, Phase

MOST_CHOICES = 12  # with more, the players first pick a room


@dataclass(frozen=True, slots=True)
class LegalActions:
    phase: Phase = Phase.MOVE
    player: Colour | None = None
    lines: tuple[str, ...] = ()
    choices: tuple[tuple[str, Action], ...] = ()
    targets: frozenset[Cell] = frozenset()
    places: tuple[Cell, ...] = ()
    arrows: tuple[tuple[Cell, Cell], ...] = ()


def actions_to_show(view_state: ViewState) -> LegalActions:
    game, selection = view_state.game, view_state.selection
    if game is None or not game.lab:
        return LegalActions(lines=(view_state.tr("Legal actions are shown here once the lab is in view."),))
    if selection.adding_tile:
        return LegalActions(lines=(view_state.tr("Click the place on the map where a tile is missing."),))
    following = view_state.playable or not view_state.room
    phase = selection.phase or (_next_phase(game) if following else Phase.MOVE)
    player = _player(view_state, game, phase)
    if selection.endings and not view_state.room:
        return _endings(view_state, game if player == game.turn else game.begin_turn(player))
    supposed = game.begin_turn(player).but(play_on=True)
    if phase is Phase.CARDS:
        shown = _cards(view_state, supposed)
    elif phase is Phase.MOVE:
        shown = _moves(view_state, supposed)
    else:
        shown = _activations(view_state, game) if phase is Phase.ACTIVATE else _recycling(view_state, game)
    shown = replace(shown, phase=phase, player=player)
    if view_state.playable and player == game.turn:
        return _with_choices(view_state, game, shown)
    asked = selection.phase or selection.player or view_state.room
    return shown if asked else replace(shown, targets=frozenset(), places=())


def pays_unknown(game: Game, cell: Cell) -> bool:
    """Whether activating this room would pay somebody rewards that nobody has entered."""
    return cell in game.old_edge and game.lab[cell].rewards is None and bool(game.paid(cell))


def _next_phase(game: Game) -> Phase:
    if game.bonus_due:
        return Phase.MOVE
    if game.owed:
        return Phase.ACTIVATE
    idle = {Phase.CARDS} if any(rules.moves(game, carrying=False)) else {Phase.CARDS, Phase.MOVE}
    return next((phase for phase in game.rules.phase_order if phase not in game.done | idle), game.phase)


def _player(view_state: ViewState, game: Game, phase: Phase) -> Colour:
    """The chosen player, unless the chosen room holds only other players' subjects."""
    chosen = view_state.selection.player
    player = chosen if chosen and chosen in game.colours else game.turn
    present = game.lab[view_state.room].subjects if view_state.room and phase is Phase.MOVE else ()
    return present[0] if present and player not in present else player


def _in_order(game: Game, cells: Iterable[Cell]) -> list[Cell]:
    """As their names sort."""
    return sorted(cells, key=lambda cell: (cell.row, -cell.x * game.forward))


def _on_map(actions: Sequence[Action], room: Cell | None) -> LegalActions:
    """Where the actions begin or, from a chosen room, where they lead."""
    if room is None:
        funnels = (cell for action in actions if isinstance(action, rules.PlayFunnel) for cell in action.rooms)
        return LegalActions(targets=frozenset(action.rooms[0] for action in actions if action.rooms).union(funnels))
    ways = [action for action in _from(actions, room) if not isinstance(action, rules.PlayFunnel)]
    ends = dict.fromkeys(action.rooms[-1] for action in ways if action.rooms[-1] != room)
    firing = any(isinstance(action, rules.FirePortals) for action in ways)
    return LegalActions(targets=frozenset(ends), arrows=() if firing else tuple((room, end) for end in ends))


def _from(actions: Iterable[Action], room: Cell) -> list[Action]:
    return [one for one in actions if room in (one.rooms if isinstance(one, rules.PlayFunnel) else one.rooms[:1])]


def _cards(view_state: ViewState, game: Game) -> LegalActions:
    tr = view_state.tr
    hand, card, words = game.player(game.turn), view_state.selection.card, view_state.words
    holding = game.with_player(hand._replace(cards=max(1, hand.cards)))
    uses = rules.card_actions(holding, card) if card else []
    lines = [card_help(tr, card) if card else tr("Pick a card to see its targets.")]
    shown = _on_map(uses, view_state.room)
    if card and not (_from(uses, view_state.room) if view_state.room else uses):
        lines.append(tr("It cannot be played here.") if view_state.room else tr("It has no target just now."))
    elif shown.targets:
        lines.append(tr("Targets: {rooms}.", rooms=words.rooms(_in_order(game, shown.targets))))
    if not hand.cards + hand.maybe_cards:
        lines.append(tr("{player} holds no card.", player=words.player(game.turn)))
    return replace(shown, lines=(" ".join(lines),))


def _moves(view_state: ViewState, game: Game) -> LegalActions:
    words, room = view_state.words, view_state.room
    moves = list(rules.moves(game, carrying=False))
    player = words.player(game.turn)
    if room:
        lines = list(_moves_from(view_state, game, room, [move for move in moves if move.source == room]))
    elif moves:
        sources = _in_order(game, {move.source for move in moves})
        lines = [view_state.tr("{player} can make these moves. Click a room for more.", player=player)]
        lines += [
            f"{words.room(cell)} → {', '.join(map(words.room, _in_order(game, game.reach(cell))))}" for cell in sources
        ]
    else:
        lines = [view_state.tr("{player} cannot move.", player=player)]
    return replace(_on_map(moves, room), lines=tuple(lines))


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
        yield tr("If activated: {payout}", payout=words.payout(game, room))


def _activations(view_state: ViewState, game: Game) -> LegalActions:
    tr = view_state.tr
    words = view_state.words
    if game.activated is not None:
        lines = [tr("{room} is activated.", room=words.room(game.activated))]
        if game.owed:
            lines.append(tr("Its rewards are still to be placed."))
        if any(due.prize in (rules.Prize.TURRET, rules.Prize.CUBE) for due in game.owed):
            lines.append(tr("{player} chooses where the turret or cube goes.", player=words.player(game.token_placer)))
        placings = rules.legal_actions(game, Phase.ACTIVATE) if game.owed else []
        return LegalActions(lines=tuple(lines), targets=_on_map(placings, None).targets)
    lines = [tr("One room of the old edge is activated: {rooms}.", rooms=", ".join(map(words.room, game.old_edge)))]
    if view_state.room in game.old_edge and view_state.room:
        lines.append(words.payout(game, view_state.room))
    return LegalActions(lines=tuple(lines), targets=frozenset(game.old_edge))


def _recycling(view_state: ViewState, game: Game) -> LegalActions:
    chosen = game.activated or (view_state.room if view_state.room in game.old_edge else None)
    places = sorted({place for cell in ([chosen] if chosen else game.old_edge) for place in game.places(cell)})
    line = view_state.tr("The activated tile is cleared, turned over and laid at one of the marked places.")
    return LegalActions(lines=(line,), places=tuple(place for place in places if place not in game.lab))


def _with_choices(view_state: ViewState, game: Game, shown: LegalActions) -> LegalActions:
    tr = view_state.tr
    selection, room = view_state.selection, view_state.room
    if shown.phase is Phase.CARDS:
        actions = rules.card_actions(game, selection.card) if selection.card else []
    else:
        actions = rules.legal_actions(game, shown.phase)
    if game.bonus_due and shown.phase is Phase.MOVE:
        shown = replace(shown, lines=(tr("Choose the bonus."),), targets=_on_map(actions, None).targets, arrows=())
    passing = [rules.Pass()] if game.phase is shown.phase and not rules.Pass().fouls(game) else []
    actions = [action for action in actions if not isinstance(action, rules.Pass)]
    if room and not game.bonus_due and shown.phase is not Phase.RECYCLE:
        actions = [action for action in _from(actions, room) if selection.target in (None, action.rooms[-1])]
        if selection.target:
            shown = replace(shown, lines=(), targets=frozenset([selection.target]), arrows=((room, selection.target),))
    elif len(actions) > MOST_CHOICES or any(isinstance(action, Move) for action in actions):
        actions = []
    if not room and shown.phase is Phase.MOVE and not game.bonus_due and Phase.MOVE not in game.done:
        shown = replace(shown, lines=(tr("Click a room to move from it, or to correct it."),))
    if room and actions:
        unpaid = rules.Activate(room) in actions and pays_unknown(game, room)
        shown = replace(shown, lines=(tr("First enter the rewards that are printed on this tile."),) if unpaid else ())
    return replace(shown, choices=tuple((view_state.words.action(action), action) for action in (*actions, *passing)))


def _endings(view_state: ViewState, game: Game) -> LegalActions:
    words = view_state.words
    endings = [*rules.ending_actions(game), *_ending_activations(game)]
    lines = [
        view_state.tr("{action}. Wins: {players}", action=words.action(a), players=words.players(won))
        for a, won in endings
    ]
    nothing = view_state.tr("Nothing that {player} can do now would end the game.", player=words.player(game.turn))
    targets = frozenset(cell for action, _ in endings for cell in action.rooms)
    return LegalActions(player=game.turn, lines=tuple(dict.fromkeys(lines)) or (nothing,), targets=targets)


def _ending_activations(game: Game) -> Iterator[tuple[Action, tuple[Colour, ...]]]:
    """An activation ends nothing by itself, but the rewards and the recycling that must follow it may."""
    if game.activated is not None or game.over:
        return
    for cell in game.old_edge:
        after = rules.Activate(cell).force(game)
        while after.owed and (rewards := rules.legal_actions(after, Phase.ACTIVATE)):
            outcomes = [reward.force(after) for reward in rewards]
            after = min(outcomes, key=lambda one: (len(one.owed), one.over, -sum(map(one.lab.subjects, one.colours))))
        if places := after.places(cell):
            after = after if after.over else rules.Recycle(places[0]).force(after)
        if after.over:
            yield rules.Activate(cell), after.winners
