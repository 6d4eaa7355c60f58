"""Real Chromium at a phone's size, with a video in place of its camera."""

import shutil
from contextlib import contextmanager

import cv2
import pytest

from cakeref.sources import open_source
from tests.web.phones import PATIENCE

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
OFFLINE = ("background-networking", "component-update", "sync", "quic")
FAKE_CAMERA_RATE = 30  # Chromium plays a file of JPEG frames at this rate, over and over
PHONE, TV = {"width": 360, "height": 740}, {"width": 1920, "height": 1080}

needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH, such as Debian's `chromium`")


def write_fake_camera(video, seconds, path):
    with open_source(video) as frames, path.open("wb") as file:
        written, jpeg = 0, b""
        for frame in frames:
            due = round(min(frame.time, seconds) * FAKE_CAMERA_RATE)
            file.write(jpeg * (due - written))
            written, jpeg = due, cv2.imencode(".jpg", frame.image, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
            if frame.time >= seconds:
                break
    return path


class Browser:
    def __init__(self, chromium):
        self._chromium, self.complaints, self.requests = chromium, [], []

    def open(self, link, size=PHONE, locale="en-GB", script="", **options):
        """Each page is a phone of its own, whose owner has accepted the certificate."""
        mobile = size is not TV
        context = self._chromium.new_context(
            viewport=size, locale=locale, is_mobile=mobile, has_touch=mobile, ignore_https_errors=True, **options
        )
        context.add_init_script(script)
        page = context.new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("console", lambda one: "Content Security" in one.text and self.complaints.append(one.text))
        page.on("request", self.requests.append)
        page.goto(link)
        return page


@contextmanager
def chromium(camera=None):
    from playwright.sync_api import sync_playwright

    flags = [*(f"--disable-{one}" for one in OFFLINE), "--no-first-run", "--no-proxy-server"]
    if camera:
        flags += ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
        flags.append(f"--use-file-for-fake-video-capture={camera}")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM, args=flags) as launched:
        yield (browser := Browser(launched))
    assert browser.complaints == []


def tap(page, text):
    page.get_by_role("button", name=text, exact=True).click()


def sees(page, text):
    page.get_by_text(text).filter(visible=True).first.wait_for()


def set_hidden(page, hidden):
    """As when the phone is locked, or unlocked."""
    page.evaluate(
        """hidden => {
            Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )
