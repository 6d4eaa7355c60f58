"""How a verdict is stored. These structs are the file format: they change only together with `FORMAT`.

Each turn, notice and gap is a fact of its own, such as "turn 3", so a step rewrites only what it has changed.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import zip_longest
from typing import Any, Self, TypeVar

import msgspec
from msgspec import Struct, field

from cakeref.reading import Cause
from cakeref.record.stored_inputs import ReadingNumber, StoredTurnPlace
from cakeref.record.stored_readings import StoredCell, store_cell
from cakeref.referee import (
    Answer,
    Answered,
    CharacterQuestion,
    Notice,
    NoticeKind,
    Played,
    QuestionKind,
    Ruling,
    Stage,
    Step,
    TrackingGap,
    Turn,
    TurnPlace,
    Verdict,
)
from cakeref.rules import (
    Cell,
    Colour,
    Due,
    Foul,
    Game,
    HouseRules,
    Lab,
    Phase,
    Player,
    Prize,
    Rewards,
    Room,
    Rule,
    Token,
)
from cakeref.rules.house import character_called

T = TypeVar("T")
Houses = Mapping[bool, HouseRules]  # by `right_to_left`, since the table can overrule that one option


def _load_cells(cells: list[StoredCell]) -> tuple[Cell, ...]:
    return tuple(Cell(*cell) for cell in cells)


class _Room(Struct, array_like=True):
    cell: StoredCell
    subjects: tuple[Colour, ...]
    cakes: tuple[Colour, ...]
    tokens: list[Token]
    rewards: tuple[int, int, int, int, int] | None  # subject, card, cake, turret, cube

    @classmethod
    def of(cls, cell: Cell, room: Room) -> Self:
        return cls(store_cell(cell), room.subjects, room.cakes, sorted(room.tokens), room.rewards)

    def load(self) -> tuple[Cell, Room]:
        rewards = Rewards(*self.rewards) if self.rewards else None
        return Cell(*self.cell), Room(self.subjects, self.cakes, frozenset(self.tokens), rewards)


class StoredGame(Struct, omit_defaults=True):
    lab: list[_Room]
    players: list[tuple[Colour, int, int, int, bool]]  # colour, cards, burnt, maybe_cards, burnt_known
    turn: Colour
    right_to_left: bool = False
    character: str | None = None
    done: list[Phase] = []
    bonus_due: bool = False
    activated: StoredCell | None = None
    owed: list[tuple[Colour, Prize]] = []
    play_on: bool = False
    taken: list[tuple[Colour, Prize]] = []

    @classmethod
    def of(cls, game: Game) -> Self:
        return cls(
            lab=[_Room.of(cell, room) for cell, room in game.lab.items()],
            players=list(game.players),
            turn=game.turn,
            right_to_left=game.house.right_to_left,
            character=game.character.name if game.character else None,
            done=sorted(game.done),
            bonus_due=game.bonus_due,
            activated=store_cell(game.activated) if game.activated else None,
            owed=list(game.owed),
            play_on=game.play_on,
            taken=list(game.taken),
        )

    def load(self, houses: Houses) -> Game:
        house = houses[self.right_to_left]
        return Game(
            lab=Lab(room.load() for room in self.lab),
            players=tuple(Player(*player) for player in self.players),
            turn=self.turn,
            house=house,
            character=character_called(house, self.character),
            done=frozenset(self.done),
            bonus_due=self.bonus_due,
            activated=Cell(*self.activated) if self.activated else None,
            owed=tuple(Due(*due) for due in self.owed),
            play_on=self.play_on,
            taken=tuple(Due(*due) for due in self.taken),
        )


class StoredStep(Struct):
    action: tuple[str, dict[str, Any]]  # its kind and its fields, as for an action entered by hand
    reading: ReadingNumber | None
    time: float
    game: StoredGame | None
    character: str | None = None

    @classmethod
    def of(cls, step: Step) -> Self:
        played, game = Played.of(step.action), StoredGame.of(step.game) if step.game else None
        return cls((played.action_kind, dict(played.details)), step.reading, float(step.time), game, step.character)

    def load(self, houses: Houses) -> Step:
        game = self.game.load(houses) if self.game else None
        return Step(Played(*self.action).action, self.reading, self.time, game, self.character)


class StoredCharacterQuestion(Struct):
    reading: ReadingNumber | None
    likeliest: tuple[str, ...]

    @classmethod
    def of(cls, question: CharacterQuestion | None) -> Self | None:
        return cls(question.reading, question.likeliest) if question else None

    def load(self) -> CharacterQuestion:
        return CharacterQuestion(self.reading, self.likeliest)


class StoredFoul(Struct):
    rule: Rule
    rooms: list[StoredCell]
    colour: Colour | None
    piece: str | None

    @classmethod
    def of(cls, foul: Foul) -> Self:
        return cls(foul.rule, list(map(store_cell, foul.rooms)), foul.colour, foul.piece)

    def load(self) -> Foul:
        return Foul(self.rule, _load_cells(self.rooms), self.colour, self.piece)


class StoredRuling(Struct):
    id: str
    player: Colour
    foul: StoredFoul | None
    question: QuestionKind | None = field(name="query")
    rooms: list[StoredCell]
    time: float
    before: ReadingNumber | None
    after: ReadingNumber | None
    answer: Answer | None
    called_on: Colour | None = None

    @classmethod
    def of(cls, one: Ruling) -> Self:
        foul, rooms = StoredFoul.of(one.foul) if one.foul else None, list(map(store_cell, one.rooms))
        return cls(
            one.id,
            one.player,
            foul,
            one.question,
            rooms,
            float(one.time),
            one.before,
            one.after,
            one.answer,
            one.called_on,
        )

    def load(self) -> Ruling:
        foul, rooms = self.foul.load() if self.foul else None, _load_cells(self.rooms)
        return Ruling(
            self.id,
            self.player,
            foul,
            self.question,
            rooms,
            self.time,
            self.before,
            self.after,
            self.answer,
            self.called_on,
        )


class StoredTurn(Struct):
    number: int
    player: Colour
    time: float
    steps: list[StoredStep]
    activated: StoredCell | None
    majority: Colour | None
    game: StoredGame
    rulings: list[StoredRuling]
    before: ReadingNumber | None
    first_reading: ReadingNumber | None
    last_reading: ReadingNumber | None
    guessed: bool
    new_character: bool = False
    character_question: StoredCharacterQuestion | None = None
    place: StoredTurnPlace | None = None
    start: StoredGame | None = None
    entered: bool = False

    @classmethod
    def of(cls, turn: Turn) -> Self:
        return cls(
            number=turn.number,
            player=turn.player,
            time=float(turn.time),
            steps=list(map(StoredStep.of, turn.steps)),
            activated=store_cell(turn.activated) if turn.activated else None,
            majority=turn.majority,
            game=StoredGame.of(turn.game),
            rulings=list(map(StoredRuling.of, turn.rulings)),
            before=turn.before,
            first_reading=turn.first_reading,
            last_reading=turn.last_reading,
            guessed=turn.guessed,
            new_character=turn.new_character,
            character_question=StoredCharacterQuestion.of(turn.character_question),
            place=turn.place,
            start=StoredGame.of(turn.start) if turn.start else None,
            entered=turn.entered,
        )

    def load(self, houses: Houses) -> Turn:
        likely_place = (-1, self.number - 1) if self.before is None else (self.before, 0)
        return Turn(
            number=self.number,
            player=self.player,
            time=self.time,
            steps=tuple(step.load(houses) for step in self.steps),
            activated=Cell(*self.activated) if self.activated else None,
            majority=self.majority,
            game=self.game.load(houses),
            rulings=tuple(ruling.load() for ruling in self.rulings),
            before=self.before,
            first_reading=self.first_reading,
            last_reading=self.last_reading,
            guessed=self.guessed,
            new_character=self.new_character,
            character_question=self.character_question.load() if self.character_question else None,
            place=TurnPlace(*(self.place or likely_place)),
            start=self.start.load(houses) if self.start else None,
            entered=self.entered,
        )


class StoredNotice(Struct):
    kind: NoticeKind = field(name="news")
    time: float
    reading: ReadingNumber | None
    foul: StoredFoul | None = None
    player: Colour | None = None

    @classmethod
    def of(cls, notice: Notice) -> Self:
        foul = StoredFoul.of(notice.foul) if notice.foul else None
        return cls(notice.kind, float(notice.time), notice.reading, foul, notice.player)

    def load(self) -> Notice:
        return Notice(self.kind, self.time, self.reading, self.foul.load() if self.foul else None, self.player)


class StoredTrackingGap(Struct):
    start: float
    end: float
    cause: Cause
    ongoing: bool

    @classmethod
    def of(cls, gap: TrackingGap) -> Self:
        return cls(float(gap.start), float(gap.end), gap.cause, gap.ongoing)

    def load(self) -> TrackingGap:
        return TrackingGap(self.start, self.end, self.cause, self.ongoing)


class StoredVerdict(Struct):
    """The fact "verdict". Its `turns`, `notices` and `gaps` say how many facts of each kind belong to it."""

    entries: int  # how many of the log's entries were judged
    house: dict[str, Any]
    stage: Stage
    game: StoredGame | None
    start: StoredGame | None
    turns: int
    current: StoredTurn | None
    notices: int
    turn_known: bool
    paused: bool
    trusted: bool
    gaps: int
    may_be_over: bool
    look_again_at: float | None
    first_reading: ReadingNumber | None
    other_games: int
    unmatched_answers: list[tuple[str, Answer]]
    character_question: StoredCharacterQuestion | None = None

    @classmethod
    def of(cls, verdict: Verdict, entries: int) -> Self:
        return cls(
            entries=entries,
            house=msgspec.to_builtins(verdict.game.house) if verdict.game else {},
            stage=verdict.stage,
            game=StoredGame.of(verdict.game) if verdict.game else None,
            start=StoredGame.of(verdict.start) if verdict.start else None,
            turns=len(verdict.turns),
            current=StoredTurn.of(verdict.current) if verdict.current else None,
            notices=len(verdict.notices),
            turn_known=verdict.turn_known,
            character_question=StoredCharacterQuestion.of(verdict.character_question),
            paused=verdict.paused,
            trusted=verdict.trusted,
            gaps=len(verdict.gaps),
            may_be_over=verdict.may_be_over,
            look_again_at=None if verdict.look_again_at is None else float(verdict.look_again_at),
            first_reading=verdict.first_reading,
            other_games=verdict.other_games,
            unmatched_answers=[(answered.ruling, answered.answer) for answered in verdict.unmatched_answers],
        )

    def load(self, facts: Mapping[str, bytes]) -> Verdict:
        def parts(kind: str, count: int, stored: type[T]) -> Iterator[T]:
            return (msgspec.json.decode(facts[f"{kind} {number}"], type=stored) for number in range(1, count + 1))

        house = msgspec.convert(self.house, HouseRules)
        houses = {way: replace(house, right_to_left=way) for way in (False, True)}
        return Verdict(
            stage=self.stage,
            game=self.game.load(houses) if self.game else None,
            start=self.start.load(houses) if self.start else None,
            turns=tuple(turn.load(houses) for turn in parts("turn", self.turns, StoredTurn)),
            current=self.current.load(houses) if self.current else None,
            notices=tuple(notice.load() for notice in parts("notice", self.notices, StoredNotice)),
            turn_known=self.turn_known,
            character_question=self.character_question.load() if self.character_question else None,
            paused=self.paused,
            trusted=self.trusted,
            gaps=tuple(gap.load() for gap in parts("gap", self.gaps, StoredTrackingGap)),
            may_be_over=self.may_be_over,
            look_again_at=self.look_again_at,
            first_reading=self.first_reading,
            other_games=self.other_games,
            unmatched_answers=tuple(Answered(*answered) for answered in self.unmatched_answers),
        )


def changed_facts(old: Verdict, new: Verdict, entries: int) -> Iterator[tuple[str, Struct | None]]:
    """What to write so that a file that holds `old` holds `new`. A fact of None is to be deleted."""
    yield "verdict", StoredVerdict.of(new, entries)
    kinds: tuple[tuple[str, Any, tuple[object, ...], tuple[object, ...]], ...] = (
        ("turn", StoredTurn, old.turns, new.turns),
        ("notice", StoredNotice, old.notices, new.notices),
        ("gap", StoredTrackingGap, old.gaps, new.gaps),
    )
    for kind, stored, olds, news in kinds:
        for number, (before, now) in enumerate(zip_longest(olds, news), 1):
            if now is not before and now != before:
                yield f"{kind} {number}", None if now is None else stored.of(now)
