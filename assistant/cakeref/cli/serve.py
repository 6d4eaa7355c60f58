"""`cakeref serve`."""

import signal
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import segno

from cakeref.cli.console import show, show_json, tell
from cakeref.cli.replay import replay_source
from cakeref.i18n import Translator
from cakeref.i18n.names import gap_announcement
from cakeref.presenters import phone_help
from cakeref.presenters.view_state import ViewState
from cakeref.session import Session, Snapshot
from cakeref.session.filming import film_stopped
from cakeref.session.live_loop import LiveLoop, LoopCallbacks, SourceStatus
from cakeref.session.playback import Playback
from cakeref.sources import ConnectionState, LiveSource, PhoneFeed, Source
from cakeref.web.addresses import local_addresses
from cakeref.web.server import PhoneServer
from cakeref.web.shared_game import SharedGame

WAIT = 0.25  # seconds; on Windows Ctrl-C does not break a long wait


def serve_source(
    tr: Translator,
    playback: Playback,
    host: str | None,
    hints: bool,
    as_json: bool,
    record: Path | None,
    report: Path | None,
    other_inputs: Sequence[str | None],
) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A script's background job would ignore it.
    playback.attend = _Serving(tr, playback, host, hints, as_json).attend
    replay_source(tr, playback, as_json, record, report, other_inputs)


class _Serving:
    def __init__(self, tr: Translator, playback: Playback, host: str | None, hints: bool, as_json: bool) -> None:
        self._tr, self._playback, self._hints, self._as_json = tr, playback, hints, as_json
        addresses = [host] if host else [one.number for one in local_addresses()]
        self._address, self._other_addresses = addresses[0], addresses[1:]

    def attend(self, session: Session, source: Source | None) -> bool:
        """Runs the game for the phones until Ctrl-C. True if the source came to its end before that."""
        tr, wanted = self._tr, self._playback.source
        feed = wanted if isinstance(wanted, PhoneFeed) else PhoneFeed()
        if isinstance(source, LiveSource) and feed is not wanted:
            source.wait()
        if prompt := phone_help.firewall_prompt(tr):
            tell(prompt)
        loop = LiveLoop(
            session, source, LoopCallbacks(self._take_snapshot, self._take_status, self._warn, lambda: None)
        )
        status = SourceStatus(source.kind if source else None)
        view_state = replace(ViewState.opening(tr, session, source), hints=self._hints)
        with PhoneServer(self._address, feed, self._warn) as self._server:
            self._share(SharedGame(loop, view_state, status))
            loop.start()
            try:
                with suppress(KeyboardInterrupt):
                    self._announce()
                    self._wait()
            finally:
                loop.stop(close_session=False)
        if self._game.source_status.finished:
            return True
        if source and not source.live:
            self._playback.warnings.append(tr("Interrupted."))
        return False

    def _announce(self) -> None:
        if self._as_json:
            show_json(self._server.links._asdict())
        self._show_codes()
        if sys.stdin and sys.stdin.isatty():
            tell(self._tr("For new codes, type n and press Enter. Ctrl-C stops cakeref and prints the result."))
            threading.Thread(target=self._read_keyboard, daemon=True).start()

    def _wait(self) -> None:
        due: float | None = time.monotonic() + phone_help.NOBODY_AFTER
        while True:
            time.sleep(WAIT)
            if due and time.monotonic() > due:
                due = None
                if not self._server.visitors.anybody:
                    tell(self._tr("Nobody has connected yet. These are the usual causes:"))
                    for cause in phone_help.usual_causes(self._tr, bool(self._other_addresses)):
                        tell(f"- {cause}")

    def _read_keyboard(self) -> None:
        # Unbuffered, or Python could not exit while this thread waits for a line.
        with suppress(OSError, RuntimeError), open(sys.stdin.fileno(), "rb", 0, closefd=False) as keyboard:
            for line in keyboard:
                if line.strip().lower() == b"n":
                    self._server.new_codes()
                    self._show_codes()

    def _show_codes(self) -> None:
        """With --json they are for a person who is watching, and must not reach a log."""
        tr, links, out = self._tr, self._server.links, sys.stderr if self._as_json else sys.stdout
        if self._as_json and not out.isatty():
            return
        say = tell if self._as_json else show
        codes = [(phone_help.players_purpose(tr), links.players)]
        codes += [(phone_help.camera_purpose(tr), links.camera)] if self._game.watched_by_phone else []
        say(phone_help.no_network(tr, self._address) or phone_help.scanning(tr))
        for purpose, link in codes:
            say("")
            say(f"{purpose}: {link}")
            segno.make(link, micro=False).terminal(out, compact=out.encoding.lower() == "utf-8", border=2)
        if self._game.watched_by_phone:
            say(phone_help.why_the_warning(tr))
            for warning in phone_help.browser_warnings(tr, self._address):
                say(f"- {warning.browser}: “{warning.title}”. {warning.steps}")
        if self._other_addresses:
            say(tr("Other addresses, for --host: {addresses}", addresses=", ".join(self._other_addresses)))
        out.flush()

    # On the referee's thread

    def _share(self, game: SharedGame) -> None:
        self._game = game
        self._server.show(game)

    def _take_snapshot(self, snapshot: Snapshot) -> None:
        view_state = self._game.view_state
        if announcement := gap_announcement(self._tr, view_state.snapshot.verdict, snapshot.verdict):
            tell(announcement)
        self._share(replace(self._game, view_state=replace(view_state, snapshot=snapshot)))

    def _take_status(self, status: SourceStatus) -> None:
        game, tr = self._game, self._tr
        if status.connection is not game.source_status.connection:
            if status.connection_error:
                tell(tr.say(status.connection_error))
            elif status.connection is ConnectionState.LIVE:
                tell(tr("Pictures are coming from the camera."))
        if status.film_error and not game.source_status.film_error:
            self._warn(film_stopped(status.film_error))
        watching = game.loop.source is not None and not status.finished
        self._share(replace(game, view_state=replace(game.view_state, watching=watching), source_status=status))

    def _warn(self, message: str) -> None:
        tell(self._tr.say(message))
        if not (self._game.loop.source and message in self._game.loop.source.warnings):  # Those are listed anyway.
            self._playback.warnings.append(message)
