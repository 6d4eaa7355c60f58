"""The functions that the `cakeref` package makes public. Each raises CakerefError for what the user can put right."""

from collections.abc import Mapping, Sequence
from os import PathLike

from cakeref.api.replay_result import Replay, replay_of
from cakeref.api.table_result import Table, table_of
from cakeref.house_file import load_house_rules
from cakeref.i18n import ENGLISH
from cakeref.i18n.wording import Wording
from cakeref.player_names import new_names
from cakeref.presenters.warnings import playback_warnings
from cakeref.profile import Profile, load_profile
from cakeref.record.file import already_exists
from cakeref.rules import Colour, Game, HouseRules
from cakeref.rules.arguments import checked
from cakeref.session.playback import Playback
from cakeref.sources import load_picture
from cakeref.storage import as_path

File = str | PathLike[str]


def read_picture(path: File, *, house: HouseRules | File | None = None, profile: File | None = None) -> Table:
    """The lab in a picture. Raises NoLabError if it shows none."""
    image, taught = load_picture(as_path("path", path)), _profile(profile) or Profile()
    return table_of(ENGLISH, taught.reader().read(image), _house(house))


def replay(
    source: File,
    *,
    players: Sequence[Colour] = (),
    names: Mapping[Colour, str | None] | None = None,
    house: HouseRules | File | None = None,
    profile: File | None = None,
    record: File | None = None,
    report: File | None = None,
    rejudge: bool = False,
) -> Replay:
    """Referees a video, a folder of photographs or videos, or a record. Neither `record` nor `report` may exist yet.

    A record gives its turns as they were judged. With `rejudge`, its readings are judged again.
    """
    colours = Game.start(players).colours if players else ()
    playback = Playback(
        as_path("source", source), colours, new_names(names), _house(house), _profile(profile), rejudge=rejudge
    )
    record = as_path("record", record) if record else None
    report = as_path("report", report) if report else None
    playback.claim_outputs(record, report, ())  # The other inputs exist, so the next check protects them.
    for path in (record, report):
        if path and path.exists():
            raise already_exists(path)
    with playback.run() as session:
        if report:
            from cakeref.report.page import write_report  # Jinja2 is slow to load

            write_report(ENGLISH, session, report)
        if session.save_error:
            raise session.save_error
        snapshot = session.snapshot()
        words = Wording.of(ENGLISH, snapshot.verdict, snapshot.names)
        return replay_of(snapshot.verdict, words, playback_warnings(words, playback, snapshot))


def _profile(path: File | None) -> Profile | None:
    return None if path is None else load_profile(as_path("profile", path))


def _house(house: HouseRules | File | None) -> HouseRules | None:
    return (
        load_house_rules(house) if isinstance(house, str | PathLike) else house and checked("house", house, HouseRules)
    )
