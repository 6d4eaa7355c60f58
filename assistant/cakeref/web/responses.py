"""What the routes share: the phone's language, pages from templates, and bodies of a limited size."""

import asyncio
from pathlib import Path
from typing import Any

import jinja2
import msgspec
from aiohttp import hdrs, web

from cakeref.i18n import Translator
from cakeref.i18n.system_language import first_language
from cakeref.message import Message
from cakeref.report import templating

_HERE = Path(__file__).parent
# The types are stated, because the system's own table may call a script plain text.
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_FILES = {
    path.name: path
    for path in (*(_HERE / "static").iterdir(), templating.FOLDER / "common.css")
    if path.suffix in _TYPES
}


class Refusal(Exception):
    """A request that is not carried out. The phone gets the message in its own language."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def translator(request: web.Request) -> Translator:
    """Browsers list their languages with the best first."""
    wanted = request.headers.get(hdrs.ACCEPT_LANGUAGE, "").split(",")
    return Translator(first_language(one.partition(";")[0].strip() for one in wanted))


def render(template: str, tr: Translator, **values: object) -> str:
    return _templates().get_template(template).render(tr=tr, **values)


def parts_of(template: str, tr: Translator, **values: object) -> Any:
    """The template's macros, as functions that return HTML."""
    return _templates().get_template(template).make_module({"tr": tr, **values})


def _templates() -> jinja2.Environment:
    return templating.templates(_HERE / "templates")


def decoded(data: bytes | str, kind: Any) -> Any:
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise Refusal(400, Message("cakeref does not understand that request ({cause}).", cause=error)) from None


def html(text: str, status: int = 200) -> web.Response:
    return web.Response(text=text, content_type="text/html", status=status)


async def static_file(request: web.Request) -> web.Response:
    if not (path := _FILES.get(request.match_info["name"])):
        raise web.HTTPNotFound
    return web.Response(body=path.read_bytes(), content_type=_TYPES[path.suffix], charset="utf-8")


async def read_body(request: web.Request, megabytes: float, seconds: float) -> bytes:
    most = round(megabytes * 10**6)
    too_large = Refusal(413, Message("That is too large to send. The limit is {limit} MB.", limit=megabytes))
    if (request.content_length or 0) > most:
        raise too_large
    try:
        async with asyncio.timeout(seconds):
            return await request.clone(client_max_size=most).read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except TimeoutError:
        raise Refusal(408, Message("The Wi-Fi is too slow. Move the phone closer to the router.")) from None
