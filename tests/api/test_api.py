"""The public surface must keep working for ever. A test here changes only to take in an addition."""

import doctest
import inspect
import shutil
from dataclasses import fields
from pathlib import Path

import pytest

import cakeref
from tests.session.table import RED, jumped, recorded

MANUAL = Path(__file__).parents[2] / "docs" / "reference" / "python-api.md"


def test_the_names():
    assert " ".join(cakeref.__all__) == (
        "Advice CakerefError CalledFoul Gap NoLabError PlayedTurn Replay Table "
        "advise load_house_rules read_picture replay rules"
    )
    assert " ".join(cakeref.rules.__all__) == (
        "Action Activate BonusFor Card CardAction Cell Character Colour Due Ending FirePortals Foul Game HouseRules "
        "IllegalActionError Lab Move Pass Phase PlayCake PlayCube PlayFunnel PlayGel PlayIncinerator PlayPlate "
        "PlayRedirection PlayTurret Player Prize Recycle Rewards Room Rule SUMMARY_ONLY TakeBonus TakeReward "
        "TieGoesTo Token apply card_actions ending_actions legal_actions moves"
    )
    assert not hasattr(cakeref, "Session")


@pytest.mark.parametrize("module", [cakeref, cakeref.rules])
def test_every_name_exists_and_is_in_the_manual(module):
    manual = MANUAL.read_text(encoding="utf-8")
    assert [name for name in module.__all__ if not hasattr(module, name) or f"`{name}" not in manual] == []


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("read_picture", "path house profile"),
        ("replay", "source players names house profile record report rejudge"),
        ("load_house_rules", "path"),
    ],
)
def test_the_parameters(name, parameters):
    assert " ".join(inspect.signature(getattr(cakeref, name)).parameters) == parameters


@pytest.mark.parametrize(
    ("name", "names"),
    [
        ("Table", "game centres unsure warnings covered colours_known"),
        ("Replay", "players turns cakes game_over winners warnings trusted gaps ending"),
        ("PlayedTurn", "player time majority cards game fouls questions guessed character"),
        ("Gap", "start end cause message"),
        ("CalledFoul", "rule message rooms player called"),
    ],
)
def test_the_fields(name, names):
    assert " ".join(field.name for field in fields(getattr(cakeref, name))) == names


def test_the_manuals_examples(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parents[2] / "samples" / "table.jpg", tmp_path)
    recorded(tmp_path / "game.cakeref", jumped())
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert attempted and not failed


def test_replay_writes_new_files_only_and_raises_one_kind_of_error(tmp_path):
    source, copy, report = tmp_path / "game.cakeref", tmp_path / "copy.cakeref", tmp_path / "game.html"
    recorded(source, jumped())
    assert cakeref.replay(source, names={RED: "Ada"}, record=copy, report=report) == cakeref.replay(copy)
    assert "Turn 1: Ada" in report.read_text(encoding="utf-8")
    for wrong in ({"record": copy}, {"report": report}, {"profile": report}, {"players": [RED]}):
        with pytest.raises(cakeref.CakerefError):
            cakeref.replay(source, **wrong)
