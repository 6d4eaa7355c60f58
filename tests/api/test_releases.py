"""Whatever a release offered must still be there. Each file in `releases/` lists one release, and is never edited."""

from pathlib import Path

import cv2
import pytest
import typer.main

import cakeref as package
from cakeref.cli import cameras, main
from cakeref.sources import Camera
from tests.api.surface import command_lines, json_lines, python_lines
from tests.calibration.chessboards import POSES, photograph
from tests.cli.conftest import cakeref  # noqa: F401

ROOT = Path(__file__).parents[2]
RELEASES = sorted(Path(__file__).with_name("releases").glob("*.txt"))


@pytest.fixture
def surface(cakeref, monkeypatch):  # noqa: F811
    monkeypatch.setattr(cameras, "list_cameras", lambda: [Camera("camera:1", "Webcam", 0, "V4L2")])
    boards = [f"board-{number}.png" for number in range(5)]
    for name, pose in zip(boards, POSES, strict=False):
        cv2.imwrite(name, photograph(pose))
    records = sorted((ROOT / "tests" / "record" / "format-1").glob("*.cakeref"))
    calls = [
        ("read", ROOT / "samples" / "table.jpg", "missing.jpg", "--player", "red"),
        *(("replay", record, "--name", "red=Ada") for record in records),
        ("replay", "missing.mp4"),
        ("advise", ROOT / "samples" / "table.jpg", "--player", "red", "--playouts", 3, "--seed", 0),
        ("history",),
        ("cameras",),
        ("calibrate", "lens", *boards),
    ]
    return {
        *python_lines(package, package.rules),
        *command_lines("cakeref", typer.main.get_command(main.app)),
        *command_lines("cakeref (window)", typer.main.get_command(main.window_app)),
        *(line for call in calls for value in cakeref(*call, "--json").json for line in json_lines(call[0], value)),
    }


def test_all_that_was_released_is_still_there(surface):
    assert RELEASES
    for release in RELEASES:
        assert sorted(set(release.read_text().splitlines()) - surface) == [], release.name


def test_the_changelog_begins_with_this_version():
    headings = [line for line in (ROOT / "CHANGELOG.md").read_text("utf-8").splitlines() if line.startswith("## ")]
    assert package.__version__ in headings[0]
