"""The colours of one owner's pieces, as the camera has seen them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Shade = tuple[float, float, float]  # CIELAB / 100


def shade_of(rgb: ArrayLike) -> Shade:
    """The shade of an sRGB colour given from 0 to 255."""
    light, a, b = cv2.cvtColor(np.asarray(rgb, np.float32).reshape(1, 1, 3) / 255, cv2.COLOR_RGB2Lab).ravel() / 100
    return float(light), float(a), float(b)


# The colours of the pieces as the game is sold.
DEFAULT_SHADES = {
    "red": shade_of((195, 30, 30)),
    "blue": shade_of((48, 130, 195)),
    "yellow": shade_of((220, 198, 45)),
    "purple": shade_of((125, 52, 160)),
}
MAX_SWATCHES = 10  # for each colour and kind; the oldest are dropped, so that the palette follows the light
LIGHTNESS_WEIGHT = 0.7  # lightness counts for less than hue, because shadows change it most
MAX_DEFAULT_DISTANCE = 0.35  # how far a swatch may be from its default shade, and still match it
MAX_DEFAULT_RATIO = 0.6  # the same, as a share of its distance to the nearest other default shade


def shade_distances(shades: ArrayLike, shade: ArrayLike) -> NDArray[np.float64]:
    """The distance in colour from each of `shades` to `shade`."""
    return np.asarray(np.linalg.norm(np.subtract(shades, shade) * (LIGHTNESS_WEIGHT, 1, 1), axis=-1))


@dataclass(frozen=True, slots=True)
class Swatch:
    """One piece whose colour is known. `shade` is its paint, white-balanced against the tiles."""

    colour: str
    kind: str  # "subject" or "cake"
    shade: Shade


@dataclass(frozen=True)
class Palette:
    """Swatches, oldest first. With none, the default shades apply."""

    swatches: tuple[Swatch, ...] = ()

    def mean_shade(self, colour: str) -> Shade | None:
        """The mean shade taught for a colour."""
        shades = [swatch.shade for swatch in self.swatches if swatch.colour == colour]
        if not shades:
            return None
        light, a, b = np.mean(shades, 0).tolist()
        return light, a, b

    @cached_property
    def matches_defaults(self) -> bool:
        """Whether every swatch is clearly the default shade of its colour."""
        for swatch in self.swatches:
            distances = dict(
                zip(DEFAULT_SHADES, shade_distances(list(DEFAULT_SHADES.values()), swatch.shade).tolist(), strict=True)
            )
            own = distances.pop(swatch.colour, np.inf)
            if own > min(MAX_DEFAULT_DISTANCE, MAX_DEFAULT_RATIO * min(distances.values())):
                return False
        return True

    def added(self, swatches: Iterable[Swatch]) -> "Palette":
        counts: Counter[tuple[str, str]] = Counter()
        kept = []
        for swatch in reversed((*self.swatches, *swatches)):
            counts[swatch.colour, swatch.kind] += 1
            if counts[swatch.colour, swatch.kind] <= MAX_SWATCHES:
                kept.append(swatch)
        return Palette(tuple(reversed(kept)))

    def retaught(self, swatches: Iterable[Swatch]) -> "Palette":
        """The palette with these in place of the earlier swatches of their colours and kinds."""
        fresh = tuple(swatches)
        replaced = {(swatch.colour, swatch.kind) for swatch in fresh}
        return Palette(tuple(s for s in self.swatches if (s.colour, s.kind) not in replaced)).added(fresh)
