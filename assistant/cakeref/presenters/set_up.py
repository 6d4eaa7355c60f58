"""The guide to laying out the start position, which the camera ticks off room by room."""

from dataclasses import dataclass

from cakeref.i18n.names import listed
from cakeref.presenters.view_state import ViewState
from cakeref.referee import NoticeKind, lab_of
from cakeref.rules import Cell, Colour, Lab, layout
from cakeref.rules.parts import MIN_PLAYERS, ROOMS_IN_LAB, START_SUBJECTS
from cakeref.vision import Observation

RECENT = 30  # readings; if one of them showed the table right, what differs now is the first move


@dataclass(frozen=True, slots=True)
class SetUp:
    lab: Lab
    prompt: str
    right: frozenset[Cell] = frozenset()
    wanted: tuple[tuple[Cell, int], ...] = ()  # the rooms that are not right yet, with the subjects of each colour
    missing: tuple[Cell, ...] = ()  # where tiles are still to be laid


def set_up(view_state: ViewState, seen: Observation | None) -> SetUp | None:
    """`seen` is the latest sight of the table. There is no guide once the table has been right, or play has begun."""
    snapshot, verdict, tr = view_state.snapshot, view_state.snapshot.verdict, view_state.tr
    joined = any(notice.kind is NoticeKind.JOINED for notice in verdict.notices)
    if not view_state.live or view_state.past or view_state.trial:
        return None
    if verdict.all_turns or joined or verdict.paused or verdict.over:
        return None
    if verdict.game and (snapshot.corrected or any(_done(view_state, one) for one in snapshot.observations[-RECENT:])):
        return None
    as_seen = snapshot.as_seen.lab if snapshot.as_seen else lab_of(seen.reading.rooms if seen else ())
    if not as_seen:
        return SetUp(as_seen, tr("Lay 15 tiles in three rows of five, where the camera can see them."))
    return _guide(view_state, as_seen)


def _done(view_state: ViewState, observation: Observation) -> bool:
    guide = _guide(view_state, lab_of(observation.reading.rooms))
    return len(guide.right) == ROOMS_IN_LAB


def _guide(view_state: ViewState, lab: Lab) -> SetUp:
    tr, words, shape = view_state.tr, view_state.words, _nearest_start_shape(lab)
    game = view_state.snapshot.verdict.game
    house = game.house if game else view_state.snapshot.house
    edge = layout.edge(shape, 1 if house.right_to_left else -1)
    colours = sorted({*lab.colours, *(game.colours if game else ())}, key=list(Colour).index)
    each = {cell: START_SUBJECTS[cell.row] * (cell in edge) for cell in sorted(shape & lab.shape)}
    right = frozenset(
        cell
        for cell, count in each.items()
        if not lab[cell].cakes
        and all(lab[cell].subjects.count(colour) == count for colour in colours)
        and (not count or len(colours) >= MIN_PLAYERS)
    )
    wanted = tuple((cell, count) for cell, count in each.items() if cell not in right)
    if missing := tuple(sorted(shape - lab.shape)):
        prompt = tr.plural(
            "Lay {n} more tile at the marked place.", "Lay {n} more tiles at the marked places.", len(missing)
        )
    elif extra := sorted(lab.shape - shape):
        prompt = tr("The lab starts with three rows of five. Take {rooms} away.", rooms=words.rooms(extra))
    elif len(colours) < MIN_PLAYERS or all(cell not in right for cell in edge):
        prompt = tr("Each player puts 4 subjects on the new edge: 1, 2 and 1.")
    elif wanted:
        cell, count = wanted[0]
        prompt = (
            tr.plural(
                "{room} needs {n} subject each of {players}.",
                "{room} needs {n} subjects each of {players}.",
                count,
                room=words.room(cell),
                players=listed(tr, map(words.player, colours)),
            )
            if count
            else tr("{room} starts with no subject and no cake.", room=words.room(cell))
        )
    else:
        prompt = tr("The table is ready.")
    return SetUp(lab, prompt, right, wanted, missing)


def _nearest_start_shape(lab: Lab) -> layout.Shape:
    left = min((cell.x for cell in lab), default=0)
    shapes = (
        frozenset(Cell(row, x + left - by) for row, x in layout.start_shape(shift))
        for by in range(4)
        for shift in (1, -1)
    )
    return max(shapes, key=lambda shape: len(shape & lab.shape))
