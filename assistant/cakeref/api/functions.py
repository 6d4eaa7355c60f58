"""The functions that the `cakeref` package makes public. Each raises CakerefError for what the user can put right."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from cakeref import vision
from cakeref.api.replay_result import Replay, replay_of
from cakeref.api.table_result import Table, table_of
from cakeref.i18n import ENGLISH
from cakeref.i18n.wording import Wording
from cakeref.presenters.warnings import playback_warnings
from cakeref.profile import Profile, load_profile
from cakeref.record.file import already_exists
from cakeref.rules import Colour, Game, HouseRules
from cakeref.session.autosave import Keep
from cakeref.session.playback import Playback
from cakeref.sources import load_picture

File = str | PathLike[str]


def read_picture(path: File, *, house: HouseRules | None = None, profile: File | None = None) -> Table:
    """The lab in a picture. Raises NoLabError if it shows none."""
    image, taught = load_picture(Path(path)), _profile(profile) or Profile()
    return table_of(ENGLISH, vision.Reader(taught.palette, taught.lens).read(image), house)


def replay(
    source: File,
    *,
    players: Sequence[Colour] = (),
    names: Mapping[Colour, str] | None = None,
    house: HouseRules | None = None,
    profile: File | None = None,
    record: File | None = None,
    report: File | None = None,
    rejudge: bool = False,
) -> Replay:
    """Referees a video, a folder of photographs or a record. Neither `record` nor `report` may exist yet.

    A record gives its turns as they were judged. With `rejudge`, its readings are judged again.
    """
    colours = Game.start(players).colours if players else ()
    for path in (record, report):
        if path and Path(path).exists():
            raise already_exists(Path(path))
    keep = Path(record) if record else Keep.TEMPORARY if report else Keep.NOTHING
    playback = Playback(Path(source), colours, names or {}, house, _profile(profile), keep, rejudge=rejudge)
    with playback.run() as session:
        if report:
            from cakeref.report.page import write_report  # Jinja2 is slow to load

            write_report(ENGLISH, session, Path(report))
        if session.save_error:
            raise session.save_error
        snapshot = session.snapshot()
        words = Wording.of(ENGLISH, snapshot.verdict, snapshot.names)
        return replay_of(snapshot.verdict, words, playback_warnings(words, playback, snapshot))


def _profile(path: File | None) -> Profile | None:
    return None if path is None else load_profile(Path(path))
