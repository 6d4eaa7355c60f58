"""What `read` and `replay` give to other programs, in Python and as JSON. All of it is public: add, never change."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from cakeref.i18n.names import cause_text, news_text
from cakeref.i18n.wording import Wording
from cakeref.reading import Cause
from cakeref.record.room_json import room_fields
from cakeref.referee import Turn, Verdict
from cakeref.rules import Card, Cell, Colour, Game, Rule, moves
from cakeref.rules.parts import ROOMS_IN_LAB


@dataclass(frozen=True, slots=True)
class Table:
    """What one picture shows. Its smallest `x` is 0."""

    game: Game  # whose turn it is, the hands and the burnt cakes cannot be seen
    centres: Mapping[Cell, tuple[float, float]]  # in pixels
    unsure: frozenset[Cell]
    warnings: tuple[str, ...]
    covered: frozenset[Cell] = frozenset()  # rooms that something hides. They are unsure too

    @property
    def cakes(self) -> dict[Colour, int]:
        """For each colour that has a piece in the lab."""
        return {colour: self.game.lab.cakes(colour) for colour in self.game.lab.colours}

    @property
    def leaders(self) -> tuple[Colour, ...]:
        return self.game.leaders if self.cakes else ()

    @property
    def game_over(self) -> bool:
        return shows_the_end(self.game, self.unsure, self.covered)


def shows_the_end(game: Game, unsure: frozenset[Cell], covered: frozenset[Cell]) -> bool:
    """Whether one picture has a colour with cakes but no subject, or only one colour left.

    A lab with no pieces is not yet set up, and one with rooms missing or covered may hold subjects that are not seen.
    Where no room is sure, as in a picture with no colour, neither are the players.
    """
    colours = game.lab.colours
    seen = len(game.lab) >= ROOMS_IN_LAB and not covered and unsure != game.lab.shape
    return seen and bool(colours) and (game.over or len(colours) == 1)


@dataclass(frozen=True, slots=True)
class CalledFoul:
    rule: Rule
    message: str  # what happened, and how to put it right
    rooms: tuple[Cell, ...]  # in the cells of its turn's `game`; a room that was recycled lies outside that lab


@dataclass(frozen=True, slots=True)
class PlayedTurn:
    player: Colour
    time: float  # seconds into the source
    majority: Colour | None  # of the activated room
    cards: tuple[Card, ...]  # inferred from their effects
    game: Game  # after the turn; its smallest `x` is 0
    fouls: tuple[CalledFoul, ...]
    questions: tuple[str, ...]
    guessed: bool = False  # it was not seen, and is only the likeliest way from one table to the next


@dataclass(frozen=True, slots=True)
class Gap:
    """A span of the source, in seconds, in which the game could not be followed."""

    start: float
    end: float
    cause: Cause
    message: str  # the cause and the cure


@dataclass(frozen=True, slots=True)
class Replay:
    """A refereed game."""

    players: tuple[Colour, ...]  # in turn order
    turns: tuple[PlayedTurn, ...]
    cakes: Mapping[Colour, int]
    game_over: bool
    winners: tuple[Colour, ...]
    warnings: tuple[str, ...]
    trusted: bool = True  # False: turns may be missing or the count may be wrong
    gaps: tuple[Gap, ...] = ()


def listed_turns(verdict: Verdict) -> tuple[Turn, ...]:
    """The finished turns, and the one in progress if anything was called in it."""
    current = verdict.current
    return verdict.all_turns if current and (current.fouls or current.questions) else verdict.turns


def replay_of(verdict: Verdict, words: Wording, warnings: tuple[str, ...] = ()) -> Replay:
    turns = tuple(_played(turn, words) for turn in listed_turns(verdict))
    gaps = tuple(Gap(round(gap.start, 2), round(gap.end, 2), gap.cause, cause_text(gap.cause)) for gap in verdict.gaps)
    trusted = verdict.trusted and verdict.game is not None
    return Replay(verdict.players, turns, verdict.cakes, verdict.over, verdict.winners, warnings, trusted, gaps)


def _played(turn: Turn, words: Wording) -> PlayedTurn:
    shift = _shift(turn.game)
    fouls = tuple(
        CalledFoul(ruling.foul.rule, words.ruling(ruling), tuple(Cell(row, x + shift) for row, x in ruling.rooms))
        for ruling in turn.fouls
        if ruling.foul
    )
    game = turn.game.but(lab=turn.lab.normalised(), activated=None, owed=())
    questions = tuple(map(words.ruling, turn.questions))
    return PlayedTurn(turn.player, round(turn.time, 2), turn.majority, turn.cards, game, fouls, questions, turn.guessed)


def table_json(table: Table, player: Colour | None = None) -> dict[str, Any]:
    rooms = _rooms_json(table.game, Wording.of_game(table.game))
    for room in rooms:
        cell = Cell(room["row"], room["x"])
        centre = [round(value, 1) for value in table.centres[cell]]
        room |= {"centre": centre, "sure": cell not in table.unsure, "covered": cell in table.covered}
    fields = {
        "rooms": rooms,
        "cakes": table.cakes,
        "leaders": table.leaders,
        "game_over": table.game_over,
        "warnings": table.warnings,
    }
    if player:
        game = Game.of(table.game.lab, player, table.game.house)
        fields["moves"] = [
            {"from": move.source, "to": move.target, "subjects": move.subjects, "bonus": move.earns_bonus(game)}
            for move in moves(game, carrying=False)
        ]
    return fields


def replay_json(verdict: Verdict, words: Wording, warnings: tuple[str, ...] = ()) -> dict[str, Any]:
    replay = replay_of(verdict, words, warnings)
    turns = [
        {
            "player": played.player,
            "time": played.time,
            "majority": played.majority,
            "cards": played.cards,
            "rooms": _rooms_json(turn.game, words),
            "fouls": [{"rule": foul.rule, "message": foul.message, "rooms": foul.rooms} for foul in played.fouls],
            "questions": played.questions,
            "guessed": played.guessed,
        }
        for played, turn in zip(replay.turns, listed_turns(verdict), strict=True)
    ]
    return {
        "players": replay.players,
        "names": dict(words.names),
        "turns": turns,
        "cakes": replay.cakes,
        "game_over": replay.game_over,
        "winners": replay.winners,
        "notices": [
            {"kind": notice.news, "time": round(notice.time, 2), "message": news_text(notice.news)}
            for notice in verdict.notices
        ],
        "warnings": replay.warnings,
        "trusted": replay.trusted,
        "gaps": [asdict(gap) for gap in replay.gaps],
    }


def _rooms_json(game: Game, words: Wording) -> list[dict[str, Any]]:
    shift = _shift(game)
    return [
        room_fields(Cell(cell.row, cell.x + shift), room, game.majority(cell)) | {"name": words.room(cell)}
        for cell, room in sorted(game.lab.items())
    ]


def _shift(game: Game) -> int:
    return -min((cell.x for cell in game.lab), default=0)
