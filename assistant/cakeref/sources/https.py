"""Fetches an https:// stream for FFmpeg, which cannot pin a certificate and in PyAV 18 checks none."""

import io
import string
from http.client import HTTPException, HTTPResponse, HTTPSConnection
from typing import Any
from urllib import request
from urllib.parse import quote, unquote, urlsplit

from cakeref.sources.certificates import connect_securely


class Download(io.RawIOBase):
    """The body of the answer, as it comes. `timeout` has the seconds to connect and the seconds of silence."""

    _response: HTTPResponse | None = None
    _error: Exception | None = None

    def __init__(self, url: str, timeout: tuple[float, float]) -> None:
        address = urlsplit(url)
        place = address._replace(netloc=address.netloc.rpartition("@")[2])
        logins = request.HTTPPasswordMgrWithDefaultRealm()
        if address.username is not None:
            logins.add_password(None, place.netloc, unquote(address.username), unquote(address.password or ""))
        opener = request.build_opener(
            request.ProxyHandler({}),  # The camera is on the local network.
            _CheckedHandler(*timeout),
            request.HTTPBasicAuthHandler(logins),
            request.HTTPDigestAuthHandler(logins),
        )
        self._response = response = opener.open(quote(place.geturl(), safe=string.punctuation), timeout=timeout[0])
        self.format = "mpjpeg" if response.headers.get_content_maintype() == "multipart" else None

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        """PyAV would print an error that is raised here, so FFmpeg sees an end and `__exit__` raises it."""
        try:
            return self._response.read1(size) if self._response and not self._error else b""
        except (OSError, HTTPException) as error:
            self._error = error
            return b""

    def __exit__(self, *_: Any) -> None:
        if self._response:
            self._response.close()
        if self._error:
            raise self._error


class _CheckedHandler(request.HTTPSHandler):
    """Every connection passes through this, including those that follow a login or a redirection."""

    def __init__(self, open_seconds: float, read_seconds: float) -> None:
        super().__init__()

        class Connection(HTTPSConnection):
            def connect(self) -> None:
                self.sock = connect_securely(self.host, self.port, open_seconds)
                self.sock.settimeout(read_seconds)

        self._connection = Connection

    def https_open(self, req: request.Request) -> HTTPResponse:
        return self.do_open(self._connection, req)
