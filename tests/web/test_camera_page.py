import io
import json
import time

import cv2
import numpy as np
import PIL.Image
import pytest

from cakeref.reading import Cause
from cakeref.session import Keep, Session, feeder
from cakeref.sources import ConnectionState, limits, open_source, phone
from tests.web.phones import connect, fetch, wait_for


def jpeg(image):
    return cv2.imencode(".jpg", image)[1].tobytes()


GREY = jpeg(np.full((90, 160, 3), 128, np.uint8))


@pytest.fixture
def watched(serve):
    return serve(Session.new(keep=Keep.TEMPORARY), by_phone=True)


@pytest.fixture(scope="module")
def start_position(evening_video):
    with open_source(evening_video) as video:
        return next(iter(video)).image


def post(served, body, kind="frame", phone="one"):
    return fetch(f"{served.camera}{kind}?phone={phone}", body)


def stream_until(served, image, condition):
    def sent():
        time.sleep(0.1)
        return condition(json.loads(post(served, jpeg(image)).body))

    wait_for(sent)


def test_the_reply_advises_and_a_turned_phone_keeps_the_game(watched, start_position):
    stream_until(watched, np.zeros_like(start_position), lambda reply: "light" in reply["advice"].lower())
    stream_until(watched, start_position, lambda reply: reply["found"] and watched.snapshot.verdict.game)
    before, turned = watched.snapshot.verdict, cv2.rotate(start_position, cv2.ROTATE_90_CLOCKWISE)

    def read_afresh(_):
        seen = watched.game.source_status.observation
        return seen.view.size == turned.shape[1::-1] and not any(room.covered for room in seen.reading.rooms)

    stream_until(watched, turned, read_afresh)
    after = watched.snapshot.verdict
    assert after.game.lab == before.game.lab and not after.rulings and not after.all_turns


def test_silence_is_a_gap_and_the_next_frame_ends_it(watched, start_position, monkeypatch):
    stream_until(watched, start_position, lambda _: watched.snapshot.verdict.game)
    with monkeypatch.context() as quick:
        quick.setattr(phone, "SILENT_SECONDS", 0.2)
        quick.setattr(feeder, "NO_PICTURE_AFTER", 0.3)
        wait_for(lambda: watched.snapshot.verdict.gaps and watched.game.source_status.connection_error)
    assert watched.snapshot.verdict.gaps[0].cause is Cause.NO_PICTURE
    assert "The phone has stopped sending" in watched.state()["warnings"]
    stream_until(watched, start_position, lambda _: not any(gap.ongoing for gap in watched.snapshot.verdict.gaps))
    wait_for(lambda: watched.game.source_status.connection is ConnectionState.LIVE)


def test_a_photo_is_turned_upright_and_silence_after_it_is_no_gap(watched, start_position, monkeypatch):
    monkeypatch.setattr(phone, "SILENT_SECONDS", 0.05)
    monkeypatch.setattr(feeder, "NO_PICTURE_AFTER", 0.05)
    file, exif = io.BytesIO(), PIL.Image.Exif()
    exif[0x0112] = 6
    PIL.Image.fromarray(np.rot90(start_position[..., ::-1])).save(file, "JPEG", exif=exif, quality=92)
    reply = json.loads(post(watched, file.getvalue(), "photo").body)
    assert reply["found"] and reply["news"] == "Ready for the first move"
    time.sleep(0.5)
    snapshot = watched.snapshot
    assert snapshot.observation.view.size == start_position.shape[1::-1] and snapshot.verdict.gaps == ()
    assert watched.game.source_status.connection is ConnectionState.LIVE


def test_a_second_phone_must_ask_to_take_over(watched):
    phones = ["one", "two", "one", "two&take-over", "one", "two"]
    assert [post(watched, GREY, phone=one).status for one in phones] == [200, 409, 200, 200, 409, 200]
    watched.server.new_codes()
    assert post(watched, GREY, phone="three").status == 200


def test_a_game_with_another_source_tells_the_phone_so(fouled):
    assert "not using this phone" in json.loads(post(fouled, GREY).body)["advice"]


@pytest.mark.parametrize("kind", ["frame", "photo"])
@pytest.mark.parametrize("body", [b"", b"hello", GREY[:300]], ids=["empty", "text", "cut off"])
def test_what_is_no_picture_is_refused_with_the_cause(watched, kind, body):
    reply = post(watched, body, kind)
    assert reply.status == 422 and reply.text.startswith("phone: ")
    assert watched.loop.source.newest() is None


def test_too_many_pixels_are_refused(watched, monkeypatch):
    monkeypatch.setattr(limits, "PHONE_PHOTO_MEGAPIXELS", 3)
    large = jpeg(np.zeros((1600, 2000, 3), np.uint8))
    assert "The limit is 2.1 megapixels" in post(watched, large).text
    assert "The limit is 3 megapixels" in post(watched, large, "photo").text


def test_too_many_bytes_are_refused_before_they_are_sent_and_a_stalled_frame_holds_up_nothing(watched):
    path = "/" + watched.camera.split("/", 3)[3] + "frame?phone=one"
    stalled, large = connect(watched.camera), connect(watched.camera)
    for connection, length in ((stalled, 1000), (large, 5_000_000)):
        connection.request("POST", path, headers={"Content-Length": str(length)})
    replies = [large.getresponse().status, post(watched, GREY).status]
    stalled.close()
    large.close()
    assert replies == [413, 200] and watched.loop.source.newest(timeout=60)
