import pytest

from cakeref.profile import Profile, ProfileStore
from cakeref.reading import Piece
from cakeref.referee import RoomCorrected
from cakeref.rules import Cell, Colour
from cakeref_calibration.palette import DEFAULT_SHADES
from tests.session.table import BLUE, RED, START, Shown, Webcam, observation_of, positions, watch

REPAINTED = DEFAULT_SHADES | {"red": (0.55, 0.45, 0.4)}


def shades(palette, colour):
    return {swatch.shade for swatch in palette.swatches if swatch.colour == colour}


def started(source, **options):
    session = watch([], source, **options)
    session.feeder.feed(Shown(observation_of(START.lab, shades=REPAINTED)))
    return session


def test_the_start_position_teaches_that_camera_and_the_next_game_has_it():
    started(Webcam())
    assert shades(watch([], Webcam()).feeder.profile.palette, RED) == {REPAINTED["red"]}
    assert watch([], Webcam("camera:other")).feeder.profile.palette.swatches == ()


def test_a_game_in_progress_teaches_nothing():
    assert watch(positions()[8:9], Webcam()).feeder.profile.palette.swatches == ()


@pytest.mark.parametrize("options", [{"source": None}, {"source": Webcam(), "profile": Profile()}])
def test_files_and_given_profiles_learn_but_are_never_saved(options):
    assert shades(started(**options).feeder.profile.palette, RED) == {REPAINTED["red"]}
    assert not ProfileStore().folder.exists()


def test_a_correction_teaches_and_undo_takes_the_lesson_back():
    session = started(Webcam())
    assert Piece("subject", BLUE) in [seen.piece for seen in session.snapshot().observation.detections]
    session.editor.do(RoomCorrected(Cell(0, 0), {RED: 1, Colour.PURPLE: 1}))
    assert shades(ProfileStore().load("camera:test").palette, Colour.PURPLE) == {DEFAULT_SHADES["blue"]}
    session.editor.undo()
    assert shades(ProfileStore().load("camera:test").palette, Colour.PURPLE) == set()


def test_a_newer_profile_is_reported_and_left_untouched():
    path = ProfileStore().path("camera:test")
    path.parent.mkdir(parents=True)
    path.write_text('{"cakeref_profile": 99}')
    session = started(Webcam())
    assert "newer" in session.snapshot().save_error
    assert (session.verdict.players, path.read_text()) == ((RED, BLUE), '{"cakeref_profile": 99}')
