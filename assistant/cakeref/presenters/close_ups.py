"""Zoomed pictures: before and after a ruling, or of the rooms that a person should check."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from cakeref.presenters.payouts import payouts
from cakeref.presenters.view_state import ViewState
from cakeref.rules import Cell
from cakeref_calibration.view import View

MOST_SHOWN = 2
MARGIN = 0.18  # of a room's width


class CloseUp(NamedTuple):
    caption: str
    reading: int | None
    earlier: bool  # whether an earlier picture, or a later one, stands in for one that was not kept
    rooms: tuple[Cell, ...]


def close_ups(view_state: ViewState) -> list[CloseUp]:
    tr, ruling = view_state.tr, view_state.ruling
    if view_state.snapshot.by_hand or view_state.selection.draft:
        return []
    if ruling:
        if ruling.after is None or ruling.called:
            return []
        before = CloseUp(tr("Before"), ruling.before, True, ruling.rooms)
        return [before, CloseUp(tr("After"), ruling.after, False, ruling.rooms)]
    rooms = [view_state.room] if view_state.room and view_state.room in view_state.unsure else []
    if view_state.single_picture and not view_state.room:
        rooms = [*(payout.cell for payout in payouts(view_state) if not payout.sure), *sorted(view_state.unsure)]
    wanted = [*dict.fromkeys(rooms)][:MOST_SHOWN]
    return [CloseUp(view_state.words.room(cell), view_state.position, False, (cell,)) for cell in wanted]


def part_showing(view: View, rooms: Collection[Cell]) -> tuple[float, float, float, float]:
    """Left, top, right and bottom, in the view's pixels. It is the whole picture if the rooms are not in it."""
    if rooms:
        outlines = np.array([view.outline(cell) for cell in rooms])
        margin = MARGIN * np.ptp(outlines[0], axis=0).max()
        left, top = np.maximum(outlines.min((0, 1)) - margin, 0)
        right, bottom = np.minimum(outlines.max((0, 1)) + margin, view.size)
        if right - left > 1 and bottom - top > 1:
            return left, top, right, bottom
    return 0, 0, *view.size
