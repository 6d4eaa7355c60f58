"""The lab as it is drawn: on the camera's picture, or as a map. Both show the same marks."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from cakeref.i18n import Translator
from cakeref.i18n.hint_wording import steps_of
from cakeref.i18n.wording import Wording
from cakeref.presenters.dragging import legal_targets
from cakeref.presenters.legal_actions import LegalActions
from cakeref.presenters.map_turn import level_turn, map_turn
from cakeref.presenters.payouts import Payout, payouts
from cakeref.presenters.remedy import RoomSign, Sign, remedy
from cakeref.presenters.room_facts import changed_rooms, differing_rooms, room_facts
from cakeref.presenters.selection import Held
from cakeref.presenters.set_up import SetUp
from cakeref.presenters.view_state import ViewState
from cakeref.rules import (
    Action,
    Cell,
    Colour,
    Game,
    Lab,
    Move,
    Phase,
    PlayFunnel,
    PlayGel,
    PlayPlate,
    Prize,
    Recycle,
    Room,
    Token,
    layout,
)
from cakeref.rules.parts import ROWS
from cakeref.vision import Observation

Arrows = tuple[tuple[Cell, Cell], ...]


@dataclass(frozen=True, slots=True)
class MapRoom:
    cell: Cell
    name: str
    subjects: Mapping[Colour, int]
    cakes: Mapping[Colour, int]
    tokens: frozenset[Token]
    rewards: tuple[tuple[Prize, int], ...]
    description: str
    majority: Colour | None = None
    tied: bool = False
    sure: bool = True
    covered: bool = False


@dataclass(frozen=True, slots=True)
class Edge:
    name: str
    rooms: tuple[Cell, ...]
    outward: int  # the sign of `x` away from the lab
    old: bool


@dataclass(frozen=True, slots=True)
class LabMap:
    rooms: tuple[MapRoom, ...] = ()
    turned: float = 0
    mirrored: bool = False
    edges: tuple[Edge, ...] = ()
    selected: Cell | None = None
    targets: frozenset[Cell] = frozenset()
    arrows: Arrows = ()  # where subjects may go
    payouts: tuple[Payout, ...] = ()
    places: tuple[tuple[Cell, str], ...] = ()  # where a tile may go, with the name that it would have
    last_move: Arrows = ()
    flagged: tuple[Cell, ...] = ()
    put_back: Arrows = ()
    signs: tuple[RoomSign, ...] = ()
    step_arrows: Arrows = ()  # of a turn that is advised or reviewed
    step_numbers: Mapping[Cell, Sequence[int]] = field(default_factory=dict)
    empty: str = ""
    held: Held | None = None
    differing: tuple[Cell, ...] = ()  # from the moment that stands beside this one
    trial: bool = False
    unlike_picture: frozenset[Cell] = frozenset()  # rooms and places that a trial has changed, or a hand covered


def lab_map(
    view_state: ViewState, legal: LegalActions, observation: Observation | None, guide: SetUp | None = None
) -> LabMap:
    lab = with_marks(bare_map(view_state, observation, guide), view_state, legal, guide)
    game, selection = view_state.game, view_state.selection
    if game is None:
        return lab
    if trial := view_state.trial:
        before = trial.start.lab
        covered = {room.cell for room in observation.reading.rooms if room.covered} if observation else set()
        changed = {cell for cell in before.shape | game.lab.shape if before.get(cell) != game.lab.get(cell)}
        lab = replace(lab, trial=True, unlike_picture=frozenset(changed | covered), payouts=_payouts(view_state, game))
    if view_state.pinned and (then := view_state.pinned.game):
        lab = replace(lab, differing=differing_rooms(game.lab, then.lab))
    if held := selection.held:
        targets = legal_targets(view_state, held)
        places = tuple((cell, view_state.words.room(cell)) for cell in sorted(targets - game.lab.shape))
        lab = replace(lab, held=held, targets=targets & game.lab.shape, arrows=(), places=places or lab.places)
    return lab


def _drawn(view_state: ViewState, guide: SetUp | None) -> tuple[Game | None, Wording]:
    game, snapshot = view_state.game, view_state.snapshot
    if guide is None:
        return game, view_state.words
    game = Game.of(guide.lab, house=game.house if game else snapshot.house)
    return game, Wording.of_game(view_state.tr, game, snapshot.names)


def bare_map(view_state: ViewState, observation: Observation | None, guide: SetUp | None) -> LabMap:
    """The rooms and the edges, which are the same whatever a player has picked."""
    game, words = _drawn(view_state, guide)
    if game is None or not game.lab:
        return LabMap(empty=view_state.tr("The map appears once the lab is in view."))
    rooms = observation.reading.rooms if observation and not view_state.selection.draft else ()
    covered = {room.cell for room in rooms if room.covered}
    return LabMap(
        rooms=tuple(_room(view_state, words, game, cell, cell in covered) for cell in sorted(game.lab)),
        turned=level_turn(observation),
        mirrored=bool(observation and observation.view.mirrored),
        edges=_edges(view_state.tr, game),
    )


def with_marks(lab: LabMap, view_state: ViewState, legal: LegalActions, guide: SetUp | None) -> LabMap:
    (game, words), ruling, selection = _drawn(view_state, guide), view_state.ruling, view_state.selection
    if game is None or not lab.rooms:
        return lab
    lab = replace(lab, selected=view_state.room)

    def named(places: tuple[Cell, ...]) -> tuple[tuple[Cell, str], ...]:
        return tuple((place, words.room(place)) for place in places)

    if selection.adding_tile:
        return replace(lab, places=named(_free_places(game)))
    if view_state.hint and view_state.hint.shown and not (view_state.room or selection.card):
        lab = replace(lab, places=named(legal.places if view_state.playable else ()))
        return with_steps(lab, words, view_state.hint.game, view_state.hint.shown.actions)
    if guide:
        return replace(lab, signs=_set_up_signs(guide), places=tuple((place, "+") for place in guide.missing))
    if (preview := selection.preview) and preview.now and preview.then:
        changed = changed_rooms(preview.now.lab, preview.then.lab)
        return replace(lab, flagged=tuple(cell for cell in changed if cell in game.lab))
    if ruling:
        lab = replace(lab, flagged=tuple(cell for cell in ruling.rooms if cell in game.lab))
        if ruling.question or ruling.waived or not ruling.foul:
            return lab
        cure = remedy(ruling.foul, game)
        return replace(lab, put_back=cure.arrows, signs=cure.signs, places=named(cure.places), targets=cure.targets)
    return replace(
        lab,
        targets=legal.targets,
        arrows=legal.arrows,
        places=named(legal.places),
        payouts=_payouts(view_state, game) if legal.drawn is Phase.ACTIVATE else (),
        last_move=_last_move(view_state, game),
    )


def with_steps(lab: LabMap, words: Wording, game: Game, actions: Sequence[Action]) -> LabMap:
    """A whole turn: an arrow for each thing that moves, and each step's number where it happens."""
    arrows: list[tuple[Cell, Cell]] = []
    numbers: dict[Cell, list[int]] = defaultdict(list)
    for number, (action, _) in enumerate(steps_of(actions), 1):
        cells = action.rooms
        if isinstance(action, Move | PlayGel | PlayPlate):
            arrows.append((action.source, action.target))
            cells = (action.target,)
        elif isinstance(action, PlayFunnel):
            arrows += [(cell, Cell(cell.row, cell.x + 2 * game.forward)) for cell in cells]
        elif isinstance(action, Recycle):
            cells = (action.target,)
        for cell in cells:
            numbers[cell].append(number)
    return replace(
        lab,
        places=tuple((dict(lab.places) | {cell: words.room(cell) for cell in numbers if cell not in game.lab}).items()),
        step_arrows=tuple(arrows),
        step_numbers=dict(numbers),
        targets=game.lab.shape.intersection((*numbers, *(source for source, _ in arrows))),
    )


