"""One SQLite file a game, and what can be made from it: the report and labelled pictures."""

from cakeref.record.file import RecordError
from cakeref.record.header import GameSummary, RecordHeader
from cakeref.record.library import GameEntry, games_folder
from cakeref.record.pictures import StoredPicture
from cakeref.record.record import Record

__all__ = [
    "GameEntry",
    "RecordHeader",
    "StoredPicture",
    "Record",
    "RecordError",
    "GameSummary",
    "games_folder",
]
