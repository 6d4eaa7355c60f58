"""One page's port and key. Every request must pass the checks here before it reaches a route."""

import asyncio
import errno
import logging
import secrets
import ssl
import time
from collections.abc import Callable, Iterable

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from cakeref.error_messages import explain
from cakeref.errors import CakerefError
from cakeref.message import Message
from cakeref.web.responses import Refusal, html, render, static_file, translator

KEY_BYTES = 16
REQUESTS_A_SECOND, REQUESTS_AT_ONCE = 40, 120  # from one address
MOST_CONNECTIONS = 150  # each browser may open six
IDLE_SECONDS = 20
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
WRONG_KEY = Message("This link is not valid, or is no longer valid. Scan the code on the computer again.")

_NO_LOG = logging.Logger(__name__, logging.CRITICAL + 1)  # aiohttp quotes a malformed request, with its key


class Site:
    def __init__(self, address: str, tls: ssl.SSLContext | None, on_error: Callable[[str], object]) -> None:
        self.key = secrets.token_urlsafe(KEY_BYTES)
        self.visited = False  # whether a request with this key has come
        self._address, self._tls, self._on_error = address, tls, on_error
        self._allowances: dict[str | None, tuple[float, float]] = {}  # requests left at a time, by address
        self._keyless: dict[web.RequestHandler, None] = {}  # connections that have not shown the key, oldest first

    @property
    def link(self) -> str:
        return f"{self._origin}/{self.key}/"

    def new_key(self) -> None:
        self.key, self.visited = secrets.token_urlsafe(KEY_BYTES), False

    async def open(self, usual_port: int, routes: Iterable[web.RouteDef]) -> None:
        """The usual port is tried first, because a browser remembers its choices by the port."""
        app = web.Application(middlewares=[self._guard])
        app.on_response_prepare.append(_add_headers)
        routes = (*routes, web.get("/static/{name}", static_file))
        app.add_routes(web.route(one.method, "/{key}" + one.path, one.handler) for one in routes)
        self._runner = web.AppRunner(
            app,
            access_log=None,
            logger=_NO_LOG,
            auto_decompress=False,
            handler_cancellation=True,
            keepalive_timeout=IDLE_SECONDS,
            shutdown_timeout=0.1,
        )
        await self._runner.setup()
        try:
            self._listener = await self._listen(usual_port)
        except OSError as error:
            if error.errno == errno.EADDRNOTAVAIL:
                raise
            self._listener = await self._listen(0)
        port = self._listener.sockets[0].getsockname()[1]
        self._host = f"[{self._address}]:{port}" if ":" in self._address else f"{self._address}:{port}"
        self._origin = f"{'https' if self._tls else 'http'}://{self._host}"

    async def close(self) -> None:
        self._listener.close()
        await self._runner.cleanup()

    async def _listen(self, port: int) -> asyncio.Server:
        loop, handshake = asyncio.get_running_loop(), IDLE_SECONDS if self._tls else None
        return await loop.create_server(
            self._accept, self._address, port, ssl=self._tls, ssl_handshake_timeout=handshake
        )

    def _accept(self) -> web.RequestHandler:
        """Connections that never show the key make way for new ones, so they cannot shut a player out."""
        assert self._runner.server
        if len(self._keyless) >= MOST_CONNECTIONS:
            del self._keyless[oldest := next(iter(self._keyless))]
            oldest.force_close()
        self._keyless[connection := self._runner.server()] = None
        return connection

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            self._admit(request)
            if request.path == f"/{self.key}":  # the link was typed without its last slash
                raise web.HTTPFound(f"/{self.key}/")
            return await handler(request)
        except Refusal as refusal:
            return _refuse(request, refusal.status, refusal.args[0])
        except CakerefError as error:
            return _refuse(request, 422, error.args[0])
        except (web.HTTPException, ConnectionError):
            raise
        except Exception as error:
            self._on_error(message := explain(error))
            return _refuse(request, 500, message)

    def _admit(self, request: web.Request) -> None:
        key = request.rel_url.raw_path[1:].partition("/")[0]
        ours = request.headers.get(hdrs.HOST) == self._host
        ours &= request.headers.get(hdrs.ORIGIN, self._origin) == self._origin
        if not (ours and key.isascii() and secrets.compare_digest(key, self.key)):
            raise Refusal(403, WRONG_KEY)
        self._keyless.pop(request.protocol, None)
        self.visited, now = True, time.monotonic()
        left, then = self._allowances.get(request.remote, (REQUESTS_AT_ONCE, now))
        left = min(REQUESTS_AT_ONCE, left + (now - then) * REQUESTS_A_SECOND)
        self._allowances[request.remote] = left - 1 if left >= 1 else left, now
        assert self._runner.server
        if left < 1 or sum(one not in self._keyless for one in self._runner.server.connections) > MOST_CONNECTIONS:
            raise Refusal(429, Message("Too many requests are coming at once. Try again in a moment."))


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    response.headers[hdrs.SERVER] = "cakeref"


def _refuse(request: web.Request, status: int, message: str) -> web.Response:
    tr = translator(request)
    if "text/html" in request.headers.get(hdrs.ACCEPT, ""):
        response = html(render("refusal.html", tr, message=tr.say(message)), status)
    else:
        response = web.Response(text=tr.say(message), status=status)
    response.force_close()
    return response
