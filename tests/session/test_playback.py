"""Refereeing a whole source without a window."""

import pytest

from cakeref.api.replay_result import replay_of
from cakeref.i18n import ENGLISH
from cakeref.i18n.wording import Wording
from cakeref.session import Session
from cakeref.session.playback import Playback
from cakeref.sources import Source, SourceKind
from tests.rules.positions import BLUE, RED, position
from tests.session.table import StandIn, frames


@pytest.mark.parametrize(("blue", "winners"), [("bb", (BLUE,)), ("Bbb", ())])
def test_one_picture_is_a_finished_game_if_a_colour_has_only_cakes(monkeypatch, blue, winners):
    class Picture(Source):
        def __iter__(self):
            return iter(frames([position({13: "Rr", 4: blue})]))

    new = Session.new
    monkeypatch.setattr(Session, "new", lambda *source, **options: new(*source, watcher=StandIn(), **options))
    monkeypatch.setattr("cakeref.session.playback.open_source", lambda name: Picture(SourceKind.PICTURE, name))
    with Playback("end.jpg").run() as session:
        replay = replay_of(session.verdict, Wording(ENGLISH))
    assert (replay.cakes, replay.game_over, replay.winners) == ({RED: 1, BLUE: 2}, bool(winners), winners)
