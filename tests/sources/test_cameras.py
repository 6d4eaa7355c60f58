"""No test machine has a camera, so these tests fake OpenCV's capture and the system's list of cameras."""

import platform
import sys
import threading
import time
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest

from cakeref.sources import ConnectionState, SourceError, camera, list_cameras, live, open_source
from tests.sources.servers import until

MJPG, YUYV = (int.from_bytes(code, "little") for code in (b"MJPG", b"YUYV"))


class Webcam:
    """Gives 5 frames a second at 1080p unless it is asked for MJPG, and repeats its last frame once unplugged."""

    def __init__(self, name, index, path, pid=1):
        self.name, self.index, self.path, self.vid, self.pid = name, index, path, 0x046D, pid
        self.has_mjpg, self.busy, self.noisy, self.fails_when_gone = True, False, True, False
        self.may_open = threading.Event()
        self.may_open.set()
        self.captures = []
        self.most_rate, self.slow_frames = 30, 0  # A dim room limits the rate, and the first frames may be slow.


class Capture:
    def __init__(self, plugged_in, index, api):
        self.plugged_in, self.index, self.api = plugged_in, index, api
        self.webcam = next(webcam for webcam in plugged_in if webcam.index == index)
        self.webcam.captures.append(self)
        self.thread = threading.current_thread()
        self.settings = {cv2.CAP_PROP_FOURCC: YUYV}
        self.count, self.released = 0, False
        self.webcam.may_open.wait()

    def isOpened(self):
        return not self.webcam.busy

    def set(self, setting, value):
        if self.api == cv2.CAP_DSHOW:
            self.settings[cv2.CAP_PROP_FOURCC] = YUYV
        if setting != cv2.CAP_PROP_FOURCC or self.webcam.has_mjpg:
            self.settings[setting] = value

    def get(self, setting):
        return self.settings[setting]  # Like DirectShow, it reports the rate that was asked for.

    def real_rate(self):
        if self.count < self.webcam.slow_frames:
            return 4
        uncompressed = 5 if self.settings[cv2.CAP_PROP_FRAME_HEIGHT] > 720 else 10
        return min(self.webcam.most_rate, 30 if self.settings[cv2.CAP_PROP_FOURCC] == MJPG else uncompressed)

    def read(self):
        time.sleep(0.005)
        plugged = self.webcam in self.plugged_in and self.webcam.index == self.index
        if not plugged and self.webcam.fails_when_gone:
            return False, None
        self.count += plugged and self.webcam.noisy
        shape = self.settings[cv2.CAP_PROP_FRAME_HEIGHT], self.settings[cv2.CAP_PROP_FRAME_WIDTH], 3
        return True, np.broadcast_to(np.uint8(self.count % 256), shape)

    def release(self):
        self.released = True


@pytest.fixture
def plugged_in(monkeypatch):
    """The cameras that are plugged in."""
    webcams = [Webcam("Laptop", 70, "socket-a"), Webcam("Logitech C920", 72, "socket-b", pid=2)]
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", lambda api: list(webcams))
    monkeypatch.setattr(cv2, "VideoCapture", lambda index, api: Capture(webcams, index, api))
    monkeypatch.setattr(camera, "FROZEN_SECONDS", 0.1)
    monkeypatch.setattr(camera, "NO_PICTURE_SECONDS", 0.1)
    return webcams


@pytest.fixture
def camera_time(monkeypatch, plugged_in):
    """Time passes only as frames are read, at the camera's real rate."""
    clock, read = SimpleNamespace(now=0.0), Capture.read

    def timed_read(capture):
        clock.now += 1 / capture.real_rate()
        return read(capture)

    monkeypatch.setattr(Capture, "read", timed_read)
    monkeypatch.setattr(camera.CameraSource, "_now", lambda _: clock.now)


@pytest.fixture
def mac(monkeypatch, plugged_in):
    device = SimpleNamespace(status=0, asked_on=[])
    device.authorizationStatusForMediaType_ = lambda _: device.status
    device.requestAccessForMediaType_completionHandler_ = lambda *_: device.asked_on.append(threading.current_thread())
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    monkeypatch.setitem(sys.modules, "AVFoundation", SimpleNamespace(AVCaptureDevice=device, AVMediaTypeVideo="vide"))
    return device


def test_cameras_have_names_and_keep_their_ids_when_replugged(plugged_in):
    before = {found.name: found.id for found in list_cameras()}
    plugged_in[0].index, plugged_in[1].index, plugged_in[1].path = 73, 71, "socket-c"
    assert list(before) == ["Laptop", "Logitech C920"]
    assert {found.name: found.id for found in list_cameras()} == before


@pytest.mark.parametrize("text", ["logitech c920", "72", "/dev/video72", "camera:Logitech C920[046d-0002]"])
def test_a_camera_opens_by_name_number_or_id(plugged_in, text):
    with open_source(text) as source:
        source.wait()
    assert (source.name, source.identity) == ("Logitech C920", list_cameras()[1].id)
    assert plugged_in[1].captures[0].released


def test_an_absent_camera_is_named(plugged_in):
    with pytest.raises(SourceError, match="5: no such camera"):
        open_source("5")


def test_two_of_one_model_are_not_confused(plugged_in):
    plugged_in.append(Webcam("Logitech C920", 74, "socket-c", pid=2))
    _, first, second = list_cameras()
    assert (first.name, second.name) == ("Logitech C920 (1)", "Logitech C920 (2)")
    plugged_in.pop()
    with open_source(second) as source, pytest.raises(SourceError, match="not connected"):
        source.wait()
    with open_source(first) as source:
        source.wait()


