"""One game from frames to its record, for any front end. It knows no Qt and no language.

A `Session` has a `FrameFeeder` for what the camera sees and a `GameEditor` for what the players say. Both add to a
`RecordedGame`, which judges and saves each step. `LiveLoop` drives a session on a thread, and `Playback` runs a whole
source through one. Front ends are given a `Snapshot`.
"""

from cakeref.record import GameEntry, StoredPicture
from cakeref.session.autosave import Keep
from cakeref.session.session import Session
from cakeref.session.snapshot import Snapshot

__all__ = ["GameEntry", "Keep", "StoredPicture", "Session", "Snapshot"]
