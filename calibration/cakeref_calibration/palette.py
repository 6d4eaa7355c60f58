"""The colours of one owner's pieces, as the camera has seen them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Shade = tuple[float, float, float]


def shade_of(rgb: ArrayLike) -> Shade:
    """The shade of an sRGB colour given from 0 to 255."""
    light, a, b = cv2.cvtColor(np.asarray(rgb, np.float32).reshape(1, 1, 3) / 255, cv2.COLOR_RGB2Lab).ravel() / 100
    return float(light), float(a), float(b)


BOXED = {
    "red": shade_of((195, 30, 30)),
    "blue": shade_of((48, 130, 195)),
    "yellow": shade_of((220, 198, 45)),
    "purple": shade_of((125, 52, 160)),
}
KEPT = 10  # swatches of one colour and kind; older ones give way as the light changes


def gaps(shades: ArrayLike, shade: ArrayLike) -> NDArray[np.float64]:
    """How unlike shades are. Lightness counts for less, because shadows change it most."""
    return np.asarray(np.linalg.norm(np.subtract(shades, shade) * (0.7, 1, 1), axis=-1))


@dataclass(frozen=True, slots=True)
class Swatch:
    """One piece whose colour is known. `shade` is its paint in CIELAB / 100, balanced against the tiles."""

    colour: str
    kind: str  # "subject" or "cake"
    shade: Shade


@dataclass(frozen=True)
class Palette:
    """Swatches, oldest first. With none, the colours of the boxed game apply."""

    swatches: tuple[Swatch, ...] = ()

    def usual(self, colour: str) -> Shade | None:
        """The mean shade taught for a colour."""
        shades = [swatch.shade for swatch in self.swatches if swatch.colour == colour]
        if not shades:
            return None
        light, a, b = np.mean(shades, 0).tolist()
        return light, a, b

    @cached_property
    def looks_boxed(self) -> bool:
        """Whether every swatch is plainly the boxed game's colour of that name."""
        for swatch in self.swatches:
            apart = dict(zip(BOXED, gaps(list(BOXED.values()), swatch.shade).tolist(), strict=True))
            own = apart.pop(swatch.colour, np.inf)
            if own > min(0.35, 0.6 * min(apart.values())):
                return False
        return True

    def added(self, swatches: Iterable[Swatch]) -> "Palette":
        counts: Counter[tuple[str, str]] = Counter()
        kept = []
        for swatch in reversed((*self.swatches, *swatches)):
            counts[swatch.colour, swatch.kind] += 1
            if counts[swatch.colour, swatch.kind] <= KEPT:
                kept.append(swatch)
        return Palette(tuple(reversed(kept)))

    def retaught(self, swatches: Iterable[Swatch]) -> "Palette":
        """With these in place of the earlier swatches of their colours and kinds."""
        fresh = tuple(swatches)
        replaced = {(swatch.colour, swatch.kind) for swatch in fresh}
        return Palette(tuple(s for s in self.swatches if (s.colour, s.kind) not in replaced)).added(fresh)
