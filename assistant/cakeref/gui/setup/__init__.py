"""The dialogs that fit cakeref to one camera and one copy of the game. Read the result once they are accepted."""

from cakeref.gui.setup.colours import ColoursDialog
from cakeref.gui.setup.lens import LensDialog
from cakeref.gui.setup.pieces import PiecesDialog
from cakeref.gui.setup.pins import PinsDialog

__all__ = ["ColoursDialog", "LensDialog", "PiecesDialog", "PinsDialog"]
