import json

import cv2
import pytest

from cakeref.referee import Answer
from cakeref.rules import Cell, Token
from cakeref.session import Keep, Session
from cakeref.sources import ConnectionState, open_source
from tests.session.table import BLUE, RED, frames, jumped, watch
from tests.web.browser import TV, chromium, needs_chromium, sees, set_hidden, tap, write_fake_camera
from tests.web.phones import wait_for

pytestmark = needs_chromium
TURNS, SECONDS = 3, 75  # of the sample evening, whose first foul is in the third turn
WATCH_THE_ORDER = """
window.asked = [];
navigator.wakeLock.request = async () => (asked.push("wake lock"), { release() {} });
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = (wanted) => (asked.push(wanted.video), open(wanted));
"""


@pytest.fixture
def fake_camera(evening_video, tmp_path):
    path = tmp_path / "camera.mjpeg"
    yield lambda seconds: write_fake_camera(evening_video, seconds, path)
    path.unlink()  # It is large.


@pytest.fixture
def watched(serve):
    return serve(Session.new(keep=Keep.TEMPORARY), by_phone=True)


def told(turns):
    return [
        (turn["player"], turn["majority"], turn["cards"], turn["rooms"], [foul["rule"] for foul in turn["fouls"]])
        for turn in turns[:TURNS]
    ]


def test_a_phone_gives_the_same_turns_as_the_file_while_another_answers_a_foul(
    serving, start, fake_camera, evening_video, tmp_path
):
    from_file = json.loads(start("replay", evening_video, "--json").communicate()[0])
    served = serving("--record", "phone.cakeref")
    with chromium(fake_camera(SECONDS)) as camera_browser:
        player = camera_browser.open(served.players)
        camera = camera_browser.open(served.camera)
        tap(camera, "Start camera")
        sees(camera, "The lab is found")
        tap(player, "Purple")
        sees(player, "Foul: Blue moved too far")
        player.wait_for_function("() => [...document.images].filter((one) => one.naturalWidth).length === 2")
        tap(player, "Let it stand")
        sees(player, "It is your turn.")
        from_phone = served.stop()
        sees(camera, "There is no connection to the computer")
    assert told(from_phone["turns"]) == told(from_file["turns"]) and from_phone["gaps"] == []
    with Session.open(tmp_path / "phone.cakeref") as session:
        assert session.verdict.turns[TURNS - 1].rulings[0].answer is Answer.LET_STAND


def test_the_camera_survives_a_lock_a_wifi_drop_and_a_second_phone(watched, fake_camera):
    def connection_is(state):
        return lambda: camera.wait_for_timeout(50) or watched.game.source_status.connection is state

    with chromium(fake_camera(1)) as browser:
        camera = browser.open(watched.camera, script=WATCH_THE_ORDER)
        assert camera.get_by_role("button").all_inner_texts() == ["Start camera", "Take a photo"]
        tap(camera, "Start camera")
        sees(camera, "The lab is found")
        set_hidden(camera, True)
        wait_for(connection_is(ConnectionState.LOST))
        set_hidden(camera, False)
        sees(camera, "Nothing was sent while this page was out of sight")
        wait_for(connection_is(ConnectionState.LIVE))
        lock, rear, lock_again, same_lens = camera.evaluate("asked")
        assert lock == lock_again == "wake lock" and rear["facingMode"] == {"ideal": "environment"}
        assert same_lens["deviceId"]["exact"]

        camera.context.set_offline(True)
        sees(camera, "There is no connection to the computer")
        camera.context.set_offline(False)
        sees(camera, "The connection was lost for a while")

        second = browser.open(watched.camera)
        for answer in ("Cancel", "Take over"):
            assert camera.locator("#stop").is_visible()
            tap(second, "Start camera")
            tap(second, answer)
        sees(camera, "Another phone is the camera.")
        sees(second, "The lab is found")
        second.evaluate("() => { const now = Date.now; Date.now = () => now() + 60_000 }")
        tap(second, "The preview is dark to keep the phone cool. Tap to see it.")
        assert not second.locator("#shade").is_visible()
        watched.server.new_codes()
        sees(second, "Scan the code on the computer again")


def test_a_black_camera_sends_nothing_and_is_opened_again(watched, tmp_path):
    black = cv2.imencode(".jpg", frames(jumped())[0].image * 0)[1].tobytes()
    (tmp_path / "black.mjpeg").write_bytes(black * 2)
    with chromium(tmp_path / "black.mjpeg") as browser:
        camera = browser.open(watched.camera, script=WATCH_THE_ORDER)
        tap(camera, "Start camera")
        sees(camera, "The camera gives no picture")
        assert len(camera.evaluate("asked")) > 2 and watched.loop.source.newest() is None


def test_where_the_camera_is_refused_a_photo_still_works(watched, evening_video, tmp_path):
    with open_source(evening_video) as video:
        cv2.imwrite(str(tmp_path / "photo.jpg"), next(iter(video)).image)
    refuse = "navigator.mediaDevices.getUserMedia = async () => { throw new DOMException('', 'NotAllowedError') }"
    with chromium() as browser:
        camera = browser.open(watched.camera, script=refuse)
        tap(camera, "Start camera")
        sees(camera, "The browser may not use the camera")
        sees(camera, "You can also tap “Take a photo”")
        with camera.expect_file_chooser() as chooser:
            tap(camera, "Take a photo")
        chooser.value.set_files(tmp_path / "photo.jpg")
        sees(camera, "The photo has arrived")
        sees(camera, "Ready for the first move")
    assert len(watched.snapshot.verdict.players) == 4


def test_a_player_follows_the_game_and_corrects_a_room(serve):
    name = "<img src=x onerror=alert(1)>"
    served = serve(watch(jumped()[:1], keep=Keep.TEMPORARY, players=[RED, BLUE], names={RED: name}))
    with chromium() as browser:
        page, tv = browser.open(served.players), browser.open(served.players, TV, "cs-CZ", color_scheme="dark")
        tap(page, name)
        page.reload()
        sees(page, "It is your turn.")
        sees(page, f"{name} to play")
        page.locator('[data-room="1,5"]').click()
        tap(page, "Correct this room…")
        tap(page, "+ Cakes: Blue")
        page.get_by_role("checkbox", name="Cube").check()
        tap(page, "Save")
        sees(page, "1 blue cake")
        room = served.snapshot.verdict.game.lab[Cell(1, 5)]
        assert (room.cakes, room.tokens) == ((BLUE,), {Token.CUBE})

        set_hidden(page, True)
        wait_for(lambda: page.wait_for_timeout(50) or served.server.visitors.players == 1)
        served.show(*frames(jumped()[1:], 1))
        sees(tv, "Faul")
        set_hidden(page, False)
        sees(page, "Foul: ")
        fits = "(one) => [one.scrollWidth - one.clientWidth, one.scrollHeight - one.clientHeight]"
        assert page.locator("html").evaluate(fits)[0] == 0 and tv.locator("html").evaluate(fits) == [0, 0]
        with page.expect_download() as download:
            page.get_by_role("link", name="Save the report").click()
        assert "Game report" in download.value.path().read_text("utf-8")

        sent = [request.all_headers() for request in browser.requests if "events" not in request.url]
        origin, key = served.players.rsplit("/", 2)[:2]
        assert all(request.url.startswith(served.players) for request in browser.requests)
        assert not any(key in headers.get("referer", "") for headers in sent)
        assert {headers["origin"] for headers in sent if "origin" in headers} == {origin}
        served.server.new_codes()
        sees(page, "Scan the code on the computer again")
