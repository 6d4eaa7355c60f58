"""A phone or a network camera that is reached at an MJPEG or RTSP address."""

from collections.abc import Generator

import av

from cakeref.message import Message
from cakeref.sources.decoding import FrameConverter, open_container, video_track
from cakeref.sources.frame import Frame
from cakeref.sources.live import LiveSource
from cakeref.sources.passwords import escape_login, redact, without_login
from cakeref.sources.source import STREAM_SCHEMES, SourceError, SourceKind

OPEN_SECONDS, READ_SECONDS = 8.0, 4.0
_OPTIONS = {
    "protocol_whitelist": "http,https,tcp,tls,rtp,udp,crypto",
    "analyzeduration": "200000",  # This is in microseconds. Probing for longer only delays the first frame.
    "fpsprobesize": "0",
}
# UDP loses packets on Wi-Fi, and a smeared frame looks like a move.
_RTSP_OPTIONS = {"rtsp_transport": "tcp", "allowed_media_types": "video"}
_HTTP_OPTIONS = {"http_proxy": ""}  # The camera is on the local network, and a proxy would see its password.


class StreamSource(LiveSource):
    def __init__(self, url: str) -> None:
        scheme, _, rest = url.partition("://")
        url = f"{scheme.lower()}://{rest}"
        if scheme.lower() not in STREAM_SCHEMES:
            raise SourceError(
                Message("{name}: the address must start with http://, https:// or rtsp://.", name=redact(url))
            )
        self._url = escape_login(url)
        # FFmpeg's log quotes addresses with their passwords, and OpenCV or a host program may have switched it on.
        av.logging.set_level(None)
        super().__init__(SourceKind.STREAM, redact(url), without_login(url))

    def _connect(self) -> Generator[Frame]:
        reason = Message("{name}: the stream has stopped.", name=self.name)
        try:
            yield from self._frames()
        except av.FFmpegError as error:
            reason = self._error_message(error)
        # FFmpeg's error holds the password. Raising outside the except block keeps it out of the traceback.
        raise SourceError(reason)

    def _frames(self) -> Generator[Frame]:
        options = _OPTIONS | (_RTSP_OPTIONS if self._url.startswith("rtsp") else _HTTP_OPTIONS)
        with open_container(self._url, options, (OPEN_SECONDS, READ_SECONDS)) as container:
            if container.format.name.startswith(("mov", "matroska", "avi")) and container.duration:
                raise SourceError(
                    Message("{name}: this is a video file, not a live stream. Download it first.", name=self.name)
                )
            track = video_track(container, self.name)
            track.codec_context.thread_type = "SLICE"  # Decoding several frames at once would delay each of them.
            converter = FrameConverter(track)
            for packet in container.demux(track):
                if self._closed.is_set():
                    return
                try:
                    pictures = [] if packet.is_corrupt else packet.decode()
                except av.InvalidDataError:
                    continue
                for picture in pictures:
                    if not picture.is_corrupt:
                        self.mode = f"{picture.width}x{picture.height} {track.codec_context.name.upper()}"
                        yield converter.convert(self._now(), picture)

    def _error_message(self, error: av.FFmpegError) -> Message:
        if isinstance(error, av.HTTPUnauthorizedError | av.HTTPForbiddenError):
            return Message("{name}: the user name or password was refused.", name=self.name)
        if isinstance(error, av.HTTPNotFoundError):
            return Message("{name}: the camera has no stream at this address.", name=self.name)
        if isinstance(error, av.ExitError | TimeoutError):
            return Message("{name}: the camera did not answer in time.", name=self.name)
        if isinstance(error, ConnectionRefusedError):
            return Message("{name}: the connection was refused. Is the camera app running?", name=self.name)
        if isinstance(error, av.InvalidDataError):
            return Message("{name}: this is not a video stream. Try adding /video to the address.", name=self.name)
        return Message("{name}: the connection failed ({cause}).", name=self.name, cause=redact(error.strerror or ""))
