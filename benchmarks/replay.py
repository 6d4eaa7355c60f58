"""How soon a jump on the timeline of an hour's game shows its picture, and what filming costs the live preview.

Both use the real window. Use an idle machine:

    python -m benchmarks.replay [--only jumps filming]
"""

import argparse
import itertools
import math
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from PySide6.QtWidgets import QApplication

import cakeref
from benchmarks import films, long_games, videos
from benchmarks.window import FilmCamera, film, open_window, watch
from cakeref.i18n import ENGLISH
from cakeref.presenters.moments import picture_of
from cakeref.profile import Profile
from cakeref.record import Record
from cakeref.record.header import Video
from cakeref.session import Session
from cakeref.session.open_game import OpenedGame
from cakeref.sources import open_source

TURNS = 230  # as many as the simulated players make in an hour, which is far more than people do
JUMPS = 100
ROUNDS = 2
LONGEST_JUMP, MOST_LOST, MOST_MEGABYTES = 0.2, 0.1, 500


def filming(video: Path, scratch: Path) -> tuple[bool, Path]:
    """Whether the limits were met, and the film."""
    times, jpegs, _ = film(video, math.inf)
    shown: dict[bool, list[float]] = {False: [], True: []}
    for number, filmed in itertools.product(range(ROUNDS), shown):
        (folder := scratch / f"{number}-{filmed}").mkdir()
        session = Session.new(keep=folder / "game.cakeref", profile=Profile())
        window = open_window(film=filmed)
        shown[filmed].append(watch(window, session, FilmCamera(times, jpegs), times[-1]))
    without, with_film = map(statistics.mean, shown.values())
    made = next(folder.glob("*.mp4"))
    megabytes = made.stat().st_size / 1e6 * long_games.HOUR / times[-1]
    games = (cakeref.replay(one) for one in (folder / "game.cakeref", made))
    live, again = ([(turn.player, turn.majority, turn.game.lab) for turn in game.turns] for game in games)
    print(f"frames shown: {without:.1%} without a film, {with_film:.1%} with one")
    print(f"filming costs {1 - with_film / without:.1%} of them (at most {MOST_LOST:.0%})")
    print(f"the film takes {megabytes:.0f} MB an hour (at most {MOST_MEGABYTES})")
    print(f"it gives {sum(map(tuple.__eq__, live, again))} of the {len(live)} live turns again")
    return 1 - with_film / without < MOST_LOST and megabytes <= MOST_MEGABYTES, made


def jumps(video: Path, scratch: Path) -> bool:
    """The readings are simulated. The pictures and the hour of video are that video's, over and over."""
    with open_source(video) as source:
        images, seconds = [frame.image for frame in itertools.islice(source, 0, None, 20)], source.duration or 1
    long_games.record_turns(TURNS, path := scratch / "hour.cakeref", images)
    with closing(Record.open(path, write=True)) as record:
        length = record.observations[-1].reading.time
        hour = videos.write_repeated(video, math.ceil(length / seconds) + 1, scratch / "hour.mp4")
        record.amend(videos=(Video(hour.name, filmed=True),))
        record.commit()
        readings = len(record.observations)
    window = open_window()
    controller = window.context.game.open(ENGLISH, OpenedGame(Session.open(path)))
    window.screens.show_play()
    assert window.screens.play
    table, pictures, frames = window.screens.play.table, [], []

    def shows(position: int) -> bool:
        wanted = controller.snapshot.observations[picture_of(controller.view_state, position) or position]
        return table.picture is not None and table.picture.observation.reading == wanted.reading

    controller.seek(0)
    _seconds_until(lambda: controller.replay.frame is not None, time.perf_counter())
    for position in random.Random(0).sample(controller.view_state.stops[1:-1], JUMPS):
        start, painted = time.perf_counter(), table.frames_shown
        controller.seek(position)
        pictures.append(_seconds_until(lambda: shows(position) and table.frames_shown > painted, start))  # noqa: B023
        frames.append(_seconds_until(lambda: controller.replay.frame is not None, start))
    window.close()
    print(f"{TURNS} turns, {readings} readings, {length / 60:.0f} minutes, {path.stat().st_size / 1e6:.0f} MB")
    for what, waits in (("its picture", pictures), ("the video's frame", frames)):
        print(f"a jump shows {what} after {statistics.median(waits):.3f} s, and {max(waits):.3f} s at most")
    return max(pictures) <= LONGEST_JUMP


def _seconds_until(done: Callable[[], bool], start: float) -> float:
    while not done():
        QApplication.processEvents()
        time.sleep(0.001)
    return time.perf_counter() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=("jumps", "filming"), default=["jumps", "filming"])
    parser.add_argument("--films", type=Path, default=films.FOLDER, help="the folder for the simulated film")
    arguments = parser.parse_args()
    application, met, video = QApplication([]), True, films.three_busy_turns_1080p30(arguments.films)
    with tempfile.TemporaryDirectory() as scratch:
        if "filming" in arguments.only:
            met, video = filming(video, Path(scratch))
        if "jumps" in arguments.only:
            met &= jumps(video, Path(scratch))
    application.quit()
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
