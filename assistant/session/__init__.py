"""The one object that the window and the command line drive. Free of Qt."""

from assistant.record import GameEntry, Picture, is_record, recent_games
from assistant.session.keeping import Keep
from assistant.session.session import Session
from assistant.session.snapshot import Moment, Snapshot

__all__ = ["GameEntry", "Keep", "Moment", "Picture", "Session", "Snapshot", "is_record", "recent_games"]
