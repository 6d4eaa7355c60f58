"""`cakeref history`, and the presenters behind it."""

import json
import shutil
import subprocess
import sys
import unicodedata
from pathlib import Path

from cakeref.gui.settings import SettingsStore
from cakeref.i18n import ENGLISH
from cakeref.presenters.history import Person, history
from cakeref.presenters.library import played_games
from cakeref.record import games_folder
from cakeref.referee import EndedNow, PlayersGiven
from cakeref.rules import Cell, Colour, Move
from cakeref.session import Keep, Session
from cakeref.storage import data_folder
from tests.cli.past_games import played
from tests.session.table import BLUE, RED, START, Webcam, positions, rewrite_verdict, watch, with_a_gap


def test_an_empty_history_is_no_error_and_makes_no_folder(cakeref):
    assert cakeref("history", "--json") == (0, '{"games": [], "wins": {}}\n', "")
    assert "No games yet" in cakeref("history").out and not data_folder().exists()


def test_games_are_listed_newest_first_with_the_wins(cakeref):
    old, new = played(3, {RED: "Ada", Colour.YELLOW: "Did not play"}), played(25, games=positions()[:5])
    old.touch()
    (games_folder() / "broken.cakeref").write_text("no record")
    assert cakeref("history", "--json").json == [
        {
            "games": [
                {
                    "record": str(new),
                    "date": "2025-12-25",
                    "names": {"red": "Ada", "blue": "Bob"},
                    "cakes": {"red": 0, "blue": 0},
                    "winners": [],
                },
                {
                    "record": str(old),
                    "date": "2025-12-03",
                    "names": {"red": "Ada"},
                    "cakes": {"red": 4, "blue": 2},
                    "winners": ["red"],
                },
            ],
            "wins": {"Ada": 1},
        }
    ]


def test_people_are_told_of_doubts_and_no_name_steers_the_terminal(cakeref):
    rewrite_verdict(played(3, {RED: "\x1b[2JAda"}), with_a_gap)
    played(4, games=positions()[:5])
    out = cakeref("history").out
    assert "The count may be wrong" in out and "Unfinished" in out and "Ada: 1 win, 4 cakes, 1 game" in out
    assert "\x1b" not in out


def test_one_person_may_type_a_name_in_many_ways():
    played(1, {RED: unicodedata.normalize("NFD", " ŽOFIE  anna"), BLUE: "Zofie Anna"})
    played(2, {BLUE: "Žofie Anna"})
    assert history(ENGLISH, played_games()).people == (Person("Žofie Anna", 2, 1, 6), Person("Zofie Anna", 1, 0, 2))


def test_a_shared_win_counts_for_each_person_once():
    with Session.by_hand(list(Colour), names={RED: "Ada", BLUE: "Bob", Colour.YELLOW: "ada"}) as session:
        session.editor.play(Move(Cell(1, 1), Cell(1, 3), 2))
        session.editor.do(EndedNow())
    assert history(ENGLISH, played_games()).people == (Person("Ada", 1, 1, 0), Person("Bob", 1, 1, 0))


def test_records_from_elsewhere_are_listed_and_a_copy_counts_once(cakeref, tmp_path):
    elsewhere, copy = played(1, folder=tmp_path), shutil.copy(played(2), tmp_path / "copy.cakeref")
    SettingsStore().change(opened=[str(elsewhere), str(copy), str(tmp_path / "gone.cakeref")])
    (shown,) = cakeref("history", "--json").json
    assert [game["record"] for game in shown["games"]] == [str(copy), str(elsewhere)] and shown["wins"] == {"Ada": 2}


def test_a_video_that_was_refereed_twice_counts_once():
    whole = played(1, camera="")
    played(2, games=positions()[:5], camera="")
    assert [game.entry.path for game in history(ENGLISH, played_games()).games] == [whole]


def test_a_photo_and_a_game_with_no_turn_are_not_listed():
    with watch([START], Webcam(), Keep.LIBRARY) as session:
        session.editor.do(PlayersGiven((BLUE, RED)))
    photo = Webcam("")
    photo.name = "table.JPG"
    played(1, source=photo)
    assert not list(played_games())


def test_records_of_the_first_format_are_listed():
    assert list(played_games(map(str, Path(__file__).parents[1].glob("record/format-1/*.cakeref"))))


def test_broken_settings_are_mentioned_and_the_rest_is_listed(cakeref):
    played(1)
    SettingsStore().path.write_text("{")
    ran = cakeref("history", "--json")
    assert ran.status == 0 and len(ran.json[0]["games"]) == 1 and "settings.json cannot be read" in ran.err


def test_the_history_needs_no_qt():
    played(1)
    code = "import sys; sys.modules['PySide6'] = None; from cakeref.cli.main import main; main(['history', '--json'])"
    assert json.loads(subprocess.check_output([sys.executable, "-c", code]))["wins"] == {"Ada": 1}
