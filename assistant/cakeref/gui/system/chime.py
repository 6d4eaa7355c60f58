"""Short tones that make the players look up. Where there is no sound output, the system's beep serves."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QBuffer, QIODevice, QLoggingCategory, QObject
from PySide6.QtWidgets import QApplication

from cakeref.presenters.log import Alarm

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QAudioSink


RATE = 48_000
LOUDNESS = 0.4
RING_SECONDS = 0.5
# The notes in hertz, and the seconds from one to the next. A foul falls, a question rises, and "lost" stays low.
_TUNES: dict[Alarm, tuple[tuple[float, ...], float]] = {
    "foul": ((880.0, 698.5, 587.3), 0.14),
    "question": ((587.3, 784.0), 0.17),
    "lost": ((392.0, 392.0), 0.28),
}


def samples(kind: Alarm) -> bytes:
    """Bell-like notes, as 16-bit mono."""
    notes, step = _TUNES[kind]
    time = np.arange(round(RING_SECONDS * RATE)) / RATE
    envelope = np.minimum(time / 0.008, 1) * (1 - time / RING_SECONDS) ** 3  # It starts and ends at 0, with no click.
    starts = [round(at * step * RATE) for at in range(len(notes))]
    wave = np.zeros(starts[-1] + len(time))
    for start, hertz in zip(starts, notes, strict=True):
        phase = 2 * np.pi * hertz * time
        wave[start : start + len(time)] += envelope * (np.sin(phase) + 0.25 * np.sin(2 * phase))
    return bytes((wave / np.abs(wave).max() * LOUDNESS * np.iinfo(np.int16).max).astype(np.int16))


class Chime(QObject):
    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._sink: QAudioSink | None = None

    def play(self, kind: Alarm) -> None:
        """Returns at once. A tone that is still ringing is cut off."""
        self.stop()
        QLoggingCategory.setFilterRules("*=false")  # Qt reports every sound system that it tries and does not find.
        try:
            self._sink = self._open_output()
            if self._sink is None or not _start(self._sink, samples(kind)):
                QApplication.beep()
        finally:
            QLoggingCategory.setFilterRules("qt.multimedia*=false")

    def stop(self) -> None:
        if self._sink:
            self._sink.reset()
            self._sink.deleteLater()
            self._sink = None

    def _open_output(self) -> "QAudioSink | None":
        """Afresh for each tone, since speakers come and go."""
        try:
            from PySide6.QtMultimedia import QAudioFormat, QAudioSink, QMediaDevices
        except ImportError:  # It needs audio libraries that the rest of the window does not.
            return None
        mono = QAudioFormat()
        mono.setSampleRate(RATE)
        mono.setChannelCount(1)
        mono.setSampleFormat(QAudioFormat.SampleFormat.Int16)
        device = QMediaDevices.defaultAudioOutput()
        return None if device.isNull() else QAudioSink(device, mono, self)


def _start(sink: "QAudioSink", sound: bytes) -> bool:
    source = QBuffer(sink)
    source.setData(sound)
    source.open(QIODevice.OpenModeFlag.ReadOnly)
    sink.start(source)
    return sink.error().name == "NoError"  # by name, since Qt's versions return different enums here
