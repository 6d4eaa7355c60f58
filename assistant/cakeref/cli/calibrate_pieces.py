"""`cakeref calibrate pieces`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cakeref import vision
from cakeref.cli.calibrate import earlier_profile
from cakeref.cli.console import progress_bar, show, tell
from cakeref.cli.lesson_file import load_rooms, rooms_file
from cakeref.i18n import Translator
from cakeref.profile import save_profile
from cakeref.sources import load_picture


def learn_pieces(tr: Translator, pictures: Sequence[str], out: str) -> None:
    # `lessons/*` names each picture and its file of rooms.
    pictures = [one for one in dict.fromkeys(pictures) if not any(_is_beside(one, other) for other in pictures)]
    profile = earlier_profile(out, [*pictures, *(str(rooms_file(picture)) for picture in pictures)])
    lessons = [vision.Lesson(picture, load_picture(picture), load_rooms(rooms_file(picture))) for picture in pictures]
    with progress_bar(tr("Learning your pieces")) as advance:
        result = vision.teach_pieces(lessons, profile.reader(), advance)
    save_profile(replace(profile, palette=result.palette, pieces=result.pieces), out)
    counts = {"file": out, "right": result.rooms_right, "rooms": result.rooms}
    if result.improved:
        text = tr(
            "Saved in {file}. Rooms read right in these pictures: {right} of {rooms}, and {before} before.",
            before=result.rooms_right_before,
            **counts,
        )
    else:
        text = tr(
            "{file} keeps what it knew, because these pictures did not improve it. "
            "Rooms read right in them: {right} of {rooms}.",
            **counts,
        )
    show(text)
    for warning in result.warnings:
        tell(tr.say(warning))


def _is_beside(name: str, picture: str) -> bool:
    return name != picture and Path(name) == rooms_file(picture)