@pytest.mark.parametrize(
    ("system", "api"), [("Linux", cv2.CAP_V4L2), ("Windows", cv2.CAP_DSHOW), ("Darwin", cv2.CAP_AVFOUNDATION)]
)
def test_each_system_gets_its_back_end_and_mjpg(plugged_in, camera_time, mac, monkeypatch, system, api):
    mac.status = 3
    monkeypatch.setattr(platform, "system", lambda: system)
    with open_source("Laptop") as source:
        source.wait()
    assert plugged_in[0].captures[0].api == api
    assert source.mode == "1920x1080 MJPG 30 fps"


@pytest.mark.parametrize("system", ["Linux", "Windows"])
@pytest.mark.parametrize(
    ("traits", "mode"),
    [
        ({"has_mjpg": False}, "1280x720 YUYV 10 fps"),
        ({"most_rate": 7}, "1920x1080 MJPG 7 fps"),
        ({"most_rate": 1}, "1920x1080 MJPG 1 fps"),
        ({"slow_frames": 7}, "1920x1080 MJPG 30 fps"),
    ],
    ids=["uncompressed", "dim room", "dark room", "warming up"],
)
def test_only_a_camera_that_gains_by_it_gives_a_smaller_picture(
    plugged_in, camera_time, monkeypatch, system, traits, mode
):
    monkeypatch.setattr(platform, "system", lambda: system)
    vars(plugged_in[0]).update(traits)
    with open_source("Laptop") as source:
        first = next(iter(source))
        until(lambda: source.mode == mode)
    assert mode.startswith(f"{first.image.shape[1]}x")


def test_a_camera_is_not_opened_again_while_a_closed_source_is_still_opening_it(plugged_in, monkeypatch):
    monkeypatch.setattr(live, "CLOSE_SECONDS", 0)
    laptop = plugged_in[0]
    laptop.may_open.clear()
    with open_source("Laptop"):
        until(lambda: laptop.captures)
    with open_source("Laptop") as second, open_source("Logitech C920") as other:
        other.wait()
        opened_meanwhile = len(laptop.captures)
        laptop.may_open.set()
        second.wait()
        assert (opened_meanwhile, [capture.released for capture in laptop.captures]) == (1, [True, False])


def test_exposure_and_white_balance_are_not_locked(plugged_in):
    with open_source("Laptop") as source:
        source.wait()
    locks = {cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_EXPOSURE, cv2.CAP_PROP_AUTO_WB, cv2.CAP_PROP_WB_TEMPERATURE}
    assert not locks & set(plugged_in[0].captures[0].settings)


def test_frames_do_not_queue(plugged_in):
    with open_source("Laptop") as source:
        frames = iter(source)
        first = int(next(frames).image[0, 0, 0])
        until(lambda: plugged_in[0].captures[0].count > first + 10)
        assert next(frames).image[0, 0, 0] >= first + 10


@pytest.mark.parametrize("fails_when_gone", [False, True])
def test_unplugging_is_noticed_and_replugging_goes_on(plugged_in, fails_when_gone):
    plugged_in[1].fails_when_gone = fails_when_gone
    with open_source("Logitech C920") as source:
        frames = iter(source)
        before = next(frames)
        webcam = plugged_in.pop()
        until(lambda: source.connection is ConnectionState.LOST)
        assert source.connection_error == "Logitech C920: the camera is not connected."
        webcam.index, plugged_in[0].index = 70, 72
        plugged_in.append(webcam)
        until(lambda: source.connection is ConnectionState.LIVE)
        assert next(frames).time > before.time
    assert [capture.index for capture in webcam.captures] == [72, 70]
    assert plugged_in[0].captures == []
    assert source.warnings == ["Logitech C920: the camera is not connected."]


def test_a_virtual_camera_with_a_still_picture_is_reopened_only_once(plugged_in):
    plugged_in[0].noisy = False
    with open_source("Laptop") as source:
        until(lambda: len(plugged_in[0].captures) == 2 and source.connection is ConnectionState.LIVE)
        since = source.newest().time
        until(lambda: source.newest().time > since + 0.5)
    assert len(plugged_in[0].captures) == 2


def test_a_camera_that_is_slow_to_open_blocks_nobody(plugged_in):
    plugged_in[0].may_open.clear()
    with open_source("Laptop") as source:
        assert (source.connection, source.newest()) == (ConnectionState.CONNECTING, None)
        plugged_in[0].may_open.set()
        source.wait()


def test_a_busy_camera_is_explained_and_taken_when_free(plugged_in):
    plugged_in[0].busy = True
    with open_source("Laptop") as source:
        with pytest.raises(SourceError, match="Close other programs"):
            source.wait()
        plugged_in[0].busy = False
        until(lambda: source.connection is ConnectionState.LIVE)


def test_an_unforeseen_error_of_the_driver_is_survived(plugged_in, monkeypatch):
    with open_source("Laptop") as source:
        source.wait()
        with monkeypatch.context() as broken:
            broken.delattr(Capture, "read")
            until(lambda: source.connection is ConnectionState.LOST)
        until(lambda: source.connection is ConnectionState.LIVE)
    assert source.warnings == ["Laptop: the connection failed (AttributeError)."]


def test_macos_is_asked_on_the_main_thread_before_the_camera_is_opened(plugged_in, mac):
    with open_source("Laptop") as source:
        assert source.newest(timeout=0.1) is None
        assert (mac.asked_on, plugged_in[0].captures) == ([threading.main_thread()], [])
        mac.status = 3
        source.wait()


def test_a_refusal_by_macos_is_explained(plugged_in, mac):
    mac.status = 2
    with open_source("Laptop") as source, pytest.raises(SourceError, match="Privacy & Security"):
        source.wait()


def test_opencv_brings_no_qt_of_its_own():
    assert "QT" not in next(line for line in cv2.getBuildInformation().splitlines() if "GUI:" in line)
