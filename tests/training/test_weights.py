"""The shipped weights on renders that they were not trained on."""

import numpy as np
import pytest

from cakeref.vision import Reader
from cakeref.vision.detection.crops import Pyramid, wall_whites
from cakeref.vision.detection.tile_detection import detect_tiles
from cakeref_calibration.view import plane_point
from cakeref_training.evaluate import seen_pieces, true_pieces
from cakeref_training.scenes import pieces, props, small_things
from cakeref_training.scenes.camera import webcam
from cakeref_training.scenes.layout import TableLayout, TableObject, lab_shape
from cakeref_training.scenes.meshes import placed
from cakeref_training.scenes.pieces import paints
from cakeref_training.scenes.render import render
from cakeref_training.scenes.sensor import develop
from cakeref_training.scenes.tiles import random_face


def test_the_shipped_weights_read_the_generator(scene):
    assert seen_pieces(Reader().read(scene[0])) == true_pieces(scene[1])


def empty_lab(seed):
    rng = np.random.default_rng([30, seed])
    return rng, TableLayout({cell: random_face(rng) for cell in lab_shape(rng, 0)})


def stand(table, kind, mesh, cell):
    table.objects.append(TableObject(kind, placed(mesh, None, (*plane_point(cell), 0)), plane_point(cell), 0.3, cell))


def photograph(rng, table):
    camera = webcam(rng, table.centres, (60, 85), (1280, 720))
    image, label = render(rng, table, camera, [], glare=False)
    return develop(rng, image, camera.size, 0.3), label


def test_dice_in_the_players_colours_are_not_pieces():
    rng, table = empty_lab(0)
    for cell, paint in zip(table.faces, paints(rng, repainted=False) * 4, strict=False):
        stand(table, "clutter", small_things.die(rng, paint.rgb), cell)
    seen = seen_pieces(Reader().read(photograph(rng, table)[0]))
    assert len(seen) == 15
    assert not any(seen.values())


@pytest.mark.parametrize("kind", ["glados", "orange_portal", "blue_portal"])
def test_tokens_of_unknown_look_are_not_subjects_or_cakes(kind):
    rng, table = empty_lab(1)
    for cell in table.faces:
        stand(table, kind, pieces.token(rng, kind)[0], cell)
    rooms = Reader().read(photograph(rng, table)[0]).reading.rooms
    assert len(rooms) == 15
    assert not any(room.subjects or room.cakes for room in rooms)


@pytest.mark.parametrize("make", [props.mug, props.card])
def test_a_room_under_something_is_covered_and_rooms_far_from_it_are_not(make):
    rng, table = empty_lab(2)
    stand(table, "clutter", make(rng)[0], (0, 8))
    image, label = photograph(rng, table)
    picture, far = Pyramid(image), [cell for cell in table.faces if cell[1] < 4]
    looks = detect_tiles(picture, label.view, [(0, 8), *far], wall_whites(picture, label.view, far)[0])
    assert looks[0, 8].covered > 0.3
    assert max(looks[cell].covered for cell in far) < 0.05
