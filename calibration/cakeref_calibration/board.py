"""Lens calibration from views of a chessboard, and the board to print."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from cakeref_calibration.errors import CalibrationError, Failure
from cakeref_calibration.lens import Lens
from cakeref_calibration.view import Size

MIN_CORNERS = 3  # along each side of a board; OpenCV finds no smaller one
MIN_PICTURE_SIDE = 32  # pixels
SEARCH_SIDE = 1280  # pixels; larger pictures are searched at this size, and only refined at their own
REFINE_RADIUS = 0.4  # of a square's side; a window that held the next corner would be pulled towards it
MIN_REFINE_RADIUS = 2  # pixels
REFINE_CRITERIA = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 40, 0.001)  # iterations, and a step in pixels
MIN_VIEWS = 3
MIN_VIEWS_FOR_K3 = 8  # fewer views cannot determine the highest distortion coefficient
OUTLIER_FACTOR = 3  # a view is left out if its error is this many times the median
MIN_OUTLIER_ERROR = 0.5  # pixels; a view with a smaller error is always kept
MIN_TILT = 10  # degrees by which the board must have been tilted between views
MAX_ERROR = 1 / 300  # of the picture's diagonal
DPI = 300
_PAGE = (3300, 2480)  # pixels, in landscape; this fits both A4 and US Letter


@dataclass(frozen=True, slots=True)
class Board:
    """A chessboard by its inner corners: 9 x 6 has 10 x 7 squares."""

    columns: int = 9
    rows: int = 6

    @classmethod
    def parse(cls, text: str) -> "Board":
        match = re.fullmatch(r"\s*(\d{1,2})\s*[x×*,]\s*(\d{1,2})\s*", text, re.IGNORECASE)
        if not match or min(int(match[1]), int(match[2])) < MIN_CORNERS:
            raise CalibrationError(Failure.BOARD_SIZE)
        return cls(int(match[1]), int(match[2]))

    def __str__(self) -> str:
        return f"{self.columns}x{self.rows}"

    @property
    def points(self) -> NDArray[np.float32]:
        return np.array([(x, y, 0) for y in range(self.rows) for x in range(self.columns)], np.float32)


@dataclass(frozen=True, eq=False)
class BoardView:
    """The board's inner corners, row by row, in the pixels of a picture of `size`."""

    corners: NDArray[np.float32]
    size: Size

    def distance(self, other: "BoardView") -> float:
        """How far the corners lie from the other view's, on average, as a share of the picture's diagonal."""
        # The detector may start from either end of the board.
        orders = other.corners, other.corners[::-1]
        return float(min(np.linalg.norm(self.corners - each, axis=1).mean() for each in orders) / np.hypot(*self.size))


def find_board(image: NDArray[np.uint8], board: Board, quick: bool = False) -> BoardView | None:
    """Finds the whole board in a BGR or grey picture. `quick` gives up sooner, for a live camera."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) if image.ndim == 3 else image
    height, width = grey.shape
    if min(height, width) < MIN_PICTURE_SIDE:
        return None
    scale = min(1.0, SEARCH_SIDE / max(height, width))
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    pattern = board.columns, board.rows
    flags = cv2.CALIB_CB_ADAPTIVE_THRESH | cv2.CALIB_CB_NORMALIZE_IMAGE | cv2.CALIB_CB_FAST_CHECK
    found, corners = cv2.findChessboardCorners(small, pattern, flags=flags)
    if not found and not quick:
        found, corners = cv2.findChessboardCornersSB(small, pattern, flags=cv2.CALIB_CB_NORMALIZE_IMAGE)
    if not found:
        return None
    grid = ((corners.reshape(board.rows, board.columns, 2) + 0.5) / scale - 0.5).astype(np.float32)
    square = min(np.linalg.norm(np.diff(grid, axis=axis), axis=2).min() for axis in (0, 1))
    radius = max(MIN_REFINE_RADIUS, int(square * REFINE_RADIUS))
    refined = cv2.cornerSubPix(grey, grid.reshape(-1, 1, 2), (radius, radius), (-1, -1), REFINE_CRITERIA)
    return BoardView(refined.reshape(-1, 2).astype(np.float32), (width, height))


def calibrate_lens(views: Sequence[BoardView], board: Board) -> Lens:
    """Fits a lens, leaving out views that disagree with the rest. Refuses views that cannot determine one."""
    if len(views) < MIN_VIEWS:
        raise CalibrationError(Failure.TOO_FEW_VIEWS, board=board, found=len(views), needed=MIN_VIEWS)
    if len({view.size for view in views}) > 1:
        raise CalibrationError(Failure.MIXED_SIZES)
    lens, errors, tilt = _fit(views, board)
    limit = max(OUTLIER_FACTOR * np.median(errors), MIN_OUTLIER_ERROR)
    inliers = [view for view, error in zip(views, errors, strict=True) if error <= limit]
    if MIN_VIEWS <= len(inliers) < len(views):
        lens, errors, tilt = _fit(inliers, board)
    if tilt < MIN_TILT:
        raise CalibrationError(Failure.VIEWS_TOO_ALIKE)
    if lens.rms > MAX_ERROR * np.hypot(*lens.size):
        raise CalibrationError(Failure.NO_FIT)
    return lens


def _fit(views: Sequence[BoardView], board: Board) -> tuple[Lens, NDArray[np.float64], float]:
    """The lens, each view's error, and the largest angle between two of the board's poses, in degrees."""
    size = views[0].size
    flags = cv2.CALIB_FIX_K3 if len(views) < MIN_VIEWS_FOR_K3 else 0
    try:
        rms, matrix, distortion, rotations, *_, errors = cv2.calibrateCameraExtended(
            [board.points] * len(views), [view.corners for view in views], size, np.eye(3), np.zeros(5), flags=flags
        )
        fx, fy, cx, cy = (float(matrix[at]) for at in ((0, 0), (1, 1), (0, 2), (1, 2)))
        lens = Lens(fx, fy, cx, cy, tuple(distortion.ravel().tolist()), size, float(rms))
    except (cv2.error, ValueError):
        raise CalibrationError(Failure.VIEWS_TOO_ALIKE) from None
    normals = np.array([cv2.Rodrigues(rotation)[0][:, 2] for rotation in rotations])
    tilt = np.degrees(np.arccos(min(1.0, np.abs(normals @ normals.T).min())))
    return lens, np.asarray(errors, float).ravel(), float(tilt)


def board_picture(board: Board) -> NDArray[np.uint8]:
    """A grey page at `DPI`, with the white margin that the detector needs."""
    width, height = _PAGE
    across, down = sorted((board.columns + 1, board.rows + 1), reverse=True)
    side = min(width // (across + 2), height // (down + 2))
    squares = (np.indices((down, across)).sum(0) % 2 * 255).astype(np.uint8)
    page = np.full((height, width), 255, np.uint8)
    top, left = (height - down * side) // 2, (width - across * side) // 2
    page[top : top + down * side, left : left + across * side] = squares.repeat(side, 0).repeat(side, 1)
    return page
