"""What a session is told before its game begins."""

from collections.abc import Mapping
from pathlib import Path

from cakeref.rules import Colour
from cakeref.sources import Source

Names = Mapping[Colour, str]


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
