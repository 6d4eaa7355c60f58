"""Checks a stream's address, and finds the computer that it names."""

from urllib.parse import urlsplit

from cakeref.message import Message
from cakeref.sources.passwords import escape_login, redact
from cakeref.sources.source import STREAM_SCHEMES, SourceError

SECURE_SCHEMES = ("https", "rtsps")
_USUAL_PORTS = {"http": 80, "https": 443, "rtsp": 554, "rtsps": 322}


def stream_address(typed: str) -> str:
    """The address as a library needs it, with its scheme in small letters and its login escaped."""
    scheme, _, rest = typed.partition("://")
    if scheme.lower() not in STREAM_SCHEMES:
        raise SourceError(
            Message("{name}: the address must start with http://, https:// or rtsp://.", name=redact(typed))
        )
    url = escape_login(f"{scheme.lower()}://{rest}")
    try:
        host, _ = host_and_port(url)
    except ValueError:
        host = ""
    if not host:
        raise SourceError(Message("{name}: the address is mistyped. Check its name and port.", name=redact(typed)))
    return url


def host_and_port(url: str) -> tuple[str, int]:
    address = urlsplit(url)
    return address.hostname or "", address.port or _USUAL_PORTS[address.scheme]
