"""Tells a video that is cut off from a whole one. FFmpeg treats both as an ordinary end of the file."""

import av
from av.container import InputContainer

_MAX_MISSING_SECONDS = 0.15  # A whole video may state a little more, because its last frame's duration is a guess.
_MAX_SPARE_BYTES = 16  # FFmpeg leaves a packet's own header out of its size.
_TRANSPORT_PACKET_BYTES = (188, 192, 204)


class LengthCheck:
    """Compares the packets that were read, of sound as well as video, with the length that the file states."""

    def __init__(self, container: InputContainer, track: av.VideoStream) -> None:
        self._container, self._track = container, track
        self._file_bytes = container.size or 0
        self._seconds_read = 0.0
        self._bytes_read = 0
        self._ends_within_packet = False

    def add(self, packet: av.Packet) -> None:
        self._ends_within_packet = packet.is_corrupt
        self._bytes_read = max(self._bytes_read, (packet.pos or 0) + packet.size)
        end = (packet.pts or packet.dts or 0) + (packet.duration or 0)
        self._seconds_read = max(self._seconds_read, end * float(packet.time_base or 0))

    def is_cut_off(self) -> bool:
        """Call it after the last packet, while the container is still open."""
        container = self._container
        if self._ends_within_packet or self._indexed_bytes() > self._file_bytes:
            return True
        match container.format.name:
            case "avi":  # FFmpeg shortens the duration to fit the file, but it keeps the stated number of frames.
                frames = self._track.frames  # It is 0 if the recording was interrupted.
                return not frames or self._ends_before(frames * float(self._track.time_base or 0))
            case "matroska,webm" if container.duration:
                return self._ends_before(container.duration / av.time_base)
            case "matroska,webm":  # A browser's recording states no duration, and ends with its last packet.
                return self._file_bytes - self._bytes_read > _MAX_SPARE_BYTES
            case "mpegts":  # It states no length at all, but it is made of packets of one size.
                return all(self._file_bytes % size for size in _TRANSPORT_PACKET_BYTES)
        return False

    def _indexed_bytes(self) -> int:
        last_entries = (track.index_entries[-1] for track in self._container.streams if track.index_entries)
        return max((entry.pos + entry.size for entry in last_entries), default=0)

    def _ends_before(self, stated_seconds: float) -> bool:
        return self._seconds_read < stated_seconds - _MAX_MISSING_SECONDS
