"""A game behind a server on the loopback address, and a plain client for it."""

import json
import ssl
import time
from dataclasses import replace
from html import unescape
from http.client import HTTPConnection, HTTPSConnection
from re import findall
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from cakeref.i18n import ENGLISH
from cakeref.presenters.view_state import ViewState
from cakeref.session.live_loop import LiveLoop, LoopCallbacks, SourceStatus
from cakeref.sources import PhoneFeed, open_source
from cakeref.web.addresses import LOOPBACK
from cakeref.web.certificate import certificate_path
from cakeref.web.server import PhoneServer
from cakeref.web.shared_game import SharedGame

PATIENCE = 120  # seconds; never reached by a passing test


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


class Reply(NamedTuple):
    status: int
    headers: object
    body: bytes

    @property
    def text(self):
        return self.body.decode()


def connect(link):
    """The camera's certificate is checked as a phone that has accepted it would check it."""
    address = urlsplit(link)
    if address.scheme == "http":
        return HTTPConnection(address.netloc, timeout=PATIENCE)
    trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trusting.load_verify_locations(certificate_path())
    return HTTPSConnection(address.netloc, timeout=PATIENCE, context=trusting)


def fetch(link, body=None, **headers):
    connection = connect(link)
    try:
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("GET" if body is None else "POST", "/" + link.split("/", 3)[3], body, headers)
        reply = connection.getresponse()
        return Reply(reply.status, reply.headers, reply.read())
    finally:
        connection.close()


class Events:
    def __init__(self, link, language="en", **choice):
        self.connection = connect(link)
        path = f"{urlsplit(link).path}events?choice={quote(json.dumps(choice))}"
        self.connection.request("GET", path, headers={"Accept-Language": language})
        self.reply = self.connection.getresponse()

    def states(self):
        return (json.loads(line[5:]) for line in self.reply if line.startswith(b"data: {"))

    def until(self, condition=bool):
        return next(state for state in self.states() if condition(state))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.connection.close()


def buttons(html, kind="input"):
    """What each button sends, by its text."""
    found = findall(rf"data-{kind}='([^']*)'\s*>([^<]*)<", html)
    return {unescape(text): json.loads(data) for data, text in found}


class Served:
    """Does for a session what the window and `cakeref serve` do."""

    def __init__(self, session, by_phone=False):
        self.errors, feed = [], PhoneFeed()
        self.server = PhoneServer(LOOPBACK, feed, self.errors.append)
        source = open_source(feed) if by_phone else None
        callbacks = LoopCallbacks(self._take_snapshot, self._take_status, self.errors.append, lambda: None)
        self.loop = LiveLoop(session, source, callbacks)
        view_state = ViewState(ENGLISH, session.snapshot(), watching=True, live=by_phone)
        self.share(SharedGame(self.loop, view_state, SourceStatus()))
        self.loop.start()

    @property
    def camera(self):
        return self.server.links.camera

    @property
    def players(self):
        return self.server.links.players

    @property
    def snapshot(self):
        return self.loop.call(lambda session: session.snapshot()).result(PATIENCE)

    def state(self, **choice):
        self.loop.call(lambda _: None).result(PATIENCE)
        with Events(self.players, **choice) as events:
            return events.until()

    def send(self, given):
        return fetch(f"{self.players}input", json.dumps(given))

    def form(self, wanted):
        return fetch(f"{self.players}form?of={quote(json.dumps(wanted))}")

    def show(self, *frames):
        for frame in frames:
            self.loop.change(lambda session, frame=frame: session.feeder.feed(frame))

    def share(self, game):
        self.game = game
        self.server.show(game)

    def close(self):
        self.server.close()
        self.loop.stop()

    def _take_snapshot(self, snapshot):
        self.share(replace(self.game, view_state=replace(self.game.view_state, snapshot=snapshot)))

    def _take_status(self, status):
        self.share(replace(self.game, source_status=status))
