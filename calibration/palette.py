"""The colours of one owner's pieces, as the camera has seen them."""

from dataclasses import dataclass

Shade = tuple[float, float, float]


@dataclass(frozen=True, slots=True)
class Swatch:
    """One piece whose colour is known. `shade` is its paint in CIELAB / 100, balanced against the tiles."""

    colour: str
    kind: str  # "subject" or "cake"
    shade: Shade


@dataclass(frozen=True, slots=True)
class Palette:
    """Swatches, oldest first. With none, the colours of the boxed game apply."""

    swatches: tuple[Swatch, ...] = ()
