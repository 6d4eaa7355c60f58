"""Turns the camera's readings into turns, fouls and questions. It knows no pixels and words no messages.

`Referee` takes a log of events and gives a `Verdict`. `model` sorts the events and says what evidence each checkpoint
has. `search` finds the likeliest actions from one checkpoint to the next, and decides the fouls among them. `results`
turns the likeliest account of the game into the verdict.
"""

from cakeref.referee.model.events import (
    EVENT_TYPES,
    Answer,
    Answered,
    CharacterNamed,
    CountsCorrected,
    EndedNow,
    Event,
    FoulCalled,
    HouseChanged,
    NoCardPlayed,
    NotOverYet,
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
from cakeref.referee.model.game_boundaries import is_start_position
from cakeref.referee.model.hypothesis import may_play_card
from cakeref.referee.model.piece_counts import lab_of, reading_of
from cakeref.referee.model.verdict import (
    CharacterQuestion,
    Notice,
    NoticeKind,
    QuestionKind,
    Ruling,
    Stage,
    Step,
    TrackingGap,
    Turn,
    Verdict,
)
from cakeref.referee.referee import Referee
from cakeref.referee.search.corrections import with_rooms_corrected
from cakeref.rules import Ending

__all__ = [
    "Answer",
    "Answered",
    "CharacterNamed",
    "CharacterQuestion",
    "CountsCorrected",
    "EVENT_TYPES",
    "EndedNow",
    "Ending",
    "Event",
    "FoulCalled",
    "TrackingGap",
    "HouseChanged",
    "NoticeKind",
    "NoCardPlayed",
    "NotOverYet",
    "Notice",
    "Paused",
    "Played",
    "PlayersGiven",
    "PortalsCorrected",
    "PositionSet",
    "QuestionKind",
    "Referee",
    "Resumed",
    "RewardsCorrected",
    "RoomCorrected",
    "Ruling",
    "Seen",
    "SourceEnded",
    "Stage",
    "Step",
    "Turn",
    "TurnCorrected",
    "TurnEntered",
    "TurnPlace",
    "Verdict",
    "is_start_position",
    "lab_of",
    "may_play_card",
    "reading_of",
    "with_rooms_corrected",
]
