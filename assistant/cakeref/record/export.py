"""A record as labelled pictures, which the training in `models/` takes."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path

from cakeref.record.record import Record
from cakeref.record.room_json import room_fields
from cakeref.rules import Lab
from cakeref.storage import write_atomically
from cakeref.vision.observation import Observation

FORMAT = 1


def export_pictures(
    record: Record, labs: Mapping[int, Lab], folder: Path, progress: Callable[[float], None] | None = None
) -> int:
    """Writes a JPEG and a JSON file for each reading in `labs`, labelled with that lab. Returns how many.

    Names begin with the game's date and time, so several games can share a folder.
    """
    written = 0
    for done, (reading, lab) in enumerate(labs.items()):
        if progress:
            progress(done / len(labs))
        if picture := record.picture(reading):
            name = f"{record.header.started:%Y%m%d-%H%M%S}-{reading:04}"
            write_atomically(folder / f"{name}.jpg", picture.jpeg, make_folder=True)
            write_atomically(folder / f"{name}.json", json.dumps(_labels(picture.observation, lab)).encode())
            written += 1
    return written


def _labels(observation: Observation, lab: Lab) -> dict[str, object]:
    view = observation.view
    return {
        "format": FORMAT,
        "view": {"homography": list(view.homography), "size": list(view.size), "bend": view.bend},
        "rooms": [room_fields(cell, room, room.majority) for cell, room in sorted(lab.items())],
        "pieces": [
            {
                "kind": seen.piece.kind,
                "colour": seen.piece.colour,
                "row": seen.cell.row,
                "x": seen.cell.x,
                "foot": [round(float(value), 1) for value in seen.foot],
            }
            for seen in observation.detections
            if seen.cell in lab
        ],
    }
