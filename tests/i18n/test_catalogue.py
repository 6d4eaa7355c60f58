import ast
from collections import defaultdict
from string import Formatter

import pytest

from cakeref.i18n import language, set_language, system_language, tr, trn
from tests.i18n.literals import calls, czech_entries, literal, untranslated


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


@pytest.fixture
def czech():
    set_language("cs")
    yield
    set_language("en")


def test_every_text_in_the_source_has_czech():
    assert untranslated() == []


def test_czech_has_the_fields_of_its_english():
    for entry in czech_entries():
        if entry.msgid_plural:
            assert len(entry.msgstr_plural) == 3, entry.msgid
            for form in entry.msgstr_plural.values():
                assert fields(form) - {"n"} == fields(entry.msgid_plural) - {"n"}, entry.msgid
        else:
            assert fields(entry.msgstr) == fields(entry.msgid), entry.msgid


def test_no_text_has_two_translations():
    found = defaultdict(set)
    for entry in czech_entries():
        found[entry.msgctxt, entry.msgid].add((entry.msgstr, *entry.msgstr_plural.values()))
    assert {key: forms for key, forms in found.items() if len(forms) > 1} == {}


def test_every_call_gives_the_fields_of_its_text():
    for path, call in calls():
        where = f"{path.name}:{call.lineno}"
        assert not isinstance(call.args[0], ast.JoinedStr), f"{where}: an f-string cannot be translated"
        given = {keyword.arg for keyword in call.keywords}
        if (text := literal(call)) and call.func.id != "mark" and None not in given:
            assert fields(text.plural or text.text) <= given | ({"n"} if text.plural else set()), where


def test_english_has_two_forms():
    assert [trn("{n} cake", "{n} cakes", n) for n in (0, 1, 2)] == ["0 cakes", "1 cake", "2 cakes"]


def test_czech_has_three_forms(czech):
    assert [trn("{n} cake", "{n} cakes", n) for n in (0, 1, 4, 5)] == ["0 dortů", "1 dort", "4 dorty", "5 dortů"]


def test_an_unknown_text_stays_english_and_users_braces_stay_text(czech):
    assert tr("No such {text}") == "No such {text}"
    assert tr("No such {text}", text="{0}") == "No such {0}"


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
    set_language(None)
    chosen = language()
    set_language("en")
    assert chosen == code
