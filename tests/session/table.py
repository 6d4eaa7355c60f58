"""A table without a camera: games from the engine, and a stand-in for the watcher that reads them perfectly."""

import random
from contextlib import closing
from dataclasses import replace
from functools import cache

import numpy as np

from cakeref.i18n import ENGLISH
from cakeref.i18n.wording import Wording
from cakeref.presenters.warnings import record_warnings
from cakeref.reading import Cause, Piece
from cakeref.record import Record
from cakeref.referee import TrackingGap, reading_of
from cakeref.rules import Activate, Cell, Colour, Game, Move, Phase, Recycle, Rewards, TakeBonus, apply, legal_actions
from cakeref.session import Keep, Session
from cakeref.sources import Frame, Source, SourceKind
from cakeref.vision import DetectedPiece, Observation, ObservedFrame
from cakeref_calibration.palette import DEFAULT_SHADES
from cakeref_calibration.view import View

RED, BLUE = Colour.RED, Colour.BLUE
SIZE = (320, 180)
FACES = (Rewards(subject=1), Rewards(cake=1), Rewards(card=1), Rewards(cake=2), Rewards(cake=1, card=1))
START = Game.start([RED, BLUE], FACES * 3)


def haste(game, action):
    """Keeps the game short: subjects run to the old edge, and are recycled there."""
    match action:
        case Move(source, target, subjects):
            return target.x > source.x, target.x, subjects
        case Activate(room):
            return len(game.lab[room].subjects), room.x
        case Recycle(target):
            return target.x
    return 0


@cache
def positions(seed=3):
    """The start, and the game after each move and each recycling, to the end. No card is played."""
    dice, game = random.Random(seed), START
    seen = [game]
    while not game.over:
        if game.bonus_due:
            options = [TakeBonus()]
        else:
            options = [a for phase in (Phase.MOVE, Phase.ACTIVATE, Phase.RECYCLE) for a in legal_actions(game, phase)]
            most = max(haste(game, action) for action in options)
            options = [action for action in options if haste(game, action) == most]
        action = dice.choice(options)
        if isinstance(action, Recycle):
            old = game.lab[game.activated].rewards
            action = replace(action, face=dice.choice([face for face in FACES if face != old]))
        game = apply(game, action)
        moved = isinstance(action, Move | TakeBonus) and not game.bonus_due
        if moved or isinstance(action, Recycle):
            seen.append(game)
    return tuple(seen)


def jumped():
    """Red's first turn, with a move of two subjects over two rooms, and then Blue's move."""
    game, seen = START, [START]
    turn = [Move(Cell(1, 1), Cell(1, 7), 2), Activate(Cell(0, 8)), Recycle(Cell(0, -2), Rewards(cake=1))]
    for action in (*turn, Move(Cell(1, 1), Cell(1, 3), 2)):
        game = action.force(game)
        if not isinstance(action, Activate):
            seen.append(game)
    return seen


def observation_of(lab, time=0.0, size=SIZE, shades=DEFAULT_SHADES):
    scale = size[0] / 16
    view = View.of(
        [[scale, 0, scale * (2 - 0.87 * min(cell.x for cell in lab))], [0, scale, 3 * scale], [0, 0, 1]], size
    )
    pieces = [
        (Piece(kind, colour), cell)
        for cell, room in lab.items()
        for kind, colours in (("subject", room.subjects), ("cake", room.cakes))
        for colour in colours
    ]
    detections = (DetectedPiece(piece, cell, view.centre(cell), 0.99, shades[piece.colour]) for piece, cell in pieces)
    return Observation(reading_of(lab, time), view, tuple(detections))


class Shown(Frame):
    """A frame that carries its own right answer."""

    def __init__(self, observation, is_photograph=False):
        width, height = observation.view.size
        noise = np.random.default_rng(int(observation.reading.time)).integers(0, 255, (height, width, 3), np.uint8)
        super().__init__(observation.reading.time, noise, is_photograph=is_photograph)
        self.observation = observation


def frames(games, first=0):
    return [Shown(observation_of(game.lab, 5.0 * number)) for number, game in enumerate(games, first)]


class StandIn:
    observation, advice = None, ()

    def __init__(self):
        self.resumed, self.asked_again = None, 0

    def feed(self, frame):
        return ObservedFrame(frame.observation, frame.image) if isinstance(frame, Shown) else None

    def flush(self):
        return None

    def resume(self, observation):
        self.resumed = observation

    def pin(self, pins):
        pass

    def look_again(self):
        self.asked_again += 1


class Webcam(Source):
    def __init__(self, identity="camera:test"):
        super().__init__(SourceKind.CAMERA, "Test webcam", identity)

    def __iter__(self):
        return iter(())


def covering(observation, *cells, **changes):
    """The same sight with a hand over these rooms, and any other changes to its reading."""
    rooms = tuple(replace(room, covered=room.cell in cells) for room in observation.reading.rooms)
    return replace(observation, reading=replace(observation.reading, rooms=rooms, **changes))


def fidgeting(games, between):
    """Frames in which, after each position, a hand comes and goes over one room `between` times."""
    shown = []
    for game in games:
        for number in range(2 * between + 1):
            shown.append(Shown(covering(observation_of(game.lab, float(len(shown))), *sorted(game.lab)[: number % 2])))
    return shown


def rewrite_verdict(path, change):
    """Makes a record look as if another referee had judged it, and returns that verdict."""
    with closing(Record.open(path, write=True)) as record:
        record.set_verdict(change(record.verdict))
        record.commit()
        return record.verdict


def with_a_gap(verdict):
    turns = (replace(verdict.turns[0], guessed=True), *verdict.turns[1:])
    return replace(verdict, turns=turns, trusted=False, gaps=(TrackingGap(5.0, 10.0, Cause.NO_COLOUR),))


def words_of(session):
    return Wording.of(ENGLISH, session.verdict, session.snapshot().names)


def warnings_of(session):
    return tuple(record_warnings(words_of(session), session.snapshot()))


def watch(games, source=None, keep=Keep.NOTHING, **options):
    session = Session.new(source, keep=keep, watcher=StandIn(), **options)
    for frame in frames(games):
        session.feeder.feed(frame)
    return session


def recorded(path, games=None, **options):
    """Records a game in `path`, and returns its verdict."""
    with watch(games or positions(), keep=path, **options) as session:
        assert session.save_error is None
        return session.verdict
