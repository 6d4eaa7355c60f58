"""The one object that the window and the command line drive. Free of Qt."""

from cakeref.record import GameEntry, Picture, is_record, recent_games
from cakeref.session.autosave import Keep
from cakeref.session.session import Session
from cakeref.session.snapshot import Moment, Snapshot

__all__ = ["GameEntry", "Keep", "Moment", "Picture", "Session", "Snapshot", "is_record", "recent_games"]
