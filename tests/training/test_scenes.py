import cv2
import numpy as np
import pytest

from cakeref_calibration.view import hex_norm, plane_point
from cakeref_models.outputs import KINDS
from cakeref_training.labels import cover_of, hidden_share
from cakeref_training.scenes import pieces, small_things
from cakeref_training.scenes.camera import webcam
from cakeref_training.scenes.layout import TableObject, set_table
from cakeref_training.scenes.meshes import placed, prism, rectangle
from cakeref_training.scenes.overlays import obstruct
from cakeref_training.scenes.pieces import paints
from cakeref_training.scenes.render import render
from cakeref_training.scenes.sensor import compress_as_video
from cakeref_training.validation import validation_scene


def test_a_scene_depends_on_its_number_alone(scene):
    image, label = validation_scene("plain", 0)
    assert (image == scene[0]).all()
    assert label == scene[1]


def test_every_piece_stands_in_the_room_of_its_label(scene):
    _, label = scene
    inside = [piece for piece in label.pieces if piece.row is not None]
    assert len(label.rooms) == 15
    assert inside
    assert all(hex_norm(label.view.to_plane(p.foot) - plane_point((p.row, p.x))) < 1 for p in inside)


def test_a_piece_is_labelled_hidden_only_if_it_cannot_be_seen():
    rng = np.random.default_rng(0)
    table = set_table(rng, paints(rng, repainted=False), start=True, natural=True)
    camera = webcam(rng, table.centres, (80, 89), (640, 480))
    covered, clear = table.objects[0], next(thing for thing in table.objects if thing.cell[0] == 2)
    lid = placed(prism(rectangle(1.2, 1.2), 0, 1, (90, 90, 90)), None, (*covered.at, 0))
    table.objects = [covered, clear, TableObject("clutter", lid, covered.at, 0.6)]
    _, label = render(rng, table, camera, [], glare=False)
    assert [piece.hidden for piece in label.pieces] == [True, False]


@pytest.mark.parametrize("kind", ["glados", "orange_portal", "small thing"])
def test_things_of_every_form_rest_on_the_table_and_fit_a_room(kind):
    rng = np.random.default_rng(0)
    for _ in range(150):
        mesh, radius = (
            small_things.small_thing(rng, [np.zeros(3)]) if kind == "small thing" else pieces.token(rng, kind)
        )
        assert np.isfinite(mesh).all()
        assert mesh[..., 2].min() == pytest.approx(0, abs=0.03)
        assert radius < 0.8
        assert radius or mesh[..., 2].max() < 0.08  # only what is flat may lie under pieces


def test_small_things_and_fallen_pieces_are_labelled():
    rng = np.random.default_rng(1)
    table = set_table(rng, paints(rng, repainted=False), start=False, natural=True, clumsiness=1, small_things=3)
    _, label = render(rng, table, webcam(rng, table.centres, (80, 89), (640, 480)), [], glare=False)
    assert 0 < len(label.small_things) <= 3  # a full room has no place for one
    assert {piece.kind for piece in label.pieces} <= set(KINDS)
    assert {piece.fallen for piece in label.pieces if piece.kind == "subject" and piece.row is not None} == {True}


def test_cover_is_labelled_over_rooms_and_empty_places_but_not_over_pieces():
    rng = np.random.default_rng(0)
    table = set_table(rng, paints(rng, repainted=False), start=True, natural=True)
    table.objects = [thing for thing in table.objects if thing.cell]
    for at in map(plane_point, [(0, 8), (0, 10)]):
        table.objects.append(
            TableObject("clutter", placed(prism(rectangle(2, 2), 0, 0.1, (9, 9, 9)), None, (*at, 0)), at, 1)
        )
    _, label = render(rng, table, webcam(rng, np.r_[table.centres, [at]], (80, 89), (640, 480)), [], glare=False)
    covered = {(room.row, room.x): room.covered for room in label.rooms}
    assert covered[0, 8] > 0.9
    assert hidden_share(cover_of(label), label.view, at) > 0.9
    assert covered[0, 0] == covered[2, 0] == 0


@pytest.mark.parametrize("window", [False, True], ids=["cut-out", "window"])
def test_an_overlay_is_labelled_as_cover_only_where_it_changed_the_picture(scene, window):
    rng, added = np.random.default_rng(0), 0
    for _ in range(6):
        image, label = obstruct(rng, *scene, window)
        new = cover_of(label) - cover_of(scene[1]) > 0.5
        changed = cv2.resize(cv2.absdiff(image, scene[0]).max(2), new.shape[::-1], interpolation=cv2.INTER_AREA) > 0
        assert (new & ~changed).sum() <= 0.02 * new.sum()
        added += new.sum()
    assert added


def test_video_compression_keeps_an_odd_size_and_loses_only_detail(scene):
    image = scene[0][:301, :401]
    compressed = compress_as_video(np.random.default_rng(0), image)
    assert compressed.shape == image.shape
    assert 0 < cv2.absdiff(image, compressed).mean() < 8