def plain_map(tr: Translator, lab: Lab, forward: int, observation: Observation | None) -> LabMap:
    """A lab that is no part of a game, so it has no majorities and no edges."""
    words = Wording(tr, oldest=max((cell.x * forward for cell in lab), default=0), forward=forward)
    rooms = tuple(_plain_room(words, cell, room) for cell, room in sorted(lab.items()))
    return LabMap(rooms, map_turn(observation), bool(observation and observation.view.mirrored))


def game_map(words: Wording, game: Game, observation: Observation | None) -> LabMap:
    """A position with no marks, as it lies in the observation's picture."""
    rooms = tuple(_game_room(words, game, cell) for cell in sorted(game.lab))
    return LabMap(rooms, map_turn(observation), bool(observation and observation.view.mirrored), _edges(words.tr, game))


def _edges(tr: Translator, game: Game) -> tuple[Edge, ...]:
    return (
        Edge(tr("New edge"), game.new_edge, -game.forward, old=False),
        Edge(tr("Old edge"), game.old_edge, game.forward, old=True),
    )


def _plain_room(words: Wording, cell: Cell, room: Room) -> MapRoom:
    return MapRoom(
        cell=cell,
        name=words.room(cell),
        subjects=room.subject_counts,
        cakes=room.cake_counts,
        tokens=room.tokens,
        rewards=tuple(zip(Prize, room.rewards or (), strict=False)),
        description=words.contents(cell, room),
    )


def _game_room(words: Wording, game: Game, cell: Cell) -> MapRoom:
    room = game.lab[cell]
    return replace(_plain_room(words, cell, room), majority=game.majority(cell), tied=len(room.strongest) > 1)


def _room(view_state: ViewState, words: Wording, game: Game, cell: Cell, covered: bool) -> MapRoom:
    plain, sure = _game_room(words, game, cell), cell not in view_state.unsure
    return replace(
        plain,
        sure=sure,
        covered=covered,
        description="\n".join((plain.description, *room_facts(words, game, cell, sure, covered))),
    )


def _payouts(view_state: ViewState, game: Game) -> tuple[Payout, ...]:
    return tuple(payout for payout in payouts(view_state) if game.activated in (None, payout.cell))


def _last_move(view_state: ViewState, game: Game) -> Arrows:
    if draft := view_state.selection.draft:
        actions = list(draft.actions)
    else:
        turn, by_hand = view_state.turn_at(view_state.position), view_state.snapshot.by_hand
        steps = turn.steps if turn and not turn.guessed else ()
        actions = [step.action for step in steps if by_hand or (step.reading or 0) <= view_state.position]
    moves = [(one.source, one.target) for one in actions if isinstance(one, Move)]
    return tuple(move for move in moves[-1:] if all(cell in game.lab for cell in move))


def _set_up_signs(guide: SetUp) -> tuple[RoomSign, ...]:
    wanted = (
        RoomSign(cell, Sign.PUT_IN, Prize.SUBJECT, count=count) if count else RoomSign(cell, Sign.TAKE_OUT)
        for cell, count in guide.wanted
    )
    return (*(RoomSign(cell, Sign.RIGHT) for cell in sorted(guide.right)), *wanted)


def _free_places(game: Game) -> tuple[Cell, ...]:
    near = {place for cell in game.lab for place in layout.around(cell)}
    return tuple(sorted(place for place in near if place.row in ROWS and place not in game.lab))
