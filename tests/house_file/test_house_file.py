import re
from dataclasses import fields, replace
from pathlib import Path

import pytest

from cakeref.errors import CakerefError
from cakeref.house_file import format_house_rules, load_house_rules, parse_house_rules, save_house_rules
from cakeref.rules.house import BIRD, SUMMARY_ONLY, Character, HouseRules, TieGoesTo
from cakeref.rules.parts import Phase, Prize

FORMAT_1 = Path(__file__).with_name("house-1.toml")
TEXT = FORMAT_1.read_text(encoding="utf-8")
TURTLE = Character(
    "Želva",
    most_movers=2,
    tie_goes_to=TieGoesTo.PLAYER_ON_TURN,
    rewards_withheld=(Prize("card"), Prize("turret")),
    phase_order=(Phase.MOVE, Phase.CARDS, Phase.ACTIVATE, Phase.RECYCLE),
)
FRIDAY = replace(
    SUMMARY_ONLY, tie_to_most_subjects=True, use_characters=True, characters=(*HouseRules().characters, TURTLE)
)
OPTIONS = [field.name for field in fields(HouseRules) if field.name != "characters"]


def test_format_1_still_opens():
    assert load_house_rules(FORMAT_1) == FRIDAY


def test_format_2_still_opens():
    judged = Character("Moth", text="Swap two rooms.\nThen draw a card.", judged_by_players=True)
    rules = load_house_rules(FORMAT_1.with_name("house-2.toml"))
    assert rules == HouseRules(use_characters=True, characters=(*HouseRules().characters, judged))


def test_what_is_left_out_has_its_default():
    assert parse_house_rules("# format = 9\n") == HouseRules()


@pytest.mark.parametrize(
    "rules",
    [
        FRIDAY,
        HouseRules(**{option: not getattr(HouseRules(), option) for option in OPTIONS}),
        HouseRules(characters=()),
        HouseRules(characters=(TURTLE, BIRD, Character('<b>Ž&"x #1\nformat = 7'))),
    ],
)
def test_rules_survive_saving(tmp_path, rules):
    save_house_rules(rules, tmp_path / "Pravidla č. 1.toml")
    assert load_house_rules(tmp_path / "Pravidla č. 1.toml") == rules


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
)
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_as_editors_save_it(tmp_path, encoding, newline):
    (tmp_path / "house.toml").write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert load_house_rules(tmp_path / "house.toml") == FRIDAY


@pytest.mark.parametrize(
    "typed",
    [
        TEXT.upper().replace("ŽELVA", "Želva"),
        TEXT.title(),
        f"```toml\n{TEXT}```",
        TEXT.replace("_", "-"),
        TEXT.replace("_", " "),
        TEXT.replace('"', ""),
        TEXT.replace(" = ", "\xa0=\xa0"),
        TEXT.replace("true", "yes  # as agreed"),
        TEXT.replace("true", '"True"').replace("2", '"2"'),
        re.sub(r'"(.*?)"', r"„\1“", TEXT),
        TEXT.replace("[[characters]]", "[character]"),
        TEXT.replace('[[characters]]\nname = "Želva"', '[characters."Želva"]'),
        TEXT.replace('["card", "turret"]', '"cards, turret"'),
    ],
)
def test_as_people_type_it(typed):
    assert parse_house_rules(typed) == FRIDAY


