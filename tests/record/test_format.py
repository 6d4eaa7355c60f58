import math
import shutil
from contextlib import closing
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest

from cakeref.reading import Reading, RoomReading
from cakeref.record import GameSummary, Record, RecordHeader, stored_verdict
from cakeref.record.file import RecordFile
from cakeref.record.stored_readings import StoredDetectedPiece, StoredObservation, StoredRoom
from cakeref.referee import EVENT_TYPES, Notice, Ruling, Seen, Step, TrackingGap, Turn, Verdict
from cakeref.rules import Foul, Game
from cakeref.sources import save_picture
from cakeref.vision import DetectedPiece, Observation
from cakeref_calibration.view import View
from cakeref_training import labels
from tests.record.every_entry import BLUE, ENTRIES, ENTRIES_2, HOUSE, OBSERVATION, RED, VERDICT

EARLIER = GameSummary((RED, BLUE), 3, {RED: 1, BLUE: 2}, True, (BLUE,))


@pytest.fixture
def version_1(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("version-1.cakeref"), tmp_path))


@pytest.fixture
def version_2(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("version-2.cakeref"), tmp_path))


def test_a_version_1_file_still_means_the_same(version_1):
    with closing(Record.open(version_1)) as record:
        assert tuple(record.entries.values()) == ENTRIES
        assert (record.header.house, record.header.names) == (HOUSE, {RED: '<b>Ž&"x'})
        assert (record.header.players, record.header.camera) == ((BLUE, RED), "camera:test")
        assert record.picture(0).image.shape == (36, 64, 3)


def write_everything(path):
    with closing(Record(RecordHeader.now(HOUSE))) as record:
        for number, entry in enumerate(ENTRIES_2):
            record.append(entry, same_edit=number == 2)
        record.set_verdict(VERDICT)
        record.set_earlier(EARLIER)
        record.save_as(path)
    return path


def test_everything_is_still_written_as_in_version_2(version_2, tmp_path):
    new = write_everything(tmp_path / "new.cakeref")
    with closing(RecordFile.open(version_2)) as kept, closing(RecordFile.open(new)) as written:
        assert written.entries() == kept.entries()
        assert written.facts() | kept.facts("heading") == kept.facts()


def test_a_version_2_file_still_means_the_same(version_2):
    with closing(Record.open(version_2)) as record:
        assert (tuple(record.entries.values()), record.same_edit) == (ENTRIES_2, {3})
        assert (record.verdict, record.earlier) == (VERDICT, EARLIER)


def test_every_kind_of_event_is_in_the_kept_file():
    assert {type(entry) for entry in ENTRIES_2} == {*EVENT_TYPES.values(), Observation} - {Seen}


@pytest.mark.parametrize("kind", [Verdict, Turn, Step, Ruling, Notice, TrackingGap, Game, Foul])
def test_no_field_of_a_verdict_is_left_out(kind):
    stored = getattr(stored_verdict, f"Stored{kind.__name__}").__struct_fields__
    assert {field.name for field in fields(kind)} - {"house"} <= set(stored)


@pytest.mark.parametrize(
    ("stored", "kinds"),
    [
        (StoredRoom, [RoomReading]),
        (StoredDetectedPiece, [DetectedPiece]),
        (StoredObservation, [Observation, Reading, View]),
    ],
)
def test_no_field_of_an_observation_is_left_out(stored, kinds):
    names = {field.name for kind in kinds for field in fields(kind)} - {"reading", "view"}
    assert names == set(stored.__struct_fields__)


def test_an_estimate_that_is_no_number_does_not_spoil_the_record(tmp_path):
    with closing(Record(RecordHeader.now(HOUSE))) as record:
        record.append(
            replace(OBSERVATION, detections=(replace(OBSERVATION.detections[0], shade=(math.nan, 0.0, 0.0)),))
        )
        record.save_as(tmp_path / "game.cakeref")
    with closing(Record.open(tmp_path / "game.cakeref")) as record:
        assert record.observations[0].reading == OBSERVATION.reading


def test_labelled_pictures_of_version_1_still_load_and_newer_ones_are_refused(tmp_path):
    path = Path(shutil.copy(Path(__file__).with_name("labelled-1.json"), tmp_path))
    save_picture(path.with_suffix(".jpg"), np.zeros((180, 320, 3), np.uint8))
    _, label = labels.load(path)
    assert (label.view.size, label.view.bend, label.view.homography[2]) == ((320, 180), 0.05, 80)
    assert [(room.x, room.subjects, room.cakes, room.tokens) for room in label.rooms] == [
        (-1, {"red": 1}, {}, []),
        (1, {}, {"blue": 1}, ["cube"]),
    ]
    assert label.pieces[0] == labels.LabelledPiece("subject", "purple", (62.5, 90.0), 1, -1)
    path.write_text(path.read_text().replace('"format": 1', f'"format": {labels.FORMAT + 1}'))
    with pytest.raises(ValueError, match="newer cakeref"):
        labels.load(path)
