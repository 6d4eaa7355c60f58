"""The one object that the window and the command line drive. Free of Qt."""

from cakeref.record import GameEntry, StoredPicture, is_record, recent_games
from cakeref.session.autosave import Keep
from cakeref.session.session import Session
from cakeref.session.snapshot import Snapshot

__all__ = ["GameEntry", "Keep", "StoredPicture", "Session", "Snapshot", "is_record", "recent_games"]
