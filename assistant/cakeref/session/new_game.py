"""What a session is told, or must see, before its game begins."""

from collections.abc import Mapping
from pathlib import Path

from cakeref.reading import Reading
from cakeref.referee import lab_of
from cakeref.rules import Colour, Game, HouseRules
from cakeref.rules.layout import is_start_shape
from cakeref.sources import Source

Names = Mapping[Colour, str]
MOST_STRAYS = 2  # a misread, or a first move made before the table came to rest


def is_laid_afresh(reading: Reading, house: HouseRules) -> bool:
    """Whether the tiles lie as at the start, with next to nothing on them but subjects on the new edge."""
    lab = lab_of(reading.rooms)
    edge = Game.of(lab, house=house).new_edge
    strays = sum(len(room.cakes) + len(room.subjects) * (cell not in edge) for cell, room in lab.items())
    return is_start_shape(lab) and strays <= MOST_STRAYS


def named(names: Names | None) -> dict[Colour, str]:
    return {Colour(colour): _storable(name) for colour, name in (names or {}).items() if name.strip()}


def origin(source: Source | None) -> dict[str, str]:
    """A file's folder is left out, since records and reports are passed around."""
    if source is None:
        return {}
    return {"source": _storable(source.name if source.live else Path(source.name).name), "camera": source.identity}


def _storable(text: str) -> str:
    """Arguments and file names may hold bytes that are no letters."""
    return text.encode(errors="replace").decode()
