"""Remembers the true shape of a source's frames, for a source that squeezes or stretches them."""

from cakeref.sources.frame import Frame
from cakeref.vision.detection.crops import Pyramid
from cakeref.vision.detection.picture_reader import Pins, Reader
from cakeref.vision.detection.picture_shape import resized, restore_shape
from cakeref_calibration.view import Size


class FrameShape:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._true_sizes: dict[Size, Size] = {}  # by the size in which frames come

    def true_size(self, size: Size) -> Size:
        return self._true_sizes.get(size, size)

    def restored(self, frame: Frame) -> Pyramid:
        return Pyramid(resized(frame.image, self.true_size(frame.size)))

    def restored_pins(self, pins: Pins, size: Size) -> Pins:
        width, height = self.true_size(size)
        return {cell: (x * width / size[0], y * height / size[1]) for cell, (x, y) in pins.items()}

    def learn(self, frame: Frame, for_good: bool = False) -> bool:
        """True if frames of this size turn out to need restoring. Without a lab it asks again, unless `for_good`."""
        if frame.size in self._true_sizes:
            return False
        picture = Pyramid(frame.image)
        fit = self._reader.fit_lab(picture)
        restored = restore_shape(picture, fit, self._reader.fit_lab) if fit else None
        if fit or for_good:
            self._true_sizes[frame.size] = restored[0].size if restored else frame.size
        return restored is not None
