"""The drawn map of the lab."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from cakeref.i18n import Translator
from cakeref.i18n.names import piece_name, rewards_text
from cakeref.i18n.wording import Wording
from cakeref.presenters.legal_actions import LegalActions
from cakeref.presenters.map_turn import map_turn
from cakeref.presenters.view_state import ViewState
from cakeref.rules import Cell, Colour, Game, Lab, Prize, Room, Token, layout
from cakeref.rules.parts import ROWS
from cakeref.vision import Observation


@dataclass(frozen=True, slots=True)
class MapRoom:
    cell: Cell
    name: str
    subjects: Mapping[Colour, int]
    cakes: Mapping[Colour, int]
    tokens: frozenset[Token]
    rewards: tuple[tuple[Prize, int], ...]
    majority: Colour | None
    old: bool
    sure: bool
    covered: bool
    description: str


@dataclass(frozen=True, slots=True)
class LabMap:
    rooms: tuple[MapRoom, ...] = ()
    turned: float = 0
    mirrored: bool = False
    old_side: int = 1
    selected: Cell | None = None
    targets: frozenset[Cell] = frozenset()
    flagged: tuple[Cell, ...] = ()
    places: tuple[Cell, ...] = ()  # where a tile may go
    arrows: tuple[tuple[Cell, Cell], ...] = ()
    empty: str = ""


def lab_map(view_state: ViewState, legal: LegalActions, observation: Observation | None) -> LabMap:
    game, ruling = view_state.game, view_state.ruling
    if view_state.snapshot.awaiting_set_up:
        return LabMap(empty=view_state.tr("The rematch begins once the start position is laid out."))
    if game is None or not game.lab:
        return LabMap(empty=view_state.tr("The map appears once the lab is in view."))
    covered = {room.cell for room in observation.reading.rooms if room.covered} if observation else set()
    show_actions = ruling is None and not view_state.selection.adding_tile
    return LabMap(
        rooms=tuple(_room(view_state, game, cell, cell in covered) for cell in sorted(game.lab)),
        turned=map_turn(observation),
        mirrored=bool(observation and observation.view.mirrored),
        old_side=game.forward,
        selected=view_state.room,
        targets=legal.targets if show_actions else frozenset(),
        flagged=ruling.rooms if ruling else (),
        places=_free_places(game) if view_state.selection.adding_tile else legal.places if show_actions else (),
        arrows=legal.arrows if show_actions else (),
    )


def plain_map(tr: Translator, lab: Lab, forward: int, observation: Observation | None) -> LabMap:
    """A lab that is no part of a game, so it has no majorities and no old edge."""
    words = Wording(tr, oldest=max((cell.x * forward for cell in lab), default=0), forward=forward)
    rooms = (
        MapRoom(
            cell=cell,
            name=words.room(cell),
            subjects=room.subject_counts,
            cakes=room.cake_counts,
            tokens=room.tokens,
            rewards=tuple(zip(Prize, room.rewards or (), strict=False)),
            majority=None,
            old=False,
            sure=True,
            covered=False,
            description=f"{words.room(cell)}: {_contents(tr, room)}",
        )
        for cell, room in sorted(lab.items())
    )
    return LabMap(tuple(rooms), map_turn(observation), bool(observation and observation.view.mirrored))


def _contents(tr: Translator, room: Room) -> str:
    pieces = Counter(piece_name(tr, "subject", colour) for colour in room.subjects)
    pieces.update(piece_name(tr, "cake", colour) for colour in room.cakes)
    pieces.update(piece_name(tr, token) for token in sorted(room.tokens))
    return ", ".join(f"{name} ×{count}" if count > 1 else name for name, count in pieces.items()) or tr("nothing")


def _free_places(game: Game) -> tuple[Cell, ...]:
    near = {place for cell in game.lab for place in layout.around(cell)}
    return tuple(sorted(place for place in near if place.row in ROWS and place not in game.lab))


def describe_room(view_state: ViewState, game: Game, cell: Cell) -> str:
    majority, words = game.majority(cell), view_state.words
    held = (
        view_state.tr("Majority: {player}", player=words.player(majority)) if majority else view_state.tr("No majority")
    )
    return f"{held} · {rewards_text(view_state.tr, game.lab[cell].rewards)}"


def _room(view_state: ViewState, game: Game, cell: Cell, covered: bool) -> MapRoom:
    room, sure = game.lab[cell], cell not in view_state.unsure
    lines = [describe_room(view_state, game, cell)]
    if not sure:
        lines.append(view_state.tr("The camera is unsure of this room. Please check it."))
    if covered:
        lines.append(view_state.tr("The camera cannot see this room just now. The map shows what is known of it."))
    return MapRoom(
        cell=cell,
        name=view_state.words.room(cell),
        subjects=room.subject_counts,
        cakes=room.cake_counts,
        tokens=room.tokens,
        rewards=tuple(zip(Prize, room.rewards or (), strict=False)),
        majority=game.majority(cell),
        old=cell in game.old_edge,
        sure=sure,
        covered=covered,
        description="\n".join(lines),
    )
