"""What other programs get from cakeref, in Python and as JSON. All of it is public: add to it, and change nothing."""

from cakeref.api.advice import Advice, advise
from cakeref.api.functions import read_picture, replay
from cakeref.api.replay_result import CalledFoul, Gap, PlayedTurn, Replay
from cakeref.api.table_result import Table

__all__ = ["Advice", "CalledFoul", "Gap", "PlayedTurn", "Replay", "Table", "advise", "read_picture", "replay"]
