"""The live loop and the presenters, as a front end without Qt uses them."""

import queue

from cakeref.i18n import ENGLISH, Translator
from cakeref.presenters.headline import headline
from cakeref.presenters.legal_actions import LegalActions
from cakeref.presenters.view_state import ViewState
from cakeref.referee import PlayersGiven
from cakeref.session import Keep, Session
from cakeref.session.live_loop import LiveLoop, LoopCallbacks
from cakeref.sources import Source, SourceKind
from tests.session.table import RED, StandIn, frames, positions

PATIENCE = 300  # seconds; a passing test never waits so long
CZECH = Translator("cs")


class OneTurn(Source):
    def __iter__(self):
        return iter(frames(positions()[:3]))


def test_one_game_is_shown_in_two_languages_and_a_refused_edit_is_reported():
    snapshots, statuses, errors = [], queue.SimpleQueue(), []
    source = OneTurn(SourceKind.VIDEO, "game.mp4")
    callbacks = LoopCallbacks(snapshots.append, statuses.put, errors.append, lambda: None)
    loop = LiveLoop(Session.new(source, keep=Keep.NOTHING, watcher=StandIn()), source, callbacks)
    loop.start()
    try:
        while not statuses.get(timeout=PATIENCE).finished:
            pass
        loop.change(lambda session: session.editor.do(PlayersGiven((RED,))))
    finally:
        loop.stop()
    titles = [headline(ViewState(tr, snapshots[-1]), LegalActions()).title for tr in (ENGLISH, CZECH)]
    assert titles == ["Blue to play", "Hraje Modrý"]
    assert [(ENGLISH.say(error)[:12], CZECH.say(error)[:13]) for error in errors] == [("A game needs", "Hra potřebuje")]
