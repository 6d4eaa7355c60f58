"""The chessboard for lens calibration, as a file to print."""

import io
from pathlib import Path

from PIL import Image

from cakeref.errors import CakerefError
from cakeref.message import Message
from cakeref.storage import write_atomically
from cakeref_calibration.board import DPI, Board, board_picture


def save_board(path: str | Path, board: Board) -> None:
    """Writes the page as PDF or PNG, by the extension."""
    path = Path(path)
    if path.suffix.lower() not in (".pdf", ".png"):
        raise CakerefError(Message("{file}: end the board's name in .pdf or .png.", file=path))
    data = io.BytesIO()
    Image.fromarray(board_picture(board) > 0).save(data, path.suffix[1:].upper(), dpi=(DPI, DPI))
    write_atomically(path, data.getvalue())