def test_a_known_character_can_be_described_anew():
    rules = parse_house_rules('[[characters]]\nname = "Bird"\nmost_movers = 1')
    assert [character.name for character in rules.characters] == ["Bird", "Atlas & P-body"]
    assert rules.character("Bird") == Character("Bird", most_movers=1)


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        ("use_characters", "use_charcters", "line 5: there is no setting use_charcters. Did you mean use_characters?"),
        ("most_movers", "Most_Muvers", "line 9: there is no setting Most_Muvers. Did you mean most_movers?"),
        ("[[characters]]", "[[charcters]]", "line 7: there is no setting charcters. Did you mean characters?"),
        ("subjects = true", "subjects = maybe", "line 4: tie_to_most_subjects must be true or false, not maybe."),
        ("= 2", "= 2.5", "line 9: most_movers must be a whole number, not 2.5."),
        ("= 2", "= true", "line 9: most_movers must be a whole number"),
        ("= 2", "= 20", "line 7: Character 'Želva': most_movers must be from 1 to 8"),
        ("player-on-turn", "Ada", "line 10: tie_goes_to cannot be Ada. Choose from: nobody, player-on-turn"),
        ("summary only", "short", "line 3: preset cannot be short"),
        ('"Želva"', '"Želva', "line 8: this cannot be read"),
        ("use_characters", "tie_to_most_subjects", "line 5: this is set twice"),
        ("use_characters", "TIE_TO_MOST_SUBJECTS", "line 5: this is set twice"),
        ("most_movers = 2", "move_some = false", "line 9: move_some is a house option"),
        ("use_characters", "move_all", "line 5: move_all describes a character"),
        ('"recycle"]', '"recycle"]\n[[characters]]\nname = "želva"', "line 14: two characters have this name"),
        ('"recycle"]', '"recycle"]\n[[characters]]\nname = "B"\nmost_movers = x', "line 15: most_movers must be"),
    ],
)
def test_a_fault_gets_its_line_and_cause(good, bad, message):
    with pytest.raises(CakerefError, match=re.escape(f"house.toml, {message}")):
        parse_house_rules(TEXT.replace(good, bad), "house.toml")


def test_an_old_code_page_passes_in_comments_but_is_not_guessed_in_names(tmp_path):
    path = tmp_path / "house.toml"
    path.write_bytes("# Páteční stůl\nmove_some = false".encode("cp1250"))
    assert not load_house_rules(path).move_some
    path.write_bytes(TEXT.encode("cp1250"))
    with pytest.raises(CakerefError, match="line 8: .*UTF-8"):
        load_house_rules(path)


def test_a_newer_file_is_refused_and_left_untouched(tmp_path):
    path = tmp_path / "house.toml"
    path.write_text("format = 3\nnew_option = true\n")
    with pytest.raises(CakerefError, match="newer cakeref"):
        load_house_rules(path)
    with pytest.raises(CakerefError, match="newer cakeref"):
        save_house_rules(HouseRules(), path)
    assert path.read_text() == "format = 3\nnew_option = true\n"


def test_other_files_are_refused(tmp_path, demo):
    (tmp_path / "huge.toml").write_text("#" * 1_000_001)
    (tmp_path / "empty.toml").touch()
    causes = {
        tmp_path / "empty.toml": "is empty",
        tmp_path / "none.toml": "no such file",
        tmp_path / "huge.toml": "too large",
        demo / "table.jpg": "line",
    }
    for path, cause in causes.items():
        with pytest.raises(CakerefError, match=cause):
            load_house_rules(path)


def test_the_manual_has_a_working_example_and_every_key():
    manual = (Path(__file__).parents[2] / "docs/reference/house-rules.md").read_text(encoding="utf-8")
    assert parse_house_rules(manual.split("```toml")[1].split("```")[0]).use_characters
    assert format_house_rules(HouseRules()).startswith("format = 2\n")
    assert [field.name for field in (*fields(HouseRules), *fields(Character)) if field.name not in manual] == []


@pytest.mark.parametrize("padding", ["\n", " ", " \n", '"\n', "x", "a."])
def test_a_long_file_gives_a_short_message(padding):
    """Each of these would take hours if any pattern were quadratic."""
    with pytest.raises(CakerefError, match="line") as raised:
        parse_house_rules(f"move_some = off\n{padding * 400_000}\nlab_may_split = {'x' * 100_000}")
    assert len(str(raised.value)) < 200
