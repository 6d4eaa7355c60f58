"""A phone or a network camera that is reached at an MJPEG or RTSP address."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from http.client import HTTPException
from urllib.parse import urlsplit

import av
from av.container import InputContainer

from cakeref.errors import CakerefError
from cakeref.message import Message
from cakeref.sources.addresses import SECURE_SCHEMES, host_and_port, stream_address
from cakeref.sources.certificates import (
    Certificate,
    UntrustedError,
    connect_securely,
    fetch_certificate,
    trust,
    trusted_fingerprint,
)
from cakeref.sources.decoding import FrameConverter, open_container, video_track
from cakeref.sources.frame import Frame
from cakeref.sources.https import Download
from cakeref.sources.live import ConnectionState, LiveSource
from cakeref.sources.passwords import redact, without_login
from cakeref.sources.source import SourceError, SourceKind
from cakeref.sources.stream_errors import explain_failure, untrusted_message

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
        self._url = stream_address(url)
        scheme, _, rest = url.partition("://")
        url = f"{scheme.lower()}://{rest}"
        # FFmpeg's log quotes addresses with their passwords, and OpenCV or a host program may have switched it on.
        av.logging.set_level(None)
        super().__init__(SourceKind.STREAM, redact(url), without_login(url))

    def _connect(self) -> Generator[Frame]:
        reason = Message("{name}: the stream has stopped.", name=self.name)
        untrusted = None
        try:
            yield from self._frames()
        except UntrustedError as error:
            reason, untrusted = untrusted_message(error.certificate, self._url, self.name), error.certificate
        except CakerefError as error:
            reason = error.args[0]
        except (av.FFmpegError, OSError, HTTPException, UnicodeError) as error:
            if self.connection is not ConnectionState.LIVE or isinstance(error, av.ExitError | TimeoutError):
                reason = explain_failure(error, self._url, self.name)
        self.untrusted = untrusted
        # FFmpeg's error holds the password. Raising outside the except block keeps it out of the traceback.
        raise SourceError(reason)

    @contextmanager
    def _open(self) -> Iterator[InputContainer]:
        address, timeout = urlsplit(self._url), (OPEN_SECONDS, READ_SECONDS)
        if address.scheme == "https" and not address.path.endswith(".m3u8"):  # Only FFmpeg can follow a playlist.
            with Download(self._url, timeout) as body, open_container(body, _OPTIONS, format=body.format) as container:
                yield container
            return
        options = _OPTIONS | (_RTSP_OPTIONS if address.scheme.startswith("rtsp") else _HTTP_OPTIONS)
        if address.scheme in SECURE_SCHEMES:
            # FFmpeg cannot pin a certificate, so it is checked on a connection of our own just before.
            connect_securely(*host_and_port(self._url), OPEN_SECONDS).close()
            if address.scheme == "rtsps" and trusted_fingerprint(*host_and_port(self._url)):
                options["tls_verify"] = "0"
        with open_container(self._url, options, timeout) as container:
            yield container

    def _frames(self) -> Generator[Frame]:
        with self._open() as container:
            if container.format.name.startswith(("mov", "matroska", "avi")) and container.duration:
                raise SourceError(
                    Message("{name}: this is a video file, not a live stream. Download it first.", name=self.name)
                )
            self.untrusted = None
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


def trust_address(typed: str) -> Certificate:
    """Trusts the certificate that the camera at this address shows now."""
    url = stream_address(typed)
    if urlsplit(url).scheme not in SECURE_SCHEMES:
        raise SourceError(Message("{name}: only https:// and rtsps:// have a certificate.", name=redact(typed)))
    try:
        certificate = fetch_certificate(*host_and_port(url), OPEN_SECONDS)
    except (OSError, UnicodeError) as error:
        raise SourceError(explain_failure(error, url, redact(typed))) from None
    trust(certificate)
    return certificate
