import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from cakeref import __version__
from cakeref.cli import cameras
from cakeref.sources import Camera


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("read", "PICTURE"),
        ("read a.jpg --player green", "green"),
        ("read a.jpg --draw out.txt", "--draw"),
        ("read a.jpg --language de", "--language"),
        ("replay a.mp4 --players red", "--players"),
        ("replay a.mp4 --players red,red", "--players"),
        ("replay ''", "SOURCE"),
        ("replay a.mp4 --name Ada", "red=Ada"),
        ("calibrate lens a.png --board 9", "9x6"),
        ("calibrate colours a.png", "--out"),
        ("calibrate colours a.png --out p --colour red=nan,1", "--colour"),
        ("--frobnicate", "--frobnicate"),
        ("raed", "Did you mean read?"),
        ("raed a.jpg", "a.jpg"),
    ],
)
def test_a_wrong_call_exits_with_2_and_names_the_mistake(cakeref, words, named):
    ran = cakeref(*shlex.split(words))
    assert (ran.status, ran.out) == (2, "")
    assert named in ran.err


@pytest.mark.parametrize(
    "words",
    [
        "lost.jpg",
        "replay lost.jpg",
        "export lost.jpg out",
        "read a.jpg --profile lost.jpg",
        "read a.jpg --rules lost.jpg",
    ],
)
def test_a_missing_file_is_one_line_and_status_1(cakeref, words):
    assert cakeref(*words.split()) == (1, "", "lost.jpg: no such file.\n")


def test_a_path_cannot_break_its_line_or_steer_the_terminal(cakeref):
    error = cakeref("replay", "a\nb\x1b[2J").err
    assert error.count("\n") == 1 and "\x1b" not in error


def test_version(cakeref):
    assert cakeref("--version") == (0, f"cakeref {__version__}\n", "")


def test_anything_but_a_command_opens_the_window(cakeref, monkeypatch, record):
    opened = []
    monkeypatch.setattr("cakeref.gui.run", lambda tr, source: opened.append(source) or 0)
    assert [cakeref().status, cakeref(record).status] == [0, 0]
    assert opened == [None, str(record)]


def test_cameras_are_listed_by_name(cakeref, monkeypatch):
    monkeypatch.setattr(cameras, "list_cameras", lambda: [Camera("camera:1", "Kamera č. 1", 2, "V4L2")])
    assert cakeref("cameras", "--json").json == [
        [{"id": "camera:1", "name": "Kamera č. 1", "index": 2, "backend": "V4L2"}]
    ]
    assert "Kamera č. 1" in cakeref("cameras").out
    monkeypatch.setattr(cameras, "list_cameras", list)
    assert cakeref("cameras", "--json")[:2] == (0, "[]\n")


def test_commands_load_no_qt_and_help_loads_no_opencv(record):
    script = (
        "import sys, contextlib, cakeref; from cakeref.cli.main import main\n"
        "with contextlib.suppress(SystemExit): main(['--help'])\n"
        "assert 'cv2' not in sys.modules\n"
        "with contextlib.suppress(SystemExit): main(['replay', sys.argv[1]])\n"
        "assert 'cv2' in sys.modules and not {'PySide6', 'torch'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script, record], check=True, capture_output=True)


def test_a_console_without_czech_letters_gets_the_nearest(start, record):
    process = start("replay", record, "--name", "red=Žofie🎂", "--language", "cs", PYTHONIOENCODING="ascii")
    out, err = process.communicate()
    assert (process.returncode, err) == (0, b"")
    assert b"Tah 1: Zofie?" in out


def test_a_closed_pipe_ends_quietly_and_the_report_is_still_written(start, record):
    process = start("replay", record, "--json", "--report", "report.html")
    process.stdout.close()
    with process.stderr:
        assert (process.stderr.read(), process.wait()) == (b"", 141)
    assert record.with_name("report.html").exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_is_one_line(start, record):
    with Path("/dev/full").open("w") as full:
        process = start("replay", record, stdout=full)
    assert (process.communicate()[1], process.returncode) == (b"cakeref: No space left on device\n", 1)
