"""The dialogs that fit cakeref to one camera and one copy of the game. Read the result once they are accepted."""

from assistant.app.setup.colours import ColoursDialog
from assistant.app.setup.lens import LensDialog
from assistant.app.setup.pins import PinsDialog

__all__ = ["ColoursDialog", "LensDialog", "PinsDialog"]
