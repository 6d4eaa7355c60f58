"""The events, sorted into what the camera saw and what the players said."""

from collections.abc import Sequence
from typing import NamedTuple

from cakeref.errors import CakerefError
from cakeref.referee.model.events import (
    Answer,
    Answered,
    CharacterNamed,
    CountsCorrected,
    Event,
    FoulCalled,
    HouseChanged,
    NoCardPlayed,
    Paused,
    Played,
    PlayersGiven,
    PortalsCorrected,
    PositionSet,
    Resumed,
    RewardsCorrected,
    RoomCorrected,
    Seen,
    SourceEnded,
    TurnCorrected,
    TurnEntered,
    TurnPlace,
)
from cakeref.referee.model.reading_history import ReadingHistory
from cakeref.rules import Cell, Colour, HouseRules, Rewards

Correction = CharacterNamed | RoomCorrected | RewardsCorrected | PortalsCorrected | TurnCorrected | CountsCorrected


class Answers(NamedTuple):
    """All that the players have answered to one ruling."""

    first: int  # how many events came before the first answer
    given: list[Answer]


class Call(NamedTuple):
    """A foul that the players called."""

    id: str  # of its ruling
    event: FoulCalled
    events: int  # how many events came before it
    reading: int  # the latest at that time


def check_players(players: Sequence[Colour]) -> None:
    if not 2 <= len(set(players)) == len(players):
        raise CakerefError("A game needs 2 to 4 players, each of a different colour.")


class EventLog:
    """An event that names a reading which is not in the log is ignored, since an undo may have removed the reading."""

    def __init__(self, house: HouseRules, players: tuple[Colour, ...]) -> None:
        if players:
            check_players(players)
        self.house, self.players = house, players
        self.history = ReadingHistory()
        # The players' inputs, by the reading after which they take effect. The key -1 means before the first.
        self.inputs: dict[int, list[Event]] = {}
        self.corrections: list[tuple[int, RoomCorrected | PortalsCorrected]] = []  # each with its reading
        self.faces: dict[tuple[Cell, int | None], Rewards] = {}  # entered by the players, by cell and tile
        self.answers: dict[str, Answers] = {}  # by the id of the ruling
        self.calls: list[Call] = []
        self.entered: dict[TurnPlace, TurnEntered] = {}
        self.no_cards: list[NoCardPlayed] = []
        self.resumed: list[int] = []  # the first reading after each pause
        self.paused = self.source_ended = self.out_of_order = self.by_hand = False
        self._watching = False  # True if nothing has been played by hand since the last reading
        self._events = 0
        self._corrected: list[tuple[int, int]] = []  # each correction's index, and the first reading that it concerns

    @property
    def last(self) -> int:
        return len(self.history.readings) - 1

    def add(self, event: Event) -> None:
        """Raises CakerefError, before it changes anything, for an event that makes no sense."""
        match event:
            case Seen(reading=reading):
                self.history.add(self.history.readings[-1] if self.paused and self.last >= 0 else reading)
                self._watching, self.source_ended = True, False
            case SourceEnded():
                self.source_ended = True
                self.out_of_order |= event.out_of_order
            case Answered(ruling=ruling):
                self.answers.setdefault(ruling, Answers(self._events, [])).given.append(event.answer)
            case FoulCalled():
                self.calls.append(Call(f"called{len(self.calls)}:{event.rule}", event, self._events, self.last))
            case TurnEntered():
                self.entered[event.turn] = event
            case NoCardPlayed():
                self.no_cards.append(event)
            case HouseChanged():
                self.house = event.house
            case PlayersGiven(players=players):
                if players:
                    check_players(players)
                self.players = players
            case Resumed():
                self.resumed += [self.last + 1] * self.paused
                self.paused = False
            case _ if isinstance(event, Correction) and (event.reading is not None or self._watching):
                self._correct(event, self.last if event.reading is None else event.reading)
            case _:
                if isinstance(event, PositionSet):
                    check_players(event.players)
                self.inputs.setdefault(self.last, []).append(event)
                self.paused |= isinstance(event, Paused)
                self.by_hand |= isinstance(event, PositionSet)
                self._watching &= not isinstance(event, Played | PositionSet)
        if (concerned := self._first_reading_corrected(event)) is not None:
            self._corrected.append((self._events, concerned))
        self._events += 1

    def corrected_since(self, events: int, reading: int) -> bool:
        """Whether the game up to this reading was corrected after the first so many events."""
        return any(at >= events and concerned <= reading for at, concerned in self._corrected)

    def _first_reading_corrected(self, event: Event) -> int | None:
        match event:
            case HouseChanged() | PlayersGiven():
                return 0
            case NoCardPlayed():
                return event.first_reading
            case TurnEntered():
                return event.turn.since + 1
        if isinstance(event, Correction):
            return self.last if event.reading is None else event.reading
        return None

    def _correct(self, event: Correction, reading: int) -> None:
        if not 0 <= reading <= self.last:
            return
        if isinstance(event, RewardsCorrected):
            if state := self.history.state(event.cell, reading):
                self.faces[event.cell, state.tile] = event.rewards
        elif isinstance(event, RoomCorrected | PortalsCorrected):
            self.corrections.append((reading, event))
            self.inputs.setdefault(reading, [])
        else:
            self.inputs.setdefault(reading, []).append(event)


def reading_of_ruling(ruling: str) -> int | None:
    """A ruling's id is `reading:rule:colour:piece`. An action entered by hand, or a called foul, has no reading."""
    head = ruling.partition(":")[0]
    return int(head) if head.isdecimal() else None


def key_of_ruling(ruling: str) -> str:
    """The part of a ruling's id that does not depend on the reading."""
    return ruling.partition(":")[2]
