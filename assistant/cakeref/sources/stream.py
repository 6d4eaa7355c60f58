"""A phone or a network camera, by an MJPEG or RTSP address."""

from collections.abc import Generator

import av

from cakeref.message import Message
from cakeref.sources.decoding import Framer, open_container, video_stream
from cakeref.sources.frame import Frame
from cakeref.sources.live import LiveSource
from cakeref.sources.passwords import escape_login, redact, without_login
from cakeref.sources.source import SCHEMES, Kind, SourceError

OPEN_SECONDS, READ_SECONDS = 8.0, 4.0
_OPTIONS = {
    "protocol_whitelist": "http,https,tcp,tls,rtp,udp,crypto",
    "analyzeduration": "200000",  # microseconds; probing for longer only delays the first frame
    "fpsprobesize": "0",
}
# UDP loses packets on Wi-Fi, and a smeared frame looks like a move.
_RTSP = {"rtsp_transport": "tcp", "allowed_media_types": "video"}
_HTTP = {"http_proxy": ""}  # the camera is on the local network, and a proxy would see its password


class StreamSource(LiveSource):
    def __init__(self, url: str) -> None:
        scheme, _, rest = url.partition("://")
        url = f"{scheme.lower()}://{rest}"
        if scheme.lower() not in SCHEMES:
            raise SourceError(
                Message("{name}: a stream's address starts with http://, https:// or rtsp://.", name=redact(url))
            )
        self._url = escape_login(url)
        # FFmpeg's log quotes addresses whole, and OpenCV or a host program may have switched it on.
        av.logging.set_level(None)
        super().__init__(Kind.STREAM, redact(url), without_login(url))

    def _connect(self) -> Generator[Frame]:
        trouble = Message("{name}: the stream has stopped.", name=self.name)
        try:
            yield from self._frames()
        except av.FFmpegError as error:
            trouble = self._explain(error)
        # Raised out here, so that FFmpeg's error, which holds the address, is not even its context.
        raise SourceError(trouble)

    def _frames(self) -> Generator[Frame]:
        options = _OPTIONS | (_RTSP if self._url.startswith("rtsp") else _HTTP)
        with open_container(self._url, options, (OPEN_SECONDS, READ_SECONDS)) as container:
            if container.format.name.startswith(("mov", "matroska", "avi")) and container.duration:
                raise SourceError(
                    Message("{name}: this is a video file, not a live stream. Download it first.", name=self.name)
                )
            track = video_stream(container, self.name)
            track.codec_context.thread_type = "SLICE"  # decoding several frames at once would delay each
            framer = Framer(track)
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
                        yield framer.frame(self._now(), picture)

    def _explain(self, error: av.FFmpegError) -> Message:
        if isinstance(error, av.HTTPUnauthorizedError | av.HTTPForbiddenError):
            return Message("{name}: the user name or password was refused.", name=self.name)
        if isinstance(error, av.HTTPNotFoundError):
            return Message("{name}: the camera has no stream at this address.", name=self.name)
        if isinstance(error, av.ExitError | TimeoutError):
            return Message("{name}: no answer in time.", name=self.name)
        if isinstance(error, ConnectionRefusedError):
            return Message("{name}: the connection was refused. Is the camera app running?", name=self.name)
        if isinstance(error, av.InvalidDataError):
            return Message(
                "{name}: this is not a video stream. Camera apps often serve theirs at /video.", name=self.name
            )
        return Message("{name}: the connection failed ({cause}).", name=self.name, cause=redact(error.strerror or ""))
