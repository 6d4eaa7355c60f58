import ast
from string import Formatter

import pytest

from cakeref.i18n import ENGLISH, Translator, system_language
from cakeref.message import Message
from tests.i18n.literals import calls, czech_entries, literal, marker, used_texts

CZECH = Translator("cs")


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def test_every_text_in_the_source_has_czech_and_no_czech_is_unused():
    assert set(used_texts()) ^ set(czech_entries()) == set()


def test_czech_has_the_fields_of_its_english():
    for entry in czech_entries().values():
        if entry.msgid_plural:
            assert len(entry.msgstr_plural) == 3, entry.msgid
            for form in entry.msgstr_plural.values():
                assert fields(form) - {"n"} == fields(entry.msgid_plural) - {"n"}, entry.msgid
        else:
            assert fields(entry.msgstr) == fields(entry.msgid), entry.msgid


def test_every_call_gives_the_fields_of_its_text():
    for path, call in calls():
        where = f"{path.name}:{call.lineno}"
        if marker(call) != "CakerefError":
            assert not isinstance(call.args[0], ast.JoinedStr), f"{where}: an f-string cannot be translated"
        given = {keyword.arg for keyword in call.keywords}
        if (text := literal(call)) and marker(call) != "mark" and None not in given:
            assert fields(text.plural or text.text) <= given | ({"n"} if text.plural else set()), where


def test_english_has_two_forms():
    assert [ENGLISH.plural("{n} cake", "{n} cakes", n) for n in (0, 1, 2)] == ["0 cakes", "1 cake", "2 cakes"]


def test_czech_has_three_forms():
    assert [CZECH.plural("{n} cake", "{n} cakes", n) for n in (0, 1, 4, 5)] == [
        "0 dortů",
        "1 dort",
        "4 dorty",
        "5 dortů",
    ]


def test_an_unknown_text_stays_english_and_users_braces_stay_text():
    assert CZECH("No such {text}") == "No such {text}"
    assert CZECH("No such {text}", text="{0}") == "No such {0}"


@pytest.mark.parametrize(
    ("variables", "code"),
    [
        ({"LANG": "cs_CZ.UTF-8"}, "cs"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
        ({"LANG": "cs_CZ", "LC_ALL": "en_GB"}, "en"),
        ({"LANG": "en_US", "LANGUAGE": "sk:cs:en"}, "cs"),
    ],
)
def test_the_system_chooses_the_language(monkeypatch, variables, code):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert system_language() == code


def test_a_message_is_translated_later_with_the_messages_in_it_and_for_each_reader():
    message = Message("{reason} It was left as it is.", reason=Message("{file}: no such file.", file="Close"))
    assert ENGLISH.say(message) == "Close: no such file. It was left as it is."
    assert CZECH.say(message).startswith("Close: ") and "file" not in CZECH.say(message)
    assert "left" not in CZECH.say(message) and CZECH.say("") == ""
