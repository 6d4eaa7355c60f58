"""Says in plain words why a stream could not be opened. No error's own text is used, as it may hold the password."""

import errno
import socket
import ssl
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit

import av

from cakeref.message import Message, mark
from cakeref.sources.addresses import SECURE_SCHEMES, host_and_port
from cakeref.sources.certificates import Certificate, fetch_certificate

PROBE_SECONDS = 1.5
_UNREACHABLE = (errno.ENETUNREACH, errno.EHOSTUNREACH, errno.ENETDOWN, errno.EHOSTDOWN, errno.EADDRNOTAVAIL)
_FFMPEG_STATUSES: dict[type[BaseException], int] = {
    av.HTTPUnauthorizedError: 401,
    av.HTTPForbiddenError: 403,
    av.HTTPNotFoundError: 404,
    av.HTTPOtherClientError: 499,
    av.HTTPServerError: 500,
}
_TOO_MANY_REQUESTS = int.from_bytes(b"\xf8429", "little")  # FFmpeg's code, for which PyAV has no class
_REJECTED = mark("{name}: the camera rejected the request. Check the address, and close other programs that show it.")


def untrusted_message(certificate: Certificate, url: str, name: str) -> Message:
    command = f"cakeref cameras --trust {urlsplit(url).scheme}://{certificate.camera}"
    how = Message("If it is your camera, trust it in the window or with “{command}”.", command=command)
    return Message("{reason} {how}", reason=distrust_reason(certificate, name), how=how)


def distrust_reason(certificate: Certificate, name: str) -> Message:
    if certificate.changed:
        return Message(
            "{name}: the camera's certificate has changed since you trusted it. Its app may have been installed "
            "again, or another device may be answering in its place.",
            name=name,
        )
    return Message("{name}: the camera's certificate is self-signed, or cannot be verified.", name=name)


def explain_failure(error: BaseException, url: str, name: str) -> Message:
    scheme = urlsplit(url).scheme
    template = _cause(error) or _probe(url) or _likely_cause(error, scheme)
    other_scheme = scheme.removesuffix("s") if scheme in SECURE_SCHEMES else f"{scheme}s"
    return Message(template, name=name, scheme=other_scheme)


def _cause(error: BaseException) -> str | None:
    if status := error.code if isinstance(error, HTTPError) else _FFMPEG_STATUSES.get(type(error)):
        return _status_cause(status)
    if isinstance(error, URLError) and isinstance(error.reason, OSError):
        error = error.reason
    if isinstance(error, av.FFmpegError) and error.errno == _TOO_MANY_REQUESTS:
        return _REJECTED
    if isinstance(error, av.ExitError | TimeoutError):
        return mark("{name}: the camera did not answer in time.")
    if isinstance(error, ConnectionRefusedError):
        return mark("{name}: the connection was refused. Is the camera app running?")
    if isinstance(error, socket.gaierror | UnicodeError):
        return mark("{name}: no device has this name. Check the address.")
    if isinstance(error, ssl.SSLError):
        if error.reason in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE", "PACKET_LENGTH_TOO_LONG"):
            return mark("{name}: the camera does not encrypt its stream. Begin the address with {scheme}://.")
        return mark("{name}: no encrypted connection could be made. Try beginning the address with {scheme}://.")
    if isinstance(error, OSError) and error.errno in _UNREACHABLE:
        return mark("{name}: the camera cannot be reached. Is it on the same network as this computer?")
    if isinstance(error, PermissionError):
        return mark("{name}: this computer does not allow the connection. Check its firewall.")
    return None


def _status_cause(status: int) -> str:
    if status in (401, 403):
        return mark("{name}: the user name or password was refused.")
    if status == 404:
        return mark("{name}: the camera has no stream at this address. Many apps need /video at its end.")
    if status >= 500:
        return mark("{name}: the camera app is busy or has failed. Close other programs that show it, or restart it.")
    return _REJECTED


def _probe(url: str) -> str | None:
    """FFmpeg gives one error for an unknown name and for a port that expects encryption. A handshake tells which."""
    try:
        fetch_certificate(*host_and_port(url), PROBE_SECONDS)
    except (ssl.SSLError, TimeoutError):
        return None
    except (OSError, UnicodeError) as error:
        return _cause(error)
    if urlsplit(url).scheme in SECURE_SCHEMES:
        return None
    return mark("{name}: the camera encrypts its stream. Begin the address with {scheme}://.")


def _likely_cause(error: BaseException, scheme: str) -> str:
    if isinstance(error, av.HTTPBadRequestError):
        return _REJECTED
    if isinstance(error, av.InvalidDataError) and scheme.startswith("rtsp"):
        return mark("{name}: this is not an RTSP stream. Check the port, or begin the address with http://.")
    if isinstance(error, av.InvalidDataError):
        return mark("{name}: this is a web page or a file, not a video stream. Try adding /video to the address.")
    # Over an encrypted connection, FFmpeg gives the same error for both.
    return mark("{name}: the camera did not answer in time, or broke off the connection. Check the address and port.")
