"""No output replaces an input, another output or a record, and a copy is whole or absent."""

import os
import shutil
import sqlite3
import stat
from pathlib import Path

import pytest

from cakeref import CakerefError, replay
from cakeref.profile import Profile, save_profile
from cakeref.record.file import RecordFile
from cakeref.session import Session


@pytest.fixture
def inputs(record, demo, tmp_path):
    (tmp_path / "photos").mkdir()
    shutil.copy(demo / "table.jpg", tmp_path / "photos" / "1.jpg")
    shutil.copy(record, tmp_path / "other.cakeref")
    shutil.copy(record, tmp_path / "renamed.png")
    (tmp_path / "h.toml").write_text("move_some = false")
    os.link(tmp_path / "h.toml", tmp_path / "linked.png")
    save_profile(Profile(), tmp_path / "profile.json")
    return contents(tmp_path)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "call, cause",
    [
        ("replay game.cakeref --report other.cakeref", "record of a game"),
        ("replay game.cakeref --report renamed.png", "record of a game"),
        ("replay game.cakeref --report new.cakeref", "only a record"),
        ("replay game.cakeref --record new --report ./new", "using that file"),
        ("replay game.cakeref --rules h.toml --report h.toml", "using that file"),
        ("replay game.cakeref --rules h.toml --record h.toml", "using that file"),
        ("replay photos --profile profile.json --report profile.json", "using that file"),
        ("replay photos --report photos/1.jpg", "using that file"),
        ("replay photos --record photos/../photos/1.jpg", "using that file"),
        ("read photos/1.jpg --draw renamed.png", "record of a game"),
        ("read photos/1.jpg --rules h.toml --draw linked.png", "using that file"),
        ("calibrate board renamed.png", "record of a game"),
    ],
)
def test_force_has_limits(cakeref, inputs, tmp_path, call, cause):
    ran = cakeref(*call.split(), "--force")
    assert (ran.status, contents(tmp_path)) == (1, inputs)
    assert cause in ran.err


def test_outputs_may_lie_among_the_photographs(cakeref, inputs):
    call = "replay photos --report photos/a.html --record photos/a.cakeref --force".split()  # noqa: SIM905
    assert [cakeref(*call).status for _ in range(2)] == [0, 0]


def test_two_drawings_never_share_a_name(cakeref, demo):
    pictures = ["x/a.jpg", "y/a.jpg", "a-1.jpg"]
    for picture in map(Path, pictures):
        picture.parent.mkdir(exist_ok=True)
        shutil.copy(demo / "table.jpg", picture)
    ran = cakeref("read", *pictures, "--draw", "out")
    assert ran.status == 1 and "using that file" in ran.err


def test_the_api_has_the_same_guard(record, tmp_path):
    with pytest.raises(CakerefError, match="using that file"):
        replay(record, record=tmp_path / "out", report=tmp_path / "out")
    assert list(tmp_path.iterdir()) == [record]


def test_a_read_only_file_is_refused(cakeref, record):
    Path("a.html").touch(0o444)
    ran = cakeref("replay", record, "--report", "a.html", "--force")
    assert (ran.status, Path("a.html").read_bytes()) == (1, b"")
    assert "read-only" in ran.err


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
@pytest.mark.parametrize("option", ["--report", "--record"])
def test_a_private_file_stays_private(cakeref, record, option):
    Path("out").touch(0o600)
    assert cakeref("replay", record, option, "out", "--force").status == 0
    assert (stat.S_IMODE(Path("out").stat().st_mode), Path("out").stat().st_size > 0) == (0o600, True)


@pytest.mark.parametrize("copy", ["new.cakeref", "other.cakeref"])
def test_an_interrupted_copy_leaves_nothing(cakeref, inputs, tmp_path, monkeypatch, copy):
    real, copied = RecordFile.picture, []

    def picture(file, entry):
        if copied:
            raise KeyboardInterrupt
        copied.append(entry)
        return real(file, entry)

    monkeypatch.setattr(RecordFile, "picture", picture)
    ran = cakeref("replay", "game.cakeref", "--record", copy, "--force")
    assert (ran.status, ran.err, contents(tmp_path)) == (130, "Interrupted.\n", inputs)


def test_a_record_on_a_network_share_opens(record, monkeypatch):
    """Python writes a share's URI with the server as its authority, which SQLite refuses."""
    monkeypatch.setattr(Path, "as_uri", lambda path: f"file://nas{path.as_posix()}")
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect(record.as_uri(), uri=True)
    with Session.open(record) as session:
        assert len(session.verdict.turns) == 1


def test_a_run_writes_nothing_in_an_empty_home(start, demo, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("XDG_", "ORT_"))]:
        monkeypatch.delenv(name)
    # onnxruntime sends nothing where it believes that it runs on a build server.
    for name in ("CI", "GITHUB_ACTIONS", "TF_BUILD"):
        monkeypatch.delenv(name, raising=False)
    home = tmp_path / "home"
    home.mkdir()
    process = start("read", demo / "table.jpg", HOME=str(home), TMPDIR=str(home))
    process.communicate()
    assert (process.returncode, list(home.rglob("*"))) == (0, [])


def test_wildcards_are_expanded_where_the_shell_left_them(cakeref, demo):
    Path("views [1]").mkdir()
    for name in ("b.jpg", "a.jpg"):
        shutil.copy(demo / "table.jpg", Path("views [1]", name))
    lines = cakeref("read", "views [1]/*.jpg", "none/*.jpg", "--json").json
    assert [(Path(line["source"]).name, "error" in line) for line in lines] == [
        ("a.jpg", False),
        ("b.jpg", False),
        ("*.jpg", True),
    ]
    assert cakeref("calibrate", "lens", "views [1]/?.jpg").err.count("no 9x6 chessboard") == 2


def test_a_new_name_has_a_limit_and_an_old_one_is_kept(cakeref, record):
    ran = cakeref("replay", record, "--name", "red=" + "A" * 201)
    assert ran.status == 2 and "limit is 200 characters" in ran.err
    with Session.open(record, write=True) as session:
        session.editor.set_names({"red": "A" * 10**6})
    assert len(cakeref("replay", record, "--name", "blue=Bo").out) < 5000
    assert cakeref("replay", record, "--name", "blue=Bo", "--json").json[0]["names"] == {
        "red": "A" * 10**6,
        "blue": "Bo",
    }
