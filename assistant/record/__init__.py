"""One SQLite file a game, and what can be made from it: the report and labelled pictures."""

from assistant.record.facts import Heading, Standing
from assistant.record.file import SUFFIX, RecordError, is_record
from assistant.record.library import GameEntry, games_folder, recent_games
from assistant.record.pictures import Picture
from assistant.record.record import Record

__all__ = [
    "SUFFIX",
    "GameEntry",
    "Heading",
    "Picture",
    "Record",
    "RecordError",
    "Standing",
    "games_folder",
    "is_record",
    "recent_games",
]
